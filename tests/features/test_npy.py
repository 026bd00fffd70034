import numpy as np
import pytest

from dtpn_tf.errors import InputError
from dtpn_tf.features.npy import NpyFeatures
from dtpn_tf.features.pyramid import read_pyramid
from dtpn_tf.features.rows import Timing, step_of, verify
from dtpn_tf.features.store import check_features
from dtpn_tf.video.sampling import PyramidSampling
from tests.helpers import make_npy

ROWS = np.arange(64 * 3).reshape(64, 3)


@pytest.mark.parametrize("saved", [ROWS, np.asfortranarray(ROWS), ROWS.astype(">f8")])
def test_any_layout_of_numbers_reads_the_same(tmp_path, saved):
    assert make_npy(tmp_path / "v.npy", saved).read(5, 9).tolist() == ROWS[5:9].tolist()


def test_rows_span_the_video_unless_a_stride_is_given(tmp_path):
    np.save(tmp_path / "v.npy", ROWS)
    assert step_of(NpyFeatures(tmp_path / "v.npy", Timing(), duration=16)) == 0.25
    # 64 windows of 16 frames, 4 apart, take 268 frames. The first is centred on frame 8.
    strided = NpyFeatures(tmp_path / "v.npy", Timing.of_stride(4, 16, 20), duration=None)
    assert strided.timing.offset + step_of(strided) / 2 == pytest.approx(8 / 20)
    assert strided.duration == pytest.approx(268 / 20)
    with pytest.raises(InputError, match="times of its rows are unknown"):
        NpyFeatures(tmp_path / "v.npy", Timing(), duration=None)
    with pytest.raises(InputError, match="need --feature_stride"):
        Timing.of_stride(None, 16, None)


@pytest.mark.parametrize("saved", [np.array([[print]]), np.zeros(5), np.zeros((0, 3)), [["a"]]])
def test_pickles_and_other_shapes_are_refused(tmp_path, saved):
    with pytest.raises(InputError, match=r"v\.npy"):
        make_npy(tmp_path / "v.npy", saved)


def test_nan_and_transposed_features_are_named(tmp_path):
    with pytest.raises(InputError, match=r"v\.npy: .*NaN"):
        verify(make_npy(tmp_path / "v.npy", ROWS * np.nan))
    with pytest.raises(InputError, match="3 rows of 64 channels, but 3 channels are needed"):
        check_features([make_npy(tmp_path / "v.npy", ROWS.T)], None, channels=3)


def test_rows_are_averaged_into_the_papers_pyramid(tmp_path):
    features = make_npy(tmp_path / "v.npy", np.arange(64)[:, None])
    pyramid = read_pyramid(features, PyramidSampling((16, 128))).ravel()
    assert pyramid[:16].tolist() == (np.arange(16) * 4 + 1.5).tolist()
    assert pyramid[16:].tolist() == np.repeat(np.arange(64), 2).tolist()


@pytest.mark.parametrize("fps", [25, 30])
def test_without_a_frame_rate_each_video_gets_its_own(tmp_path, fps):
    np.save(tmp_path / "v.npy", np.zeros(((400 - 16) // 4 + 1, 2)))
    found = NpyFeatures(tmp_path / "v.npy", Timing.of_stride(4, 16, None), 400 / fps).timing
    assert (found.step, found.offset) == pytest.approx((4 / fps, 6 / fps))
