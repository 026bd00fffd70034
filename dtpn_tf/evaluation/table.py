"""Segments and detections as columns, which the scores work on."""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from dtpn_tf.segments.events import Detection, Segment, spans_of
from dtpn_tf.segments.spans import iou


@dataclasses.dataclass(frozen=True)
class Table:
    """One row an event. Videos and labels are numbers; -1 is a label that nobody knows."""

    videos: np.ndarray
    labels: np.ndarray
    spans: np.ndarray
    scores: np.ndarray

    def __len__(self) -> int:
        return len(self.videos)

    def take(self, rows: np.ndarray) -> "Table":
        return Table(self.videos[rows], self.labels[rows], self.spans[rows], self.scores[rows])

    def ranked(self) -> "Table":
        """Best score first. Ties go by content, so the order of a file's rows does not matter."""
        return self.take(np.lexsort((*self.spans.T, self.labels, self.videos, -self.scores)))


def tabulate(
    events: Mapping[str, Sequence[Segment]] | Mapping[str, Sequence[Detection]],
    videos: Sequence[str],
    classes: Sequence[str],
) -> Table:
    """Makes a table of the events of `videos`."""
    numbers = {label: number for number, label in enumerate(classes)}
    groups = [events.get(video, ()) for video in videos]
    rows: list = [row for group in groups for row in group]
    return Table(
        np.repeat(np.arange(len(videos)), [len(group) for group in groups]),
        np.array([numbers.get(row.label, -1) for row in rows], int),
        spans_of(rows),
        np.array([getattr(row, "score", 1.0) for row in rows], float),
    )


def close_pairs(
    found: Table, truth: Table, least_iou: float, same_label: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Pairs of a detection and a true segment of one video that overlap by `least_iou` or more.

    Returns the rows in `found`, the rows in `truth` and their IoU.
    """
    found_keys, true_keys = found.videos, truth.videos
    if same_label:
        stride = max(found.labels.max(initial=0), truth.labels.max(initial=0)) + 2
        found_keys, true_keys = (
            found_keys * stride + found.labels,
            true_keys * stride + truth.labels,
        )

    # A segment that overlaps a detection so well cannot start far from it. NumPy sorts complex
    # numbers by their real part first, so one search finds both the group and that range.
    starts = true_keys + 1j * truth.spans[:, 0]
    order = np.argsort(starts)
    start, end = found.spans.T
    earliest = end - (end - start) / least_iou - 1e-6
    first = np.searchsorted(starts[order], found_keys + 1j * earliest)
    counts = np.searchsorted(starts[order], found_keys + 1j * end, side="right") - first

    found_rows = np.repeat(np.arange(len(found)), counts)
    true_rows = order[np.arange(counts.sum()) + np.repeat(first - counts.cumsum() + counts, counts)]
    overlaps = iou(found.spans[found_rows], truth.spans[true_rows])
    close = overlaps >= least_iou
    return found_rows[close], true_rows[close], overlaps[close]
