"""The 31 anchors, and targets relative to them. Spans here are shares of the video."""

import numpy as np
from keras import KerasTensor, ops

from dtpn_tf.segments.spans import iou, lengths

LEVEL_CELLS = (16, 8, 4, 2, 1)
ANCHORS = np.array([(i / cells, (i + 1) / cells) for cells in LEVEL_CELLS for i in range(cells)])
MATCH_IOU = 0.5
# Offsets are small numbers; as in SSD, dividing by these brings them to the size of the scores.
OFFSET_UNITS = np.array([0.1, 0.2])


def match(spans: np.ndarray) -> np.ndarray:
    """Returns (31,): the span that each anchor must find, or -1 for background."""
    if not len(spans):
        return np.full(len(ANCHORS), -1)
    overlaps = iou(ANCHORS[:, None], spans[None])
    matched = np.where(overlaps.max(axis=1) > MATCH_IOU, overlaps.argmax(axis=1), -1)
    # Each span also gets its best anchor. Where two want the same, the closer one writes last.
    for span in np.argsort(overlaps.max(axis=0), kind="stable"):
        matched[overlaps[:, span].argmax()] = span
    return matched


def encode(spans: np.ndarray) -> np.ndarray:
    """From a span for each anchor, (31, 2), to offsets of centre and log length, (31, 2)."""
    shift = (spans.mean(axis=-1) - ANCHORS.mean(axis=-1)) / lengths(ANCHORS)
    return np.stack([shift, np.log(lengths(spans) / lengths(ANCHORS))], axis=-1) / OFFSET_UNITS


def decode(offsets: KerasTensor) -> KerasTensor:
    """The inverse of `encode`, on tensors."""
    centres, sizes = ANCHORS.mean(axis=-1).astype("float32"), lengths(ANCHORS).astype("float32")
    shift, growth = ops.unstack(offsets * OFFSET_UNITS.astype("float32"), axis=-1)
    centre, half = centres + shift * sizes, ops.exp(growth) * sizes / 2
    return ops.stack([centre - half, centre + half], axis=-1)
