"""Choosing the scores above which detections count as events."""

from collections.abc import Mapping, Sequence

import numpy as np

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.evaluation.precision import HIT_IOU, match
from dtpn_tf.evaluation.table import compare
from dtpn_tf.segments.events import Detection

# With fewer true segments, a class's own best threshold is mostly luck.
SEGMENTS_FOR_OWN_THRESHOLD = 30
UNTUNED_THRESHOLD = 0.35


def choose_thresholds(
    annotations: Annotations, results: Mapping[str, Sequence[Detection]], classes: Sequence[str]
) -> dict[str, float]:
    """The thresholds with the best F1 on these videos: one shared, and one for each large class."""
    comparison = compare(annotations, results)
    ranked, truth = comparison.found, comparison.truth
    hits = match(ranked, truth, [HIT_IOU])[0] >= 0
    shared = _best_threshold(ranked.scores, hits, len(truth)) or UNTUNED_THRESHOLD
    thresholds = dict.fromkeys(classes, shared)
    for number, label in enumerate(comparison.classes):
        own, segments = ranked.labels == number, int((truth.labels == number).sum())
        if segments >= SEGMENTS_FOR_OWN_THRESHOLD and label in thresholds:
            thresholds[label] = _best_threshold(ranked.scores[own], hits[own], segments) or shared
    return thresholds


def _best_threshold(scores: np.ndarray, hits: np.ndarray, segments: int) -> float | None:
    if not hits.any():
        return None
    f1 = 2 * hits.cumsum() / (np.arange(1, len(hits) + 1) + segments)
    below = np.append(scores[1:], 0)
    # No threshold parts equal scores. Halfway to the next leaves room on both sides.
    last = int(np.where(below < scores, f1, 0).argmax())
    return float(scores[last] + below[last]) / 2
