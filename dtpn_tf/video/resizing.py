"""From a decoded frame to a network's input."""

import cv2
import numpy as np


def prepare_frame(frame: np.ndarray, size: int) -> np.ndarray:
    """Turns a BGR frame of any shape into (size, size, 3) uint8 RGB."""
    # Halving first avoids aliasing as area averaging would, at a fraction of its cost.
    while min(frame.shape[:2]) >= 2 * size:
        height, width = frame.shape[0] // 2, frame.shape[1] // 2
        even = frame[: 2 * height, : 2 * width]
        frame = cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(cv2.resize(frame, (size, size)), cv2.COLOR_BGR2RGB)
