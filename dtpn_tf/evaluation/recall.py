"""Average recall of proposals against their number (AR@AN), by ActivityNet's rule."""

from collections.abc import Sequence

import numpy as np

from dtpn_tf.evaluation.table import Table, close_pairs

MOST_PROPOSALS = 100


def average_recall(ranked: Table, truth: Table, thresholds: Sequence[float]) -> np.ndarray:
    """Returns (100,): the recall with 1 to 100 proposals a video on average, labels ignored.

    The rule takes the same share of every video's proposals, not the same number.
    """
    if not len(ranked):
        return np.zeros(MOST_PROPOSALS)
    labelled = np.unique(truth.videos)
    budget = MOST_PROPOSALS * float(len(labelled))
    offered = np.bincount(ranked.videos, minlength=labelled.max() + 1)
    kept = np.minimum((offered * (budget / len(ranked))).astype(int), offered)
    shares = np.arange(1, 101) / 100 * (budget / max(kept[labelled].sum(), 1))
    allowed = np.minimum((kept[:, None] * shares).astype(int), kept[:, None])[truth.videos]

    by_video = np.argsort(ranked.videos, kind="stable")
    rank_in_video = np.empty(len(ranked), int)
    rank_in_video[by_video] = np.arange(len(ranked)) - np.repeat(
        offered.cumsum() - offered, offered
    )

    found_rows, true_rows, overlaps = close_pairs(ranked, truth, min(thresholds), same_label=False)
    recalls = []
    for threshold in thresholds:
        hit = overlaps >= threshold
        first_hit = np.full(len(truth), len(ranked))
        np.minimum.at(first_hit, true_rows[hit], rank_in_video[found_rows[hit]])
        recalls.append((first_hit[:, None] < allowed).mean(axis=0))
    return np.mean(recalls, axis=0)


def area_under(recall: np.ndarray) -> float:
    """The area under an AR@AN curve, as a share of the whole plot."""
    return float((recall[1:] + recall[:-1]).sum() / 2 / MOST_PROPOSALS)
