"""The published detector, as training, detection and the export use it."""

import functools
from collections.abc import Callable, Sequence

import keras
import tensorflow as tf

from dtpn_tf.detection.examples import Example
from dtpn_tf.detection.paper import anchors
from dtpn_tf.detection.paper.batches import PaperBatches
from dtpn_tf.detection.paper.losses import paper_losses
from dtpn_tf.detection.paper.network import build_network
from dtpn_tf.detection.paper.settings import PaperSettings
from dtpn_tf.detection.suppression import Events, suppress
from dtpn_tf.features.pyramid import read_pyramid
from dtpn_tf.features.rows import Features, Timing
from dtpn_tf.training.loop import Task

NMS_IOU = 0.4
MOST_DETECTIONS = 100
# 12 of the paper's 20 epochs run at the full learning rate, and the rest at a tenth.
FULL_RATE_SHARE = 12 / 20


class PaperDetector:
    def __init__(self, settings: PaperSettings, channels: int, classes: int) -> None:
        self.settings = settings
        self.build_network = functools.partial(build_network, settings, channels, classes)
        self.network = self.build_network()
        self.features_spec = tf.TensorSpec((sum(settings.scales), channels), name="features")
        self._graph = tf.function(self.events_in, autograph=False)

    def task(
        self, examples: Sequence[Example], build: Callable[[], keras.Model], seed: int
    ) -> Task:
        settings = self.settings
        batches = PaperBatches(examples, settings, seed)
        epoch = batches.steps_per_epoch
        last_full_step = round(FULL_RATE_SHARE * settings.epochs) * epoch - 1
        rates = [settings.learning_rate, settings.learning_rate / 10]
        schedule = keras.optimizers.schedules.PiecewiseConstantDecay([last_full_step], rates)
        return Task(
            build_network=build,
            build_optimizer=lambda: keras.optimizers.Adam(schedule),
            batch_at=batches,
            losses=lambda net, batch: paper_losses(net(batch["features"], training=True), batch),
            steps=settings.epochs * epoch,
            period=epoch,
        )

    def detect(self, features: Features) -> Events:
        pyramid = read_pyramid(features, self.settings.sampling).astype("float32")
        return self._graph(tf.constant(pyramid), tf.constant(features.duration, tf.float32))

    def events_in(
        self, features: tf.Tensor, duration: tf.Tensor, timing: Timing | None = None
    ) -> Events:
        """From one video's pyramid to its final events, in seconds. A pyramid needs no timing."""
        outputs = {name: batch[0] for name, batch in self.network(features[None]).items()}
        spans = tf.clip_by_value(anchors.decode(outputs["offsets"]), 0.0, 1.0) * duration
        presence = tf.sigmoid(outputs["presence"]) * tf.cast(spans[:, 1] > spans[:, 0], tf.float32)
        scores = presence[:, None] * tf.nn.softmax(outputs["classes"])

        count, classes = scores.shape
        labels = tf.tile(tf.range(classes), [count])
        candidates = Events(tf.repeat(spans, classes, axis=0), labels, tf.reshape(scores, [-1]))
        kept, _ = suppress(candidates, MOST_DETECTIONS, NMS_IOU)
        return candidates.take(kept)
