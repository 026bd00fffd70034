"""All the scores of one set of detections."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.results import Found
from dtpn_tf.errors import InputError
from dtpn_tf.evaluation.coverage import Coverage
from dtpn_tf.evaluation.events import EventScores
from dtpn_tf.evaluation.intervals import bootstrap
from dtpn_tf.evaluation.precision import rankings
from dtpn_tf.evaluation.protocols import ACTIVITYNET_TIOU, Protocol
from dtpn_tf.evaluation.recall import area_under, average_recall
from dtpn_tf.evaluation.table import Comparison, compare


class Scores:
    """Scores as fractions.

    Attributes:
        classes: those that have a true segment.
        precision: average precision, (thresholds, classes).
    """

    def __init__(self, comparison: Comparison, thresholds: Sequence[float]) -> None:
        self.comparison, self.thresholds = comparison, tuple(thresholds)
        self.rankings = rankings(comparison.found, comparison.truth, thresholds)
        self.classes = comparison.classes[: len(self.rankings)]
        once = np.ones((1, len(comparison.videos)), int)
        self.precision = np.concatenate([each.average_precision(once) for each in self.rankings]).T

    @property
    def average_map(self) -> float:
        return float(self.precision.mean())

    @functools.cached_property
    def recall(self) -> np.ndarray:
        """Average recall with 1 to 100 proposals a video."""
        return average_recall(self.comparison.found, self.comparison.truth, self.thresholds)

    @functools.cached_property
    def events(self) -> EventScores:
        return EventScores(self.comparison)

    def to_json(self) -> dict[str, Any]:
        return {
            "tiou": [round(threshold, 6) for threshold in self.thresholds],
            "average_mAP": self.average_map,
            "mAP": self.precision.mean(axis=1).tolist(),
            "AUC": area_under(self.recall),
            **{f"AR@{count}": float(self.recall[count - 1]) for count in (1, 5, 10, 100)},
            "counts": {
                "videos": len(self.comparison.videos),
                "classes": len(self.classes),
                "segments": len(self.comparison.truth),
                "detections": len(self.comparison.found),
            },
            "AP": dict(zip(self.classes, self.precision.T.tolist(), strict=True)),
            "events": self.events.to_json(),
        }


class Evaluation(Scores):
    """Scores, with all that their reader should know.

    Attributes:
        threshold_videos: the scored videos that also chose the thresholds.
        intervals: 95% bootstrap intervals, by the score's name, if they were asked for.
    """

    def __init__(
        self,
        comparison: Comparison,
        protocol: Protocol,
        coverage: Coverage,
        threshold_videos: list[str],
        notes: Sequence[str],
        with_intervals: bool,
    ) -> None:
        super().__init__(comparison, protocol.thresholds)
        self.protocol, self.coverage, self.threshold_videos = protocol, coverage, threshold_videos
        self.notes = [*coverage.lines(), *notes]
        self.intervals = (
            bootstrap(self.rankings, self.events, self.average_map) if with_intervals else {}
        )

    @property
    def caveat(self) -> str:
        if not self.threshold_videos:
            return ""
        return (
            f"{len(self.threshold_videos)} of these {len(self.comparison.videos)} videos chose "
            "the thresholds, so the events' scores are higher than on new videos."
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "protocol": str(self.protocol),
            **super().to_json(),
            "intervals": self.intervals,
            "threshold_videos": self.threshold_videos,
            "coverage": dataclasses.asdict(self.coverage),
        }


def comparison_of(labels: Annotations, results: Found, classes: Sequence[str] = ()) -> Comparison:
    comparison = compare(labels, results, classes)
    if not len(comparison.truth):
        raise InputError(f"{labels.source}: the videos to score have no labelled segment.")
    return comparison


def score(labels: Annotations, results: Found, tiou: Sequence[float] = ACTIVITYNET_TIOU) -> Scores:
    return Scores(comparison_of(labels, results), tiou)
