"""Fine-tuning one stream on the windows of labelled clips."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import keras
from keras import ops

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.streams import late_network, window_network
from dtpn_tf.backbones.weights import load_weights, save_tuned
from dtpn_tf.classification.batches import WindowBatches
from dtpn_tf.classification.footage import Footage
from dtpn_tf.classification.sources import Stream
from dtpn_tf.storage.files import remove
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
    steps = settings.steps or max(round(25 * math.sqrt(clips)), 3 * clips // 4, FEWEST_STEPS)

    def build() -> keras.Model:
        if settings.tune == "all":
            network = window_network(stream.backbone, len(classes))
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

    batches = WindowBatches(stream, footage, classes, seed)
    task = Task(build, build_optimizer, batches, losses, steps, math.ceil(steps / REPORTS))
    network = fit(task, folder, seed, lambda network: {})
    tuned = save_tuned(network, stream.backbone, folder)
    remove(folder / CHECKPOINT_NAME)
    return tuned
