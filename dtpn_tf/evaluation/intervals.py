"""How far scores would move with other videos of the same kind: the bootstrap."""

from collections.abc import Sequence

import numpy as np

from dtpn_tf.evaluation.events import EventScores
from dtpn_tf.evaluation.precision import Ranking

DRAWS, DRAWS_AT_ONCE = 1000, 20


def bootstrap(
    rankings: Sequence[Ranking], events: EventScores, average_map: float
) -> dict[str, list[float]]:
    """95% intervals. Whole videos are drawn, since the events of one video go wrong together."""
    videos, random = len(events.hits), np.random.default_rng(0)
    counts = np.stack([events.hits, events.found.count, events.true.count]).sum(axis=2)
    values: dict[str, list[float]] = {"average_mAP": [], "precision": [], "recall": [], "F1": []}
    for _ in range(DRAWS // DRAWS_AT_ONCE):
        weights = random.multinomial(videos, np.full(videos, 1 / videos), DRAWS_AT_ONCE)
        # A draw with no true segment has no score.
        weights = weights[weights @ counts[2] > 0]
        by_class = [ranking.average_precision(weights).mean(axis=1) for ranking in rankings]
        hits, found, true = counts @ weights.T
        values["average_mAP"] += list(np.nanmean(by_class, axis=0))
        values["precision"] += list(hits[found > 0] / found[found > 0])
        values["recall"] += list(hits / true)
        values["F1"] += list(2 * hits / (found + true))
    # A video that is drawn twice makes steps in the curve, which interpolated AP rewards. With
    # many classes, that lifts every draw above the score itself.
    lifted = np.array(values["average_mAP"])
    values["average_mAP"] = list((lifted - lifted.mean() + average_map).clip(0, 1))
    return {
        name: np.percentile(each, [2.5, 97.5]).tolist() for name, each in values.items() if each
    }
