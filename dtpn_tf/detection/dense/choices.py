"""Choosing settings from the training labels."""

import collections
import dataclasses
import math
from collections.abc import Iterable, Sequence

import numpy as np

from dtpn_tf.detection.dense.settings import MOST_LEVELS, DenseSettings
from dtpn_tf.detection.dense.targets import LONGEST_IN_CELLS
from dtpn_tf.detection.examples import Example
from dtpn_tf.features.rows import step_of
from dtpn_tf.segments.events import Segment
from dtpn_tf.segments.spans import lengths

UNLABELLED_RATE = 5.0
LOWEST_RATE = 1.0
STEPS_IN_USUAL_EVENT = 16
STEPS_IN_SHORT_EVENT = 3
FEWEST_LEVELS = 4
SHORTEST_CROP = 128
CELLS_IN_BATCH = 1536
FEWEST_STEPS = 450


def choose_rate(segments: Iterable[Segment], frame_rate: float) -> float:
    """Every n-th frame, as sparsely as the shortest events allow."""
    durations = [(row.label, row.end - row.start) for row in segments if row.end > row.start]
    wanted = max(1 / _longest_step(durations), LOWEST_RATE) if durations else UNLABELLED_RATE
    # An uneven number of frames between steps would look like uneven movement.
    return round(frame_rate / max(round(frame_rate / wanted), 1), 3)


def complete(settings: DenseSettings, examples: Sequence[Example]) -> DenseSettings:
    """Fills in all that is still open."""
    in_rows = [
        (label, length / step_of(example.features))
        for example in examples
        for label, length in zip(example.labels, lengths(example.spans), strict=True)
    ]
    rows_per_cell = settings.rows_per_cell or max(int(_longest_step(in_rows) / 2), 1)
    longest = max(np.percentile(group, 95) for group in _by_class(in_rows)) / rows_per_cell
    needed = math.ceil(math.log2(longest / LONGEST_IN_CELLS)) + 2
    levels = settings.levels or min(max(needed, FEWEST_LEVELS), MOST_LEVELS)
    top_cell = 2 ** (levels - 1)
    wanted_crop = settings.crop_length or max(8 * top_cell, SHORTEST_CROP)
    crop_length = math.ceil(wanted_crop / top_cell) * top_cell
    batch_size = settings.batch_size or max(CELLS_IN_BATCH // crop_length, 1)
    steps = settings.steps or max(round(30 * len(in_rows) ** 0.5), len(in_rows) // 2, FEWEST_STEPS)
    return dataclasses.replace(
        settings,
        rows_per_cell=rows_per_cell,
        levels=levels,
        crop_length=crop_length,
        batch_size=batch_size,
        steps=steps,
    )


def _longest_step(durations: Sequence[tuple[object, float]]) -> float:
    """The step that still resolves the briefest class, and the briefest events of any class."""
    usual = min(np.median(group) for group in _by_class(durations))
    short = np.percentile([duration for _, duration in durations], 5)
    return float(min(usual / STEPS_IN_USUAL_EVENT, short / STEPS_IN_SHORT_EVENT))


def _by_class(durations: Sequence[tuple[object, float]]) -> Iterable[list[float]]:
    groups = collections.defaultdict(list)
    for label, duration in durations:
        groups[label].append(duration)
    return groups.values()
