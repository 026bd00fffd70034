"""What each cell must predict. All positions here are in finest cells."""

import functools

import numpy as np

from dtpn_tf.segments.spans import iou, lengths

# A level takes the segments that are this long in its own cells, so each falls to two levels.
SHORTEST_IN_CELLS, LONGEST_IN_CELLS = 2, 8
# Only cells this near a segment's centre, in their own length, answer for it.
CENTRE_RADIUS = 1.5
# Segments that overlap this much are one span with several labels.
SAME_SPAN_IOU = 0.8


@functools.cache
def cell_grid(length: int, levels: int) -> tuple[np.ndarray, np.ndarray]:
    """The centres and sizes of all cells, (cells,) each, the finest level first."""
    sizes = [np.full(length >> level, 2.0**level) for level in range(levels)]
    return np.concatenate([size.cumsum() - size / 2 for size in sizes]), np.concatenate(sizes)


def cell_targets(
    spans: np.ndarray, labels: np.ndarray, length: int, levels: int, classes: int
) -> dict[str, np.ndarray]:
    """Returns `classes` (cells, classes), 0 or 1, and `distances` (cells, 2) in cell sizes."""
    centres, sizes = (values[:, None] for values in cell_grid(length, levels))
    if not len(spans):
        return {"classes": np.zeros((len(sizes), classes)), "distances": np.ones((len(sizes), 2))}
    size, offset = lengths(spans), np.abs(centres - spans.mean(axis=1))
    long_enough = (size >= SHORTEST_IN_CELLS * sizes) | (sizes == 1)
    short_enough = (size < LONGEST_IN_CELLS * sizes) | (sizes == sizes.max())
    # Half a cell at least, so that a segment between two centres is not lost.
    central = offset <= np.clip(size / 2, sizes / 2, CENTRE_RADIUS * sizes)
    claims = long_enough & short_enough & central

    chosen, positive = np.where(claims, offset / size, np.inf).argmin(axis=1), claims.any(axis=1)
    names = (iou(spans[:, None], spans) > SAME_SPAN_IOU) @ np.eye(classes, dtype=bool)[labels]
    distances = (spans[chosen] - centres) * [-1, 1] / sizes
    return {
        "classes": names[chosen] & positive[:, None],
        "distances": np.where(positive[:, None], distances, 1),
    }


def step_targets(
    spans: np.ndarray, labels: np.ndarray, length: int, classes: int
) -> dict[str, np.ndarray]:
    """For each finest cell: `cover` (length, classes) and `edges` (length, 2), from 0 to 1.

    They are the share of it that each class covers, and its nearness to a start and to an end.
    """
    centres = np.arange(length)[:, None] + 0.5
    shares = np.minimum(spans[:, 1], centres + 0.5) - np.maximum(spans[:, 0], centres - 0.5)
    nearness = 1 - np.abs(centres - spans.T[:, None])
    return {
        "cover": (shares.clip(0) @ np.eye(classes)[labels]).clip(max=1),
        "edges": nearness.max(axis=2, initial=0).T,
    }
