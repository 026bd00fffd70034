"""Arithmetic on spans: arrays whose last axis is (start, end)."""

from collections.abc import Iterable

import numpy as np


def lengths(spans: np.ndarray) -> np.ndarray:
    return spans[..., 1] - spans[..., 0]


def overlap(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The time that spans share. The leading axes broadcast."""
    start = np.maximum(first[..., 0], second[..., 0])
    return np.clip(np.minimum(first[..., 1], second[..., 1]) - start, 0, None)


def iou(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Intersection over union; 0 for two empty spans. The leading axes broadcast."""
    shared = overlap(first, second)
    return shared / np.maximum(lengths(first) + lengths(second) - shared, 1e-12)


def flip(spans: np.ndarray, duration: float) -> np.ndarray:
    """Where the spans lie when the video plays backwards."""
    return duration - spans[..., ::-1]


def merge(spans: Iterable[tuple[float, float]]) -> tuple[tuple[float, float], ...]:
    """The same time as disjoint spans, in order."""
    merged: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(merged[-1][1], end)
        elif end > start:
            merged.append((start, end))
    return tuple(merged)
