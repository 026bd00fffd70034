import numpy as np
import pytest

from dtpn_tf.errors import InputError
from dtpn_tf.features.records import FeatureRecord
from dtpn_tf.features.statistics import channel_statistics
from tests.helpers import make_record

ROWS = np.random.default_rng(0).normal(size=(496, 5)).astype(np.float16)


def test_rows_come_back_streamed_or_from_anywhere(tmp_path):
    record = make_record(tmp_path / "v.tfrecord", ROWS, duration=12.5)
    assert (record.steps, record.channels, record.duration) == (496, 5, 12.5)
    np.testing.assert_array_equal(np.concatenate(list(record.blocks())), ROWS)
    for start, stop in [(0, 1), (63, 65), (64, 128), (100, 496)]:
        np.testing.assert_array_equal(record.read(start, stop), ROWS[start:stop])


def test_a_record_cut_anywhere_is_refused(tmp_path):
    record = make_record(tmp_path / "v.tfrecord", ROWS)
    content = record.path.read_bytes()
    for size in (0, 5, 100, record._offsets[-1], len(content) - 1):
        record.path.write_bytes(content[:size])
        with pytest.raises(InputError, match=r"v\.tfrecord: is damaged"):
            FeatureRecord(record.path)


def test_a_changed_byte_is_noticed(tmp_path):
    record = make_record(tmp_path / "v.tfrecord", ROWS)
    content = bytearray(record.path.read_bytes())
    content[-100] ^= 1
    record.path.write_bytes(content)
    with pytest.raises(InputError, match=r"v\.tfrecord: is damaged"):
        list(record.blocks())


def test_nan_features_name_their_video(tmp_path):
    with pytest.raises(InputError, match=r"v\.tfrecord: .*NaN"):
        channel_statistics([make_record(tmp_path / "v.tfrecord", ROWS * np.nan)])


def test_statistics_span_all_videos_and_a_still_channel_stays_finite(tmp_path):
    rows = ROWS * [1, 1, 1, 1, 0]
    records = [make_record(tmp_path / f"{i}.tfrecord", rows + i) for i in (0, 0)]
    mean, deviation = channel_statistics(records)
    np.testing.assert_allclose(mean, rows.mean(axis=0), atol=1e-6)
    np.testing.assert_allclose(deviation[:4], rows.std(axis=0)[:4], rtol=1e-6)
    assert deviation[4] > 1e-3
