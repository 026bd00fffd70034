"""Average precision of detections, by ActivityNet's rule."""

from collections.abc import Sequence

import numpy as np

from dtpn_tf.evaluation.table import Table, close_pairs


def match(ranked: Table, truth: Table, thresholds: Sequence[float]) -> np.ndarray:
    """In order of rank, gives each detection the free true segment that it overlaps most.

    Returns (thresholds, detections): the row in `truth`, or -1 for a false positive.
    """
    found_rows, true_rows, overlaps = close_pairs(ranked, truth, min(thresholds), same_label=True)
    order = np.lexsort((-true_rows, -overlaps, found_rows))
    matches = np.full((len(thresholds), len(ranked)), -1)
    for matched, threshold in zip(matches, thresholds, strict=True):
        pairs = order[overlaps[order] >= threshold]
        taken: dict[int, int] = {}
        latest = -1
        for found, true in zip(found_rows[pairs].tolist(), true_rows[pairs].tolist(), strict=True):
            if found != latest and true not in taken:
                taken[true] = latest = found
        matched[list(taken.values())] = list(taken)
    return matches


def average_precision(
    ranked: Table, truth: Table, classes: int, thresholds: Sequence[float]
) -> np.ndarray:
    """Returns (thresholds, classes). Every class must have a true segment."""
    hits = match(ranked, truth, thresholds) >= 0
    areas = np.zeros((len(thresholds), classes))
    for label in range(classes):
        class_hits = hits[:, ranked.labels == label]
        precision = class_hits.cumsum(axis=1) / np.arange(1, class_hits.shape[1] + 1)
        best_from_here = np.maximum.accumulate(precision[:, ::-1], axis=1)[:, ::-1]
        areas[:, label] = (best_from_here * class_hits).sum(axis=1) / (truth.labels == label).sum()
    return areas
