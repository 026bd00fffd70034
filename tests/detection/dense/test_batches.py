import numpy as np

from dtpn_tf.detection.dense.batches import DenseBatches
from dtpn_tf.detection.dense.settings import DenseSettings
from dtpn_tf.detection.examples import Example
from dtpn_tf.segments.events import Segment
from tests.helpers import make_npy

SETTINGS = DenseSettings(rows_per_cell=1, levels=4, crop_length=64, batch_size=8, steps=1)


def example(path, rows, *segments):
    """Its features say which class covers each row."""
    features = np.zeros((rows, 2), "float32")
    for start, end, label in segments:
        features[start:end, "ab".index(label)] = 1
    return Example.of(make_npy(path, features, step=1), [Segment(*s) for s in segments], "ab")


def test_targets_stay_on_their_rows_through_stretching_and_joining(tmp_path):
    examples = [
        example(tmp_path / "1.npy", 30, (0, 9, "a"), (20, 30, "b")),
        example(tmp_path / "2.npy", 200, (50, 120, "b")),
        example(tmp_path / "3.npy", 1),
    ]
    batches = DenseBatches(examples, SETTINGS, classes=2, seed=0)
    for batch in map(batches, range(10)):
        np.testing.assert_array_equal(batch["cover"] > 0.5, batch["features"] == 1)
        assert batch["cover"].any()
        assert not batch["features"][batch["inside"] == 0].any()


def test_a_batch_depends_on_its_seed_and_step_alone(tmp_path):
    examples = [example(tmp_path / "v.npy", 200, (50, 60, "a"))]
    first, second, other = (DenseBatches(examples, SETTINGS, 2, seed) for seed in (0, 0, 1))
    first(3)
    np.testing.assert_array_equal(first(7)["cover"], second(7)["cover"])
    assert not np.array_equal(first(7)["cover"], other(7)["cover"])


def test_rare_events_in_long_background_are_seen_often(tmp_path):
    common = [(start, start + 5, "a") for start in range(0, 50_000, 500)]
    batches = DenseBatches(
        [example(tmp_path / "v.npy", 100_000, *common, (90_000, 90_005, "b"))], SETTINGS, 2, 0
    )
    shares = np.concatenate([batches(step)["cover"].any(axis=1) for step in range(50)]).mean(axis=0)
    assert 0.4 < shares[0] < 0.6
    assert shares[1] > 0.02
