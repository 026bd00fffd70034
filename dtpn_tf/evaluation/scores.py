"""All the scores of one set of detections."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.errors import InputError
from dtpn_tf.evaluation.precision import average_precision
from dtpn_tf.evaluation.recall import area_under, average_recall
from dtpn_tf.evaluation.table import Table, tabulate
from dtpn_tf.segments.events import Detection, cut_to

ACTIVITYNET_TIOU = tuple(np.linspace(0.5, 0.95, 10).tolist())
THUMOS_TIOU = tuple(np.linspace(0.3, 0.7, 5).tolist())


@dataclasses.dataclass(frozen=True)
class Scores:
    """Scores as fractions, and the counts behind them."""

    thresholds: tuple[float, ...]
    classes: list[str]
    precision: np.ndarray  # average precision, (thresholds, classes)
    recall: np.ndarray  # average recall with 1 to 100 proposals a video
    videos: int
    segments: int
    detections: int

    @property
    def average_map(self) -> float:
        return float(self.precision.mean())

    def to_json(self) -> dict[str, Any]:
        return {
            "tiou": [round(threshold, 6) for threshold in self.thresholds],
            "average_mAP": self.average_map,
            "mAP": self.precision.mean(axis=1).tolist(),
            "AP": dict(zip(self.classes, self.precision.T.tolist(), strict=True)),
            "AUC": area_under(self.recall),
            **{f"AR@{count}": float(self.recall[count - 1]) for count in (1, 5, 10, 100)},
        }


def tables(
    annotations: Annotations, results: Mapping[str, Sequence[Detection]]
) -> tuple[Table, Table]:
    """Returns the ranked detections of the labelled time, and its true segments."""
    videos, classes = sorted(annotations.videos), annotations.classes
    segments, found = {}, {}
    for video_id, video in annotations.videos.items():
        segments[video_id] = cut_to(video.segments, video.watched)
        found[video_id] = cut_to(results.get(video_id, ()), video.watched)
    return tabulate(found, videos, classes).ranked(), tabulate(segments, videos, classes)


def score(
    annotations: Annotations,
    results: Mapping[str, Sequence[Detection]],
    thresholds: Sequence[float] = ACTIVITYNET_TIOU,
) -> Scores:
    classes = annotations.classes
    if not classes:
        raise InputError(f"{annotations.source}: the videos to score have no labelled segment.")
    ranked, truth = tables(annotations, results)
    return Scores(
        tuple(thresholds),
        classes,
        average_precision(ranked, truth, len(classes), thresholds),
        average_recall(ranked, truth, thresholds),
        len(annotations.videos),
        len(truth),
        len(ranked),
    )
