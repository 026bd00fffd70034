"""Train the paper preset on ActivityNet's labels with random features of the real size.

For each number of videos, it gives the peak memory, the time an epoch, and the batches a second
that the input pipeline delivers alone. The records take 2 MB a video in --output.
"""

import io
import tempfile
from pathlib import Path

import numpy as np
from absl import app, flags
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from dtpn_tf import read_labels
from dtpn_tf.annotations.formats.activitynet import write_annotations
from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.detection.examples import Example
from dtpn_tf.detection.paper.batches import PaperBatches
from dtpn_tf.detection.paper.settings import PaperSettings
from dtpn_tf.features.pipeline import batch_dataset
from dtpn_tf.features.records import STORED_TYPE, FeatureRecord, write_record
from dtpn_tf.features.spec import FeatureSpec
from dtpn_tf.features.store import record_path
from experiments.commands import dtpn, seconds
from experiments.tables import markdown

ANNOTATIONS = flags.DEFINE_string("annotations", None, "ActivityNet's labels.", required=True)
OUTPUT = flags.DEFINE_string("output", None, "The folder for the records.", required=True)
COUNTS = flags.DEFINE_list("counts", ["500", "5000"], "Numbers of training videos.")
SETTINGS = PaperSettings()
SHAPE = sum(SETTINGS.scales), 2048


def write_records(labels: Annotations) -> None:
    spec = FeatureSpec.of(find_backbone("res3d"), SETTINGS.sampling, None)
    rows = io.BytesIO(np.random.default_rng(0).random(SHAPE).astype(STORED_TYPE).tobytes())
    for name, video in labels.videos.items():
        if not (path := record_path(OUTPUT.value, name)).exists():
            write_record(path, rows, SHAPE, spec, video.duration, "random")


def training(labels: Annotations) -> tuple[float, float]:
    """Peak gigabytes, and the seconds of the second epoch, which has no start-up."""
    with tempfile.TemporaryDirectory() as scratch:
        file, model = Path(scratch, "labels.json"), Path(scratch, "model")
        write_annotations(file, labels)
        run = {"preset": "paper", "epochs": 2, "monitor_subset": "none"}
        cost = dtpn("train", annotations=file, features=OUTPUT.value, model=model, **run)
        first, second = EventAccumulator(str(model / "logs")).Reload().Tensors("loss/total")
    return cost.peak_gigabytes, second.wall_time - first.wall_time


def reading(labels: Annotations) -> tuple[int, float]:
    """The steps of an epoch, and the seconds that the pipeline alone takes for them."""
    classes = labels.classes
    examples = [
        Example.of(FeatureRecord(record_path(OUTPUT.value, name)), video.segments, classes)
        for name, video in labels.videos.items()
    ]
    batches = PaperBatches(examples, SETTINGS, seed=0)
    dataset = batch_dataset(batches, 0, batches.steps_per_epoch)
    return batches.steps_per_epoch, seconds(lambda: sum(1 for _ in dataset))


def main(_: list[str]) -> None:
    everything, rows = read_labels(ANNOTATIONS.value).subset("training"), []
    for count in map(int, COUNTS.value):
        labels = everything.only(list(everything.videos)[:count])
        write_records(labels)
        gigabytes, epoch = training(labels)
        steps, alone = reading(labels)
        rates = f"{steps / epoch:.0f}", f"{steps / alone:.0f}"
        rows.append([f"{count:,}", f"{gigabytes:.2f} GB", f"{epoch:.1f} s", *rates])
    header = ["Videos", "Peak memory", "An epoch", "Steps a second", "The pipeline alone"]
    print(markdown(header, rows))


if __name__ == "__main__":
    app.run(main)
