"""Fine-tuning one stream on the windows of labelled clips."""

import dataclasses
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import keras
import numpy as np
from keras import ops

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.streams import late_network, whole_network
from dtpn_tf.backbones.weights import load_weights, save_tuned
from dtpn_tf.classification.footage import Footage
from dtpn_tf.classification.sources import Stream
from dtpn_tf.features.pipeline import Batch
from dtpn_tf.progress import progress_bar
from dtpn_tf.storage.files import scratch_file
from dtpn_tf.training.loop import CHECKPOINT_NAME, Task, fit, warm_up_and_decay

LABEL_SMOOTHING = 0.1
WEIGHT_DECAY = 0.05
# The pretrained statistics suit photographs. Those of flow, or of a close-up, are learned quickly.
NORM_MOMENTUM = 0.9
FEWEST_STEPS = 150
REPORTS = 5


def tune(
    stream: Stream, footage: Sequence[Footage], classes: Sequence[str], folder: Path, seed: int
) -> Backbone:
    """Trains from the stream's weights, and writes the result into `folder` as a backbone."""
    settings = stream.settings
    clips = sum(len(video.clips) for video in footage)
    steps = settings.steps or max(round(25 * math.sqrt(clips)), FEWEST_STEPS)

    def build() -> keras.Model:
        if settings.tune == "all":
            network = whole_network(stream.backbone, len(classes))
        else:
            network = late_network(stream.backbone, stream.early.output.shape[1:], len(classes))
        load_weights(network, stream.backbone, new_head=True)
        for layer in network.layers:
            if isinstance(layer, keras.layers.BatchNormalization):
                layer.momentum = NORM_MOMENTUM
        return network

    def build_optimizer() -> keras.Optimizer:
        schedule = warm_up_and_decay(settings.learning_rate, steps)
        optimizer = keras.optimizers.AdamW(schedule, weight_decay=WEIGHT_DECAY)
        optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
        return optimizer

    def losses(network: keras.Model, batch: Mapping[str, Any]) -> dict[str, Any]:
        logits = network(batch["windows"], training=True)["logits"]
        wanted = ops.one_hot(batch["labels"], len(classes))
        each = keras.losses.categorical_crossentropy(wanted, logits, True, LABEL_SMOOTHING)
        return {"class": ops.sum(each) / settings.batch_size}

    with scratch_file(folder / CHECKPOINT_NAME) as file:
        batches = WindowBatches.of(stream, footage, classes, file, seed)
        task = Task(build, build_optimizer, batches, losses, steps, math.ceil(steps / REPORTS))
        network = fit(task, folder, seed, lambda network: {})
    tuned = save_tuned(network, stream.backbone, folder)
    (folder / CHECKPOINT_NAME).unlink()
    return tuned


@dataclasses.dataclass(frozen=True)
class WindowBatches:
    """Windows drawn at random. Rare classes come up more often than their share.

    Attributes:
        inputs: on disk, for each picture: its code or, where all layers learn, itself.
        index: (windows, pictures a window) rows of `inputs`.
        totals: the running sum of the windows' chances.
    """

    inputs: np.ndarray
    index: np.ndarray
    labels: np.ndarray
    totals: np.ndarray
    size: int
    seed: int

    @classmethod
    def of(
        cls,
        stream: Stream,
        footage: Sequence[Footage],
        classes: Sequence[str],
        file: BinaryIO,
        seed: int,
    ) -> "WindowBatches":
        whole = stream.settings.tune == "all"
        numbers = {label: number for number, label in enumerate(classes)}
        index, labels, shares, count = [], [], [], 0
        with progress_bar(len(footage), f"Preparing {stream.name}") as bar:
            for video in footage:
                pictures = video.pictures[stream.view]
                for value in stream.read(pictures) if whole else stream.picture_codes(pictures):
                    stored = value if whole else value.astype("float16")
                    file.write(stored.tobytes())
                for clip, members in zip(video.clips, video.members, strict=True):
                    index.append(pictures.index[members] + count)
                    labels += [numbers[clip.label]] * len(members)
                    shares += [len(members) ** -0.5] * len(members)
                count += len(pictures)
                bar.update()
        file.flush()
        inputs = np.memmap(file, stored.dtype, "r", shape=(count, *stored.shape))
        totals = np.cumsum(shares * np.bincount(labels, shares)[labels] ** -0.7)
        return cls(
            inputs,
            np.concatenate(index),
            np.array(labels),
            totals,
            stream.settings.batch_size,
            seed,
        )

    def __call__(self, step: int) -> Batch:
        random = np.random.default_rng([self.seed, step])
        chosen = np.searchsorted(self.totals, random.uniform(0, self.totals[-1], self.size))
        return {"windows": np.array(self.inputs[self.index[chosen]]), "labels": self.labels[chosen]}
