"""Other tools' features: one (steps, channels) .npy file a video."""

import tokenize
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dtpn_tf.errors import InputError
from dtpn_tf.features.rows import Timing, blocks_by_reading


class NpyFeatures:
    def __init__(self, path: Path, timing: Timing, duration: float | None) -> None:
        self.path = path
        try:
            rows = np.lib.format.open_memmap(path, mode="r")
        except (OSError, ValueError, EOFError, tokenize.TokenError) as error:
            raise InputError(f"{path}: is not a whole .npy file of numbers ({error}).") from error
        if rows.ndim != 2 or not rows.size or rows.dtype.kind not in "fiub":
            raise InputError(
                f"{path}: holds {rows.dtype} of shape {rows.shape}, not (steps, channels) numbers."
            )
        self.steps, self.channels = rows.shape
        self._layout: tuple = (
            rows.dtype,
            "r",
            rows.offset,
            rows.shape,
            "F" if np.isfortran(rows) else "C",
        )
        if duration is not None:
            self.duration = duration
        elif timing.step is not None:
            self.duration = self.steps * timing.step + 2 * timing.offset
        else:
            raise InputError(
                f"{path}: the times of its rows are unknown. Give the video's duration in "
                "--annotations, or give --feature_stride and --feature_fps."
            )
        self.timing = Timing(*timing.in_video(self.duration, self.steps))

    def blocks(self) -> Iterator[np.ndarray]:
        return blocks_by_reading(self)

    def read(self, start: int, stop: int) -> np.ndarray:
        # Mapped anew each time: thousands of open maps would use up the file handles.
        return np.array(np.memmap(self.path, *self._layout)[start:stop], np.float32)
