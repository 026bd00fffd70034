import dataclasses
import subprocess
import sys

import keras
import numpy as np
import pytest
import tensorflow as tf
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from dtpn_tf.detection.dense.detector import DenseDetector
from dtpn_tf.detection.dense.settings import DenseSettings
from dtpn_tf.detection.examples import Example
from dtpn_tf.detection.paper.detector import PaperDetector
from dtpn_tf.detection.paper.settings import PaperSettings
from dtpn_tf.errors import InputError
from dtpn_tf.report.plots import timeline_picture
from dtpn_tf.segments.events import Detection, Segment
from dtpn_tf.training.cluster import local_strategy
from dtpn_tf.training.loop import fit
from tests.helpers import make_record


def make_task(folder, preset="paper"):
    random = np.random.default_rng(0)
    examples = [
        Example.of(
            make_record(folder / f"{i}.tfrecord", random.normal(size=(496, 6))),
            [Segment(i, i + 4, "ab"[i % 2])],
            ["a", "b"],
        )
        for i in range(6)
    ]
    if preset == "paper":
        detector = PaperDetector(PaperSettings(scales=(16,), epochs=4), channels=6, classes=2)
    else:
        settings = DenseSettings(None, 8, levels=2, crop_length=64, batch_size=4, steps=20, width=8)
        detector = DenseDetector(settings, channels=6, classes=2)
    return detector.task(examples, detector.build_network, seed=0)


@pytest.fixture
def task(tmp_path):
    return make_task(tmp_path)


def unmonitored(network):
    return {}


def test_a_stopped_run_goes_on_to_the_same_weights(task, tmp_path):
    reports = []

    def stop_at_the_third_report(network):
        reports.append(1)
        if len(reports) == 3:
            raise KeyboardInterrupt
        return {}

    unbroken = fit(task, tmp_path / "unbroken", 0, unmonitored)
    with pytest.raises(KeyboardInterrupt):
        fit(task, tmp_path / "broken", 0, stop_at_the_third_report)
    resumed = fit(task, tmp_path / "broken", 0, stop_at_the_third_report)
    assert len(reports) == 5
    for expected, weight in zip(unbroken.get_weights(), resumed.get_weights(), strict=True):
        np.testing.assert_array_equal(weight, expected)


def test_tensorboard_gets_losses_rate_scores_and_timelines(task, tmp_path):
    picture = timeline_picture(9, [Segment(1, 2, "$\\ 走")], [Detection(1, 3, "b", 0.5)])
    fit(task, tmp_path, 0, lambda network: {"mAP": 0.5, "v": picture})
    events = EventAccumulator(str(tmp_path / "logs")).Reload()
    losses = {f"loss/{name}" for name in ("presence", "class", "location", "total")}
    assert set(events.Tags()["tensors"]) == {
        *losses,
        "learning_rate",
        "validation/mAP",
        "timelines/v",
    }
    rates = [tf.make_ndarray(event.tensor_proto) for event in events.Tensors("learning_rate")]
    np.testing.assert_allclose(rates, [1e-4, 1e-4, 1e-5, 1e-5])


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_mixed_precision_learns_and_keeps_losses_and_times_in_float32(preset, tmp_path):
    task = make_task(tmp_path, preset)
    before = sum(task.losses(task.build_network(), task.batch_at(0)).values())
    network = fit(task, tmp_path, 0, unmonitored, policy="mixed_float16")
    losses = task.losses(network, task.batch_at(0))
    assert network.get_layer("head").compute_dtype == "float16"
    assert {output.dtype for output in network.output.values()} == {"float32"}
    assert {loss.dtype for loss in losses.values()} == {tf.float32}
    assert sum(losses.values()) < before
    assert keras.config.dtype_policy().name == "float32"


def test_a_nan_loss_names_its_step(task, tmp_path):
    def poisoned(step):
        batch = task.batch_at(step)
        return {**batch, "weight": batch["weight"] * np.float32(np.nan if step == 2 else 1)}

    with pytest.raises(InputError, match="NaN or infinite at step 3"):
        fit(dataclasses.replace(task, batch_at=poisoned), tmp_path, 0, unmonitored)


TWO_DEVICES = """
import dataclasses, pathlib, sys
import keras, numpy as np, tensorflow as tf
cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
from tests.training.test_loop import fit, make_task, unmonitored
folder = pathlib.Path(sys.argv[1])
task = make_task(folder)
strategies = tf.distribute.get_strategy(), tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
one, two = (fit(task, folder / str(id(s)), 0, unmonitored, s, "float32") for s in strategies)
for first, second in zip(one.get_weights(), two.get_weights(), strict=True):
    np.testing.assert_allclose(first, second, atol=2e-5)

# The default detector draws its noise on each device, so here the copies must only stay as one.
task = make_task(folder, "default")
network = fit(task, folder / "default", 0, unmonitored, strategies[1], "mixed_float16")
assert np.abs(network.get_layer("classes").bias.numpy() + 4).min() > 0.01
for weight in network.weights:
    np.testing.assert_array_equal(*strategies[1].experimental_local_results(weight.value))

# Without that noise, and with plain gradient steps, its batch norms and loss weights must add up.
from dtpn_tf.detection.dense import network as dense
dense.INPUT_SHIFT = dense.EMBEDDING_SHIFT = dense.MOST_DROPOUT = 0
rate = keras.optimizers.schedules.CosineDecay(0.1, 10)
task = dataclasses.replace(task, steps=1, build_optimizer=lambda: keras.optimizers.SGD(rate))
one, two = (fit(task, folder / f"{id(s)} plain", 0, unmonitored, s, "float32") for s in strategies)
for first, second in zip(one.get_weights(), two.get_weights(), strict=True):
    np.testing.assert_allclose(first, second, atol=2e-5)
"""


def test_two_devices_train_as_one_does(tmp_path, pytestconfig):
    command = [sys.executable, "-c", TWO_DEVICES, tmp_path]
    run = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


@pytest.mark.gpu
def test_all_cards_and_mixed_precision_are_used_without_being_asked(task, tmp_path):
    assert local_strategy().num_replicas_in_sync == len(tf.config.list_logical_devices("GPU"))
    head = fit(task, tmp_path, 0, unmonitored).get_layer("head")
    assert head.compute_dtype == "float16"
    assert np.any(head.get_weights()[0])
