"""Scores of the confident events, for people who count them and do not rank them."""

from typing import Any

import numpy as np

from dtpn_tf.evaluation.precision import HIT_IOU, match
from dtpn_tf.evaluation.table import Comparison
from dtpn_tf.evaluation.tallies import tally


class EventScores:
    """An event is a hit if it has a true segment of its class to itself, at tIoU 0.5.

    Attributes:
        matches: for each of `events`, its row among the true segments, or -1.
        found, true: tallies by video and class.
        hits: (videos, classes) counts.
    """

    def __init__(self, comparison: Comparison) -> None:
        self.comparison, self.events = comparison, comparison.events
        shape = len(comparison.videos), len(comparison.classes)
        self.matches = match(self.events, comparison.truth, [HIT_IOU])[0]
        self.found, self.true = tally(self.events, *shape), tally(comparison.truth, *shape)
        self._right = self.events.take(self.matches >= 0)
        self._offsets = self._right.spans - comparison.truth.spans[self.matches[self.matches >= 0]]
        self.hits = np.zeros(shape, int)
        np.add.at(self.hits, (self._right.videos, self._right.labels), 1)

    @property
    def f1(self) -> float:
        return self.summary()["F1"] or 0.0

    def summary(self, label: int | None = None) -> dict[str, Any]:
        """Of one class, or of all events together. What has no cases to go by is None."""
        chosen = slice(None) if label is None else slice(label, label + 1)
        counts = self.hits, self.found.count, self.true.count
        hits, found, true = (int(each[:, chosen].sum()) for each in counts)
        offsets = self._offsets if label is None else self._offsets[self._right.labels == label]
        start, end = np.abs(offsets).mean(axis=0).tolist() if hits else (None, None)
        count_errors, time_errors = self._errors(chosen)
        return {
            "hits": hits,
            "found": found,
            "true": true,
            "precision": hits / found if found else None,
            "recall": hits / true if true else None,
            "F1": 2 * hits / (found + true) if found + true else None,
            "start_error": start,
            "end_error": end,
            "count_error": float(count_errors.mean()),
            "time_error": float(time_errors.mean()),
        }

    def by_video(self) -> dict[str, dict[str, float]]:
        columns = {
            "found": self.found.count.sum(axis=1),
            "true": self.true.count.sum(axis=1),
            "found_seconds": self.found.seconds.sum(axis=1),
            "true_seconds": self.true.seconds.sum(axis=1),
            **dict(zip(("count_error", "time_error"), self._errors(slice(None)), strict=True)),
        }
        rows = zip(*(column.round(4).tolist() for column in columns.values()), strict=True)
        return {
            name: dict(zip(columns, row, strict=True))
            for name, row in zip(self.comparison.videos, rows, strict=True)
        }

    def to_json(self) -> dict[str, Any]:
        classes = self.comparison.classes
        return {
            **self.summary(),
            "classes": {name: self.summary(label) for label, name in enumerate(classes)},
            "videos": self.by_video(),
        }

    def _errors(self, classes: slice) -> tuple[np.ndarray, np.ndarray]:
        """Each video's errors in count and time. Those of different classes never cancel."""
        return (
            np.abs(self.found.count[:, classes] - self.true.count[:, classes]).sum(axis=1),
            np.abs(self.found.seconds[:, classes] - self.true.seconds[:, classes]).sum(axis=1),
        )
