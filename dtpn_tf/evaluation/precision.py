"""Average precision of detections, by ActivityNet's rule."""

from collections.abc import Sequence

import numpy as np

from dtpn_tf.evaluation.table import Table, close_pairs

HIT_IOU = 0.5


def match(
    ranked: Table, truth: Table, thresholds: Sequence[float], same_label: bool = True
) -> np.ndarray:
    """In order of rank, gives each detection the free true segment that it overlaps most.

    Returns (thresholds, detections): the row in `truth`, or -1 for a false positive.
    """
    found_rows, true_rows, overlaps = close_pairs(ranked, truth, min(thresholds), same_label)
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


class Ranking:
    """One class's detections in order, and which of them are hits at each threshold."""

    def __init__(self, videos: np.ndarray, hits: np.ndarray, true_videos: np.ndarray) -> None:
        self.videos, self.true_videos = videos, true_videos
        # Precision peaks at hits, so no other place is ever looked at.
        self.places = np.flatnonzero(hits.any(axis=0))
        self.hits = hits[:, self.places]

    def curves(self, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rise in recall at each place, and the best precision from there on.

        Each of the (draws, videos) `weights` says how often a video counts. Both results are
        (draws, thresholds, places).
        """
        counted = weights[:, self.videos]
        gains = counted[:, None, self.places] * self.hits
        seen = counted.cumsum(axis=1)[:, None, self.places]
        precision = gains.cumsum(axis=2) / np.maximum(seen, 1)
        segments = weights[:, self.true_videos].sum(axis=1)[:, None, None]
        best = np.maximum.accumulate(precision[..., ::-1], axis=2)[..., ::-1]
        return gains / np.maximum(segments, 1), best

    def average_precision(self, weights: np.ndarray) -> np.ndarray:
        """Returns (draws, thresholds): NaN for a draw with no true segment of the class."""
        gains, precision = self.curves(weights)
        present = weights[:, self.true_videos].any(axis=1, keepdims=True)
        return np.where(present, (gains * precision).sum(axis=2), np.nan)


def rankings(ranked: Table, truth: Table, thresholds: Sequence[float]) -> list[Ranking]:
    """One for each class that has a true segment."""
    hits = match(ranked, truth, thresholds) >= 0
    order = np.argsort(ranked.labels, kind="stable")
    labels = np.arange(truth.labels.max(initial=-1) + 2)
    edges = np.searchsorted(ranked.labels[order], labels)
    return [
        Ranking(ranked.videos[rows], hits[:, rows], truth.videos[truth.labels == label])
        for label, rows in enumerate(np.split(order, edges)[1:-1])
    ]
