"""What any video's features offer, wherever they are stored: rows, and their times."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from dtpn_tf.errors import InputError
from dtpn_tf.video.sampling import Sampling, SteadySampling


@dataclasses.dataclass(frozen=True)
class Timing:
    """Row i covers `step` seconds from `offset + i * step`.

    With no step, the rows and a `margin` of so many more on either side span the video.
    """

    step: float | None = None
    offset: float = 0.0
    margin: float = 0.0

    @classmethod
    def of_sampling(cls, sampling: Sampling) -> "Timing":
        return cls(1 / sampling.rate) if isinstance(sampling, SteadySampling) else cls()

    @classmethod
    def of_stride(cls, stride: float | None, window: float | None, fps: float | None) -> "Timing":
        """From another tool's terms: a row every `stride` frames, each of `window` frames."""
        given = [value for value in (stride, window, fps) if value is not None]
        if not given:
            return cls()
        if not (stride and all(0 < value < np.inf for value in given)):
            raise InputError(
                "--feature_window and --feature_fps need --feature_stride, and all must be above 0."
            )
        overhang = ((window or stride) - stride) / 2
        return cls(stride / fps, overhang / fps) if fps else cls(margin=overhang / stride)

    def in_video(self, duration: Any, rows: Any) -> tuple[Any, Any]:
        """The step and offset in one video. Numbers and tensors both work."""
        step = self.step or duration / (rows + 2 * self.margin)
        return step, self.offset + self.margin * step


class Features(Protocol):
    """One video's (steps, channels) features, read from disk as they are needed."""

    path: Path
    steps: int
    channels: int
    duration: float

    @property
    def timing(self) -> Timing: ...

    def blocks(self) -> Iterator[np.ndarray]:
        """Streams all rows as (rows, channels) arrays, and refuses damaged ones."""

    def read(self, start: int, stop: int) -> np.ndarray:
        """Returns (stop - start, channels)."""


def step_of(features: Features) -> float:
    return features.timing.in_video(features.duration, features.steps)[0]


def blocks_by_reading(features: Features, rows: int = 1024) -> Iterator[np.ndarray]:
    for start in range(0, features.steps, rows):
        yield checked(features.read(start, min(start + rows, features.steps)), features.path)


def verify(features: Features) -> None:
    """Refuses damaged features. `read` alone does not look for damage."""
    for _ in features.blocks():
        pass


def checked(rows: np.ndarray, path: Path) -> np.ndarray:
    if not np.isfinite(rows).all():
        raise InputError(f"{path}: holds features that are NaN or infinite.")
    return rows
