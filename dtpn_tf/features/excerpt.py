"""A part of a video's features, as a video of its own."""

import math
from collections.abc import Iterator

import numpy as np

from dtpn_tf.features.pyramid import stored_pyramid
from dtpn_tf.features.rows import Features, Timing, blocks_by_reading, step_of


class Excerpt:
    """The rows that lie wholly between two times, if any. Its clock starts at `start`."""

    def __init__(self, whole: Features, start: float, end: float) -> None:
        rows, step = slice(0, whole.steps), step_of(whole)
        if pyramid := stored_pyramid(whole):
            finest = pyramid.scales[-1]
            rows, step = pyramid.rows_of(finest), whole.duration / finest
        offset = whole.timing.offset
        # A row made from a wider window than its step reaches `offset` further on either side.
        first = max(math.ceil(start / step - 1e-6), 0)
        stop = min(math.floor((end - 2 * offset) / step + 1e-6), rows.stop - rows.start)

        self._whole, self._first = whole, rows.start + first
        self.path, self.channels = whole.path, whole.channels
        self.steps, self.duration = max(stop - first, 0), end - start
        self.timing = Timing(step, offset + first * step - start)

    def blocks(self) -> Iterator[np.ndarray]:
        return blocks_by_reading(self)

    def read(self, start: int, stop: int) -> np.ndarray:
        return self._whole.read(self._first + start, self._first + stop)
