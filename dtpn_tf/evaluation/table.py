"""Segments and detections as columns, which the scores work on."""

import dataclasses
import operator
from collections.abc import Mapping, Sequence

import numpy as np

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.results import Found
from dtpn_tf.segments.events import Segment, cut_to
from dtpn_tf.segments.spans import iou


@dataclasses.dataclass(frozen=True)
class Table:
    """One row an event. Videos and labels are numbers; -1 is a label that nobody knows."""

    videos: np.ndarray
    labels: np.ndarray
    spans: np.ndarray
    scores: np.ndarray
    confident: np.ndarray

    def __len__(self) -> int:
        return len(self.videos)

    def take(self, rows: np.ndarray | slice) -> "Table":
        return Table(*(column[rows] for column in vars(self).values()))

    def ranked(self) -> "Table":
        """Best score first. Ties go by content, so the order of a file's rows does not matter."""
        order = np.argsort(-self.scores)
        same = np.diff(self.scores[order]) == 0
        places = np.flatnonzero(np.append(same, False) | np.append(False, same))
        if len(self):
            tied = self.take(order[places])
            keys = tied.confident, *tied.spans.T, tied.labels, tied.videos, -tied.scores
            order[places] = order[places][np.lexsort(keys)]
        return self.take(order)


@dataclasses.dataclass(frozen=True)
class Comparison:
    """The ranked detections and the true segments of the labelled time."""

    videos: list[str]
    classes: list[str]
    found: Table
    truth: Table

    @property
    def events(self) -> Table:
        """The confident detections, of classes that were looked for."""
        return self.found.take(self.found.confident & (self.found.labels >= 0))


def compare(annotations: Annotations, results: Found, classes: Sequence[str] = ()) -> Comparison:
    """`classes` were looked for too, but may have no segment here. Those come last."""
    videos, segments, found = sorted(annotations.videos), {}, {}
    for video_id, video in annotations.videos.items():
        segments[video_id] = cut_to(video.segments, video.watched)
        found[video_id] = cut_to(results.get(video_id, ()), video.watched)
    labelled = {row.label for rows in segments.values() for row in rows}
    names = [*sorted(labelled), *sorted(set(classes) - labelled)]
    ranked = tabulate(found, videos, names).ranked()
    return Comparison(videos, names, ranked, tabulate(segments, videos, names))


def tabulate(
    events: Mapping[str, Sequence[Segment]] | Found, videos: Sequence[str], classes: Sequence[str]
) -> Table:
    """Makes a table of the events of `videos`."""
    numbers = {label: number for number, label in enumerate(classes)}
    groups = [events.get(video, ()) for video in videos]
    rows: list = [row for group in groups for row in group]

    def column(index: int, kind: type) -> np.ndarray:
        if rows and index >= len(rows[0]):
            return np.ones(len(rows), kind)
        return np.fromiter(map(operator.itemgetter(index), rows), kind, len(rows))

    return Table(
        np.repeat(np.arange(len(videos)), [len(group) for group in groups]),
        np.array([numbers.get(row.label, -1) for row in rows], int),
        np.stack([column(0, float), column(1, float)], axis=1),
        column(3, float),
        column(4, bool),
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
