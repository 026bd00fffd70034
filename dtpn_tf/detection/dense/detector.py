"""The default detector, as training, detection and the export use it."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from dtpn_tf.detection.dense.batches import DenseBatches
from dtpn_tf.detection.dense.losses import dense_losses
from dtpn_tf.detection.dense.network import END_LAYERS, build_network
from dtpn_tf.detection.dense.settings import DenseSettings, Layout
from dtpn_tf.detection.dense.windows import ReadRows, events_by_windows
from dtpn_tf.detection.examples import Example
from dtpn_tf.detection.suppression import Events
from dtpn_tf.features.rows import Features, Timing, step_of
from dtpn_tf.training.loop import Task, warm_up_and_decay

WEIGHT_DECAY = 0.2
REPORTS = 5


class DenseDetector:
    def __init__(self, settings: DenseSettings, channels: int, classes: int) -> None:
        self.settings, self.channels, self.classes = settings, channels, classes
        self.layout = Layout.of(settings)
        self.build_network = functools.partial(build_network, self.layout, channels, classes)
        self.network = self.build_network()
        self.features_spec = tf.TensorSpec((None, channels), name="features")
        self._being_read: dict[int, Features] = {}
        self._graph = tf.function(self._events_on_disk, autograph=False)

    def task(
        self, examples: Sequence[Example], build: Callable[[], keras.Model], seed: int
    ) -> Task:
        steps = self.settings.steps
        assert steps

        def build_optimizer() -> keras.Optimizer:
            # Muon orthogonalises each update, and needs far fewer steps here than Adam.
            optimizer = keras.optimizers.Muon(
                warm_up_and_decay(self.settings.learning_rate, steps),
                weight_decay=WEIGHT_DECAY,
                adam_weight_decay=WEIGHT_DECAY,
                adam_beta_2=0.99,
                momentum=0.9,
                ns_steps=3,
                exclude_layers=[f"^{name}/" for name in END_LAYERS],
            )
            optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
            return optimizer

        def losses(network: keras.Model, batch: Mapping[str, Any]) -> dict[str, Any]:
            inputs = {name: batch[name] for name in ("features", "inside")}
            return dense_losses(network(inputs, training=True), batch)

        batches = DenseBatches(examples, self.settings, self.classes, seed)
        return Task(build, build_optimizer, batches, losses, steps, math.ceil(steps / REPORTS))

    def detect(self, features: Features) -> Events:
        """Reads a window of rows at a time, from inside the graph that the export also holds."""
        ticket = object()
        self._being_read[id(ticket)] = features
        try:
            times = np.array(
                [step_of(features), features.timing.offset, features.duration], "float32"
            )
            return self._graph(
                tf.constant(id(ticket), tf.int64), tf.constant(features.steps), times
            )
        finally:
            del self._being_read[id(ticket)]

    def events_in(self, features: tf.Tensor, duration: tf.Tensor, timing: Timing) -> Events:
        """From one video's (steps, channels) features to its final events, in seconds."""
        rows = tf.shape(features)[0]
        step, offset = timing.in_video(duration, tf.cast(rows, tf.float32))
        return self._events(lambda a, b: features[a:b], rows, step, offset, duration)

    def _events_on_disk(self, ticket: tf.Tensor, rows: tf.Tensor, times: tf.Tensor) -> Events:
        def from_disk(ticket: np.int64, start: np.int32, stop: np.int32) -> np.ndarray:
            return self._being_read[int(ticket)].read(int(start), int(stop)).astype("float32")

        def read(start: tf.Tensor, stop: tf.Tensor) -> tf.Tensor:
            features = tf.numpy_function(from_disk, [ticket, start, stop], tf.float32)
            return tf.ensure_shape(features, (None, self.channels))

        return self._events(read, rows, *tf.unstack(times))

    def _events(
        self, read: ReadRows, rows: tf.Tensor, step: Any, offset: Any, duration: tf.Tensor
    ) -> Events:
        cell = step * self.layout.rows_per_cell
        limits = (tf.stack([0.0, duration]) - offset) / cell
        events = events_by_windows(self.network, self.layout, read, rows, limits)
        return events._replace(spans=tf.clip_by_value(events.spans * cell + offset, 0.0, duration))
