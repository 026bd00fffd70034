import math

import numpy as np
import pytest

from dtpn_tf.detection.examples import Example
from dtpn_tf.detection.paper.batches import PaperBatches
from dtpn_tf.detection.paper.detector import PaperDetector
from dtpn_tf.detection.paper.losses import hard_negatives, paper_losses
from dtpn_tf.detection.paper.settings import PaperSettings
from dtpn_tf.segments.events import Segment
from dtpn_tf.training.loop import fit
from tests.helpers import make_record

SETTINGS = PaperSettings(scales=(16, 32))


def example(path, *segments, offset=0):
    record = make_record(path, np.arange(496.0)[:, None] + offset, duration=16)
    return Example.of(record, [Segment(*row) for row in segments], ["a", "b"])


def test_a_flip_reverses_each_scale_and_mirrors_the_targets(tmp_path):
    batches = PaperBatches([], SETTINGS, seed=0)
    plain = batches.encode(example(tmp_path / "v", (1, 4.5, "b")), flipped=False)
    flipped = batches.encode(example(tmp_path / "v", (1, 4.5, "b")), flipped=True)
    mirrored = batches.encode(example(tmp_path / "v", (11.5, 15, "b")), flipped=False)
    assert plain["features"].ravel().tolist() == list(range(48))
    assert flipped["features"].ravel().tolist() == [*range(15, -1, -1), *range(47, 15, -1)]
    np.testing.assert_array_equal(flipped["labels"], mirrored["labels"])
    np.testing.assert_allclose(flipped["offsets"], mirrored["offsets"], atol=1e-6)
    assert np.flatnonzero(plain["labels"] == 1).tolist() == [17, 24]


def test_each_video_counts_once_an_epoch_and_some_are_flipped(tmp_path):
    examples = [example(tmp_path / f"{i}", offset=100 * i) for i in range(10)]
    batches = PaperBatches(examples, SETTINGS, seed=0)
    epoch = [batches(step) for step in (3, 4, 5)]
    firsts = np.concatenate([b["features"][b["weight"] > 0, 0, 0] for b in epoch]).astype(int)
    assert sorted(firsts // 100) == list(range(10))
    assert set(firsts % 100) == {0, 15}


def test_the_losses_of_an_undecided_network():
    labels = np.full((1, 31), -1)
    labels[0, 3] = 1
    batch = {"labels": labels, "offsets": np.tile(np.float32([0.5, 3]), (1, 31, 1))}
    outputs = {"presence": (1, 31), "classes": (1, 31, 4), "offsets": (1, 31, 2)}
    outputs = {name: np.zeros(shape, "float32") for name, shape in outputs.items()}
    losses = paper_losses(outputs, {**batch, "weight": np.ones(1, "float32")})
    assert {name: float(loss) for name, loss in losses.items()} == pytest.approx(
        {"presence": 4 * math.log(2), "class": math.log(4), "location": 0.125 + 2.5}
    )


def test_hard_negatives_are_the_best_scoring_background():
    logits, positive = np.arange(31, dtype="float32")[None], np.eye(31, dtype="float32")[29:30]
    assert np.flatnonzero(hard_negatives(logits, positive)).tolist() == [27, 28, 30]


def test_the_schedule_is_12_and_8_epochs(tmp_path):
    detector = PaperDetector(SETTINGS, channels=1, classes=2)
    task = detector.task([example(tmp_path / "v")] * 10, detector.build_network, seed=0)
    schedule = task.build_optimizer()._learning_rate
    rates = [float(schedule(step)) for step in range(task.steps)]
    assert rates == pytest.approx([1e-4] * 12 * 3 + [1e-5] * 8 * 3)


def test_a_video_without_segments_trains_as_background(tmp_path):
    detector = PaperDetector(PaperSettings(scales=(16,), epochs=3), channels=1, classes=2)
    task = detector.task([example(tmp_path / "v")], detector.build_network, seed=0)
    batch = task.batch_at(0)
    before = task.losses(detector.network, batch)
    after = task.losses(fit(task, tmp_path, 0, lambda network: {}), batch)
    assert 0 < after["presence"] < before["presence"]
    assert after["class"] == after["location"] == 0
