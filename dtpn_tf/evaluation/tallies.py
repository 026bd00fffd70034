"""What people count: how often, how long and how soon each class happens."""

from typing import NamedTuple

import numpy as np

from dtpn_tf.evaluation.table import Table


class Tally(NamedTuple):
    """Arrays of one shape. The last two are NaN where no event starts.

    Attributes:
        seconds: the time covered. Where events of a class overlap, it counts once.
        first: seconds to the first event's start.
    """

    count: np.ndarray  # type: ignore[assignment]
    seconds: np.ndarray
    mean_length: np.ndarray
    first: np.ndarray


def tally(events: Table, videos: int, classes: int) -> Tally:
    """Returns (videos, classes) arrays."""
    cells = events.videos * classes + events.labels
    spans = _without_overlaps(cells, events.spans)
    seconds = np.bincount(cells, spans[:, 1] - spans[:, 0], videos * classes)
    flat = _tally(cells, events.spans, events.spans[:, 0], seconds)
    return Tally(*(column.reshape(videos, classes) for column in flat))


def tally_in_bins(events: Table, edges: np.ndarray, classes: int) -> Tally:
    """Returns (bins, classes) arrays for one video's events.

    An event counts in the bin where it starts, and its time is shared among the bins it crosses.
    """
    bins = len(edges) - 1
    homes = (np.searchsorted(edges, events.spans[:, 0], side="right") - 1).clip(0, bins - 1)
    spans = _without_overlaps(events.labels, events.spans)
    seconds = np.zeros((bins, classes))
    for label in np.unique(events.labels):
        own = np.sort(spans[events.labels == label], axis=0)
        so_far = np.append(0, np.cumsum(own[:, 1] - own[:, 0]))
        seconds[:, label] = np.diff(np.interp(edges, own.ravel(), so_far.repeat(2)[1:-1]))
    waits = events.spans[:, 0] - edges[homes]
    flat = _tally(homes * classes + events.labels, events.spans, waits, seconds.ravel())
    return Tally(*(column.reshape(bins, classes) for column in flat))


def _tally(cells: np.ndarray, spans: np.ndarray, waits: np.ndarray, seconds: np.ndarray) -> Tally:
    count = np.bincount(cells, minlength=len(seconds))
    total = np.bincount(cells, spans[:, 1] - spans[:, 0], len(seconds))
    first = np.full(len(seconds), np.nan)
    np.fmin.at(first, cells, waits)
    return Tally(count, seconds.astype(float), total / np.where(count, count, np.nan), first)


def _without_overlaps(groups: np.ndarray, spans: np.ndarray) -> np.ndarray:
    """Starts each span only when all earlier ones of its group have ended."""
    order = np.lexsort((spans[:, 0], groups))
    # Complex numbers compare by their real part first, so the running maximum restarts by group.
    reached = np.maximum.accumulate(groups[order] + 1j * spans[order, 1])[:-1]
    earliest = np.full(len(spans), -np.inf)
    earliest[order[1:]] = np.where(reached.real == groups[order[1:]], reached.imag, -np.inf)
    return np.maximum(spans, earliest[:, None])
