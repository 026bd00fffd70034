"""Which frames make up each snippet. A snippet becomes one row of features."""

import dataclasses
from typing import Any, ClassVar

import numpy as np

from dtpn_tf.errors import InputError, check_choices, check_positive, some_of

PAPER_SCALES = (16, 32, 64, 128, 256)
SNIPPET_FRAMES = 8
GRID_RATE = 30
HIGHEST_RATE = 1000
MOST_STEPS = 10_000_000
# Frames further apart than this many seconds no longer show how something moved.
WIDEST_GAP = 0.2


@dataclasses.dataclass(frozen=True)
class PyramidSampling:
    """The paper's dynamic sampling: at each scale, that many equal segments of the video."""

    scales: tuple[int, ...] = PAPER_SCALES
    frames: ClassVar[int] = SNIPPET_FRAMES
    tiled: ClassVar[bool] = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "scales", check_choices("scales", self.scales, PAPER_SCALES))

    def __str__(self) -> str:
        return f"scales {some_of(self.scales)}"

    def snippet_times(self, duration: float) -> np.ndarray:
        """Returns (sum of scales, 8) seconds: the coarsest scale first, each in order of time."""
        grid_frames = max(round(duration * GRID_RATE), 1)
        counts = [scale * SNIPPET_FRAMES for scale in self.scales]
        indices = np.concatenate([np.arange(count) * grid_frames // count for count in counts])
        return indices.reshape(-1, SNIPPET_FRAMES) / GRID_RATE

    def rows_in(self, duration: float) -> int:
        return sum(self.scales)

    def rows_of(self, scale: int) -> slice:
        first = sum(self.scales[: self.scales.index(scale)])
        return slice(first, first + scale)

    def covers(self, other: "Sampling") -> bool:
        """Whether features sampled this way hold all that `other` would give."""
        return isinstance(other, PyramidSampling) and set(other.scales) <= set(self.scales)


@dataclasses.dataclass(frozen=True)
class SteadySampling:
    """`rate` steps a second, however long the video. Each step's snippet lies in its middle.

    A snippet's frames are `gap` seconds apart or, with none, spread over the step. Snippets that
    are `tiled` lie end to end, and each of their frames is a step, and gives a row.
    """

    rate: float
    frames: int = 2
    gap: float | None = None
    tiled: bool = False

    def __post_init__(self) -> None:
        check_positive(self, "rate")
        if self.rate > HIGHEST_RATE:
            raise InputError(f"--rate must be at most {HIGHEST_RATE}, not {self.rate}.")

    def __str__(self) -> str:
        return f"{self.rate:g} steps a second"

    def rows_in(self, duration: float) -> int:
        if duration * self.rate > MOST_STEPS:
            raise InputError(
                f"{duration:.0f} s at {self} is more than the limit of {MOST_STEPS:,} steps."
            )
        return max(round(duration * self.rate), 1)

    def snippet_times(self, duration: float) -> np.ndarray:
        """Returns (snippets, frames) seconds. At usual rates, neighbours share a frame."""
        steps = self.frames if self.tiled else 1
        centres = (np.arange(0, self.rows_in(duration), steps) + steps / 2) / self.rate
        return centres[:, None] + self.offsets

    @property
    def offsets(self) -> np.ndarray:
        """The seconds from a snippet's middle to each of its frames."""
        gaps = self.frames - 1
        span = self.gap * gaps if self.gap else min(1 / self.rate, WIDEST_GAP * gaps)
        return np.linspace(-0.5, 0.5, self.frames) * span

    def covers(self, other: "Sampling") -> bool:
        return other == self


Sampling = PyramidSampling | SteadySampling


def sampling_from_json(content: dict[str, Any]) -> Sampling:
    return PyramidSampling(**content) if "scales" in content else SteadySampling(**content)
