"""The scores and mistakes of a report, ready for its template."""

from typing import Any, NamedTuple

import numpy as np

from dtpn_tf.evaluation import mistakes
from dtpn_tf.evaluation.precision import HIT_IOU, Ranking, rankings
from dtpn_tf.evaluation.scores import Evaluation
from dtpn_tf.evaluation.table import Table
from dtpn_tf.segments.spans import lengths

WORST_SHOWN = 15


class Mistake(NamedTuple):
    video: str
    start: float
    end: float
    label: str
    score: float
    kind: str


def analysis_of(scores: Evaluation) -> dict[str, Any]:
    comparison, events = scores.comparison, scores.events
    kinds = mistakes.false_positive_kinds(events.events, comparison.truth, events.matches)
    counts = np.bincount(kinds[kinds >= 0], minlength=len(mistakes.KINDS)).tolist()
    names = list(mistakes.KINDS)
    surest = np.flatnonzero(kinds >= 0)[:WORST_SHOWN]
    lost = comparison.truth.take(mistakes.missed(events))
    longest = np.argsort(-lengths(lost.spans), kind="stable")[:WORST_SHOWN]

    def listed(table: Table, row: int, kind: str) -> Mistake:
        video, label = comparison.videos[table.videos[row]], comparison.classes[table.labels[row]]
        start, end = table.spans[row].tolist()
        return Mistake(video, start, end, label, float(table.scores[row]), kind)

    once = np.ones((1, len(comparison.videos)), int)
    ranked = rankings(comparison.found, comparison.truth, [HIT_IOU])
    matrix = mistakes.confusion_matrix(events)
    shares = matrix / np.maximum(matrix.sum(axis=1, keepdims=True), 1)
    return {
        **scores.to_json(),
        "caveat": scores.caveat,
        "curves": {k: _curve(each, once) for k, each in zip(scores.classes, ranked, strict=True)},
        "kinds": list(zip(names, mistakes.KINDS.values(), counts, strict=True)),
        "misses": mistakes.misses_by_length(events),
        "matrix_names": comparison.classes,
        "matrix": [(*at, matrix[at], shares[at]) for at in zip(*matrix.nonzero(), strict=True)],
        "false_positives": [listed(events.events, row, names[kinds[row]]) for row in surest],
        "longest_misses": [listed(lost, row, "missed") for row in longest],
    }


def _curve(ranking: Ranking, weights: np.ndarray) -> str:
    """Precision against recall as the outline of its area, in an SVG square of 100."""
    gains, precision = (each[0, 0] for each in ranking.curves(weights))
    ends = np.flatnonzero(np.diff(precision.round(2), append=-1))
    steps = zip(100 - 100 * precision[ends], 100 * gains.cumsum()[ends], strict=True)
    return "M0 100" + "".join(f"V{top:.0f}H{right:.1f}" for top, right in steps) + "V100Z"
