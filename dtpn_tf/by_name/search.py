"""From the pieces' logits to events."""

import itertools
from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from dtpn_tf.by_name.pieces import Pieces
from dtpn_tf.segments.events import Detection

# There are many rivals and few names, and the user expects the names: they start this far ahead.
HEAD_START = 1.0
# One window's word is never final, since it may be fooled.
LEAST_CHANCE = 0.03
# What a change of activity costs, in log chance times seconds, where the picture does not change.
SWITCH_COST = 6.0
# That cost falls by a factor of e for each so many usual changes of the picture.
CHANGE_SCALE = 2.0
# A clear change ends a stretch of "none", whose parts then rank as unlikely events.
CLEAR_CHANGE = 3.5
NAMES_A_SPAN = 5


def find_events(
    logits: np.ndarray, pieces: Pieces, names: Sequence[str], threshold: float
) -> list[Detection]:
    """Takes (pieces, names + rivals) logits. Returns the detections, best first."""
    count, seconds = len(names), np.diff(pieces.edges)
    chances = softmax(logits + HEAD_START * (np.arange(logits.shape[1]) < count), axis=1)[:, :count]
    with_none = np.column_stack([chances, 1 - chances.sum(axis=1)])
    gains = np.log(np.maximum(with_none, LEAST_CHANCE)) * seconds[:, None]
    states = _best_path(gains, SWITCH_COST * np.exp(-pieces.changes[:-1] / CHANGE_SCALE))

    parted = (states[1:] == count) & (pieces.changes[1:-1] > CLEAR_CHANGE)
    starts = np.flatnonzero((np.diff(states) != 0) | parted) + 1
    found = []
    for first, stop in itertools.pairwise([0, *starts, len(states)]):
        scores = np.average(chances[first:stop], axis=0, weights=seconds[first:stop]).tolist()
        start, end = pieces.edges[[first, stop]].tolist()
        for name in np.argsort(scores)[-NAMES_A_SPAN:]:
            found.append(
                Detection(start, end, names[name], scores[name], scores[name] >= threshold)
            )
    return sorted(found, key=lambda event: -event.score)


def _best_path(gains: np.ndarray, costs: np.ndarray) -> np.ndarray:
    """Viterbi: each piece's state, for the most gain less the cost of the switches."""
    totals = np.zeros(gains.shape[1])
    leaders, switched = np.zeros(len(gains), int), np.zeros(gains.shape, bool)
    for piece, (gain, cost) in enumerate(zip(gains, costs, strict=True)):
        leaders[piece] = totals.argmax()
        by_switch = totals.max() - cost
        switched[piece] = totals < by_switch
        totals = np.maximum(totals, by_switch) + gain
    states, state = np.zeros(len(gains), int), totals.argmax()
    for piece in reversed(range(len(gains))):
        states[piece] = state
        state = leaders[piece] if switched[piece, state] else state
    return states
