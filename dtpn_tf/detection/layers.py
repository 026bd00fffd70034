"""Layers that both detectors use."""

import numpy as np
from keras import KerasTensor, layers, ops


class Standardise(layers.Layer):
    """Gives each channel zero mean and unit spread, by the training set's statistics."""

    def __init__(self, name: str = "standardise") -> None:
        # Raw features may be too large for float16.
        super().__init__(name=name, dtype="float32")

    def build(self, shape: tuple[int, ...]) -> None:
        self.mean = self.add_weight(shape[-1:], "zeros", trainable=False, name="mean")
        self.scale = self.add_weight(shape[-1:], "ones", trainable=False, name="scale")

    def adapt(self, mean: np.ndarray, deviation: np.ndarray) -> None:
        self.mean.assign(mean)
        self.scale.assign(1 / deviation)

    def call(self, features: KerasTensor) -> KerasTensor:
        return (features - self.mean) * self.scale


def stretch(level: KerasTensor, factor: int) -> KerasTensor:
    """Repeats each cell of (batch, cells, channels), to line up with a finer level."""
    return level if factor == 1 else ops.repeat(level, factor, axis=1)


def later(x: KerasTensor, distance: int) -> KerasTensor:
    """For each cell, the one `distance` after it, or zeros."""
    return ops.pad(x, ((0, 0), (0, distance), (0, 0)))[:, distance:]
