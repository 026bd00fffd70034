"""Temporal non-maximum suppression, in TensorFlow operations so that the export holds it."""

from typing import NamedTuple

import tensorflow as tf


class Events(NamedTuple):
    """Scored spans, as tensors."""

    spans: tf.Tensor  # (events, 2)
    labels: tf.Tensor  # (events,) class numbers
    scores: tf.Tensor  # (events,)

    def take(self, rows: tf.Tensor) -> "Events":
        return Events(*(tf.gather(column, rows) for column in self))


def suppress(
    events: Events, most: int | tf.Tensor, iou_threshold: float = 1.0, sigma: float = 0.0
) -> tuple[tf.Tensor, tf.Tensor]:
    """NMS within each class. Returns the rows that are kept, best first, and their scores.

    An event is dropped above `iou_threshold`. With `sigma`, it fades by exp(-IoU² / sigma).
    """
    # As boxes one unit high, each class in a band of its own, only spans of one class overlap.
    band = tf.cast(events.labels, tf.float32)
    boxes = tf.stack([band, events.spans[:, 0], band + 1, events.spans[:, 1]], axis=1)
    return tf.image.non_max_suppression_with_scores(
        boxes, events.scores, most, iou_threshold, score_threshold=0.0, soft_nms_sigma=sigma / 2
    )
