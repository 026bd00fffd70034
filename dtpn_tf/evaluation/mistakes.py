"""What the confident events get wrong, in the kinds of Alwassel et al. (2018)."""

import itertools
from typing import NamedTuple

import numpy as np

from dtpn_tf.evaluation.events import EventScores
from dtpn_tf.evaluation.precision import HIT_IOU, match
from dtpn_tf.evaluation.table import Table, close_pairs
from dtpn_tf.segments.spans import lengths

NEAR_IOU = 0.1
# A false positive is of the first kind that fits it.
KINDS = {
    "duplicate": "fits a true segment that a better event already has",
    "wrong label": "fits a true segment of another class",
    "poor boundaries": "overlaps a true segment of its class, but by under tIoU 0.5",
    "confusion": "overlaps only true segments of other classes, by under tIoU 0.5",
    "background": "overlaps no true segment by tIoU 0.1",
}
LENGTH_GROUPS = 5


class LengthGroup(NamedTuple):
    shortest: float
    longest: float
    segments: int
    missed: int


def false_positive_kinds(events: Table, truth: Table, matches: np.ndarray) -> np.ndarray:
    """Returns each event's place in `KINDS`, or -1 for a hit."""
    found_rows, true_rows, overlaps = close_pairs(events, truth, NEAR_IOU, same_label=False)
    other_class = events.labels[found_rows] != truth.labels[true_rows]
    kinds = np.full(len(events), len(KINDS) - 1)
    np.minimum.at(kinds, found_rows, 2 * (overlaps < HIT_IOU) + other_class)
    return np.where(matches >= 0, -1, kinds)


def missed(scores: EventScores) -> np.ndarray:
    """Marks the true segments that no event hits."""
    return ~np.isin(np.arange(len(scores.comparison.truth)), scores.matches)


def misses_by_length(scores: EventScores) -> list[LengthGroup]:
    """Groups of about as many segments each, the shortest first."""
    durations, lost = lengths(scores.comparison.truth.spans).round(3), missed(scores)
    shares = np.arange(LENGTH_GROUPS) / LENGTH_GROUPS
    edges = np.append(np.unique(np.quantile(durations, shares, method="lower")), np.inf)
    groups = [(low <= durations) & (durations < high) for low, high in itertools.pairwise(edges)]
    return [
        LengthGroup(durations[own].min(), durations[own].max(), own.sum(), lost[own].sum())
        for own in groups
    ]


def confusion_matrix(scores: EventScores) -> np.ndarray:
    """Returns (true class, detected class) counts. The last row and column stand for none."""
    none = len(scores.comparison.classes)
    wrong = scores.events.take(scores.matches < 0)
    lost = scores.comparison.truth.take(missed(scores))
    partners = match(wrong, lost, [HIT_IOU], same_label=False)[0]
    matrix = np.diag(np.append(scores.hits.sum(axis=0), 0))
    np.add.at(matrix, (np.append(lost.labels, none)[partners], wrong.labels), 1)
    np.add.at(matrix[:, none], np.delete(lost.labels, partners[partners >= 0]), 1)
    return matrix
