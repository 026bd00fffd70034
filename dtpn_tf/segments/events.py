"""Spans with a name: true segments and detected ones."""

import bisect
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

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

    def is_sound(self) -> bool:
        return self.start <= self.end and math.isfinite(self.start + self.end + self.score)


Event = TypeVar("Event", Segment, Detection)


def spans_of(events: Sequence[Segment] | Sequence[Detection]) -> np.ndarray:
    """Returns (events, 2)."""
    return np.array([event[:2] for event in events], float).reshape(-1, 2)


def cut_to(events: Iterable[Event], ranges: Sequence[tuple[float, float]] | None) -> list[Event]:
    """The parts of the events that lie in the ranges, which are disjoint and in order."""
    if ranges is None:
        return list(events)
    parts, ends = [], [end for _, end in ranges]
    for event in events:
        for index in range(bisect.bisect_right(ends, event.start), len(ranges)):
            start, end = ranges[index]
            if start >= event.end:
                break
            whole = start <= event.start and event.end <= end
            parts.append(
                event
                if whole
                else event._replace(start=max(start, event.start), end=min(end, event.end))
            )
    return parts
