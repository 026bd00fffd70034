"""From a decoded frame to a network's input."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from dtpn_tf.errors import InputError, some_of


class Crop(NamedTuple):
    """A part of the upright frame, in pixels from its top left corner."""

    x: int
    y: int
    width: int
    height: int

    def __str__(self) -> str:
        return ",".join(map(str, self))

    def cut(self, frame: np.ndarray) -> np.ndarray:
        return frame[self.y : self.y + self.height, self.x : self.x + self.width]


def as_crop(values: Sequence[int] | None) -> Crop | None:
    if not values:
        return None
    if len(values) != 4 or min(values[:2]) < 0 or min(values[2:]) < 1:
        raise InputError(f"--crop takes x,y,width,height in pixels, not '{some_of(values)}'.")
    return Crop(*map(int, values))


def prepare_frame(frame: np.ndarray, size: int) -> np.ndarray:
    """Turns a BGR frame of any shape into (size, size, 3) uint8 RGB."""
    # Halving first avoids aliasing as area averaging would, at a fraction of its cost.
    while min(frame.shape[:2]) >= 2 * size:
        height, width = frame.shape[0] // 2, frame.shape[1] // 2
        even = frame[: 2 * height, : 2 * width]
        frame = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(cv2.resize(frame, (size, size)), cv2.COLOR_BGR2RGB)
