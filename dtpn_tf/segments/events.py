"""Spans with a name: true segments and detected ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Segment(NamedTuple):
    """A labelled span, in seconds from the first frame shown."""

    start: float
    end: float
    label: str


class Detection(NamedTuple):
    """A span that a detector found, in seconds, with a score from 0 to 1.

    The confident ones are the list of events. The others complete the ranking that mAP needs.
    """

    start: float
    end: float
    label: str
    score: float
    confident: bool = False


def spans_of(events: Sequence[Segment] | Sequence[Detection]) -> np.ndarray:
    """Returns (events, 2)."""
    return np.array([event[:2] for event in events], float).reshape(-1, 2)
