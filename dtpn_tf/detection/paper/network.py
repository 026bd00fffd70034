"""The two-branch network with local and global context (the paper's Figures 2 and 3)."""

import keras
import numpy as np
from keras import KerasTensor, layers, ops

from dtpn_tf.detection.layers import Standardise, later, stretch
from dtpn_tf.detection.paper.anchors import LEVEL_CELLS
from dtpn_tf.detection.paper.settings import PaperSettings

CONV_WIDTH = 320


class Reduction(layers.Conv1D):
    """A convolution with ReLU whose kernel is one longer than its stride, as in the paper.

    As matrix products, it trains several times faster on a CPU than by the convolution kernels.
    """

    def __init__(self, width: int, stride: int, name: str) -> None:
        super().__init__(width, stride + 1, stride, "same", name=name)

    def call(self, x: KerasTensor) -> KerasTensor:
        [stride], channels = self.strides, x.shape[-1]
        own = ops.reshape(x, (-1, x.shape[1] // stride, stride * channels))
        patches = ops.concatenate([own, later(own[..., :channels], 1)], axis=-1)
        kernel = ops.reshape(self.kernel, (-1, self.filters))
        return ops.relu(ops.matmul(patches, kernel) + self.bias)


class Head(layers.Conv1D):
    """A convolution of width 1, likewise."""

    def call(self, x: KerasTensor) -> KerasTensor:
        return ops.matmul(x, ops.squeeze(self.kernel, 0)) + self.bias


def build_network(settings: PaperSettings, channels: int, classes: int) -> keras.Model:
    """Maps a pyramid, (batch, sum of scales, channels), to float32 outputs for each anchor.

    They are `presence` (batch, 31), `classes` (batch, 31, classes) and `offsets` (batch, 31, 2).
    """
    pyramid = keras.Input((sum(settings.scales), channels))
    standardised = Standardise()(pyramid)
    inputs = [standardised[:, settings.sampling.rows_of(scale)] for scale in settings.scales]

    branches = {"conv": _convolution_branch, "pool": _pooling_branch}
    hierarchies = [branches[name](inputs) for name in settings.branches]
    levels = [_join(maps, f"level_{i}") for i, maps in enumerate(zip(*hierarchies, strict=True))]

    enriched = [
        _join([level, *_contexts_of(levels, i, settings.contexts)], f"with_context_{i}")
        for i, level in enumerate(levels)
    ]
    head = Head(3 + classes, 1, kernel_initializer="zeros", name="head")
    outputs = ops.cast(head(ops.concatenate(enriched, axis=1)), "float32")
    named = {"presence": outputs[..., 0], "offsets": outputs[..., 1:3], "classes": outputs[..., 3:]}
    return keras.Model(pyramid, named)


def _convolution_branch(inputs: list[KerasTensor]) -> list[KerasTensor]:
    # 64 filters for each of five scales; fewer scales share the same total.
    widths = [len(part) for part in np.array_split(range(CONV_WIDTH), len(inputs))]
    reduced = []
    for features, width in zip(inputs, widths, strict=True):
        scale = features.shape[1]
        reduced.append(Reduction(width, scale // LEVEL_CELLS[0], f"conv_scale_{scale}")(features))
    levels = [_join(reduced, "conv_level_0")]
    for i in range(1, len(LEVEL_CELLS)):
        levels.append(Reduction(CONV_WIDTH, 2, f"conv_level_{i}")(levels[-1]))
    return levels


def _pooling_branch(inputs: list[KerasTensor]) -> list[KerasTensor]:
    reduced = [
        layers.MaxPooling1D(x.shape[1] // LEVEL_CELLS[0], name=f"pool_scale_{x.shape[1]}")(x)
        for x in inputs
    ]
    levels = [_join(reduced, "pool_level_0")]
    for i in range(1, len(LEVEL_CELLS)):
        levels.append(layers.MaxPooling1D(2, name=f"pool_level_{i}")(levels[-1]))
    return levels


def _contexts_of(
    levels: list[KerasTensor], index: int, contexts: tuple[str, ...]
) -> list[KerasTensor]:
    """A level's local context (the next level up) and global one (the top), cell by cell."""
    top = len(levels) - 1
    sources = {"local": min(index + 1, top), "global": top}
    return [stretch(levels[sources[name]], 2 ** (sources[name] - index)) for name in contexts]


def _join(maps: list[KerasTensor] | tuple[KerasTensor, ...], name: str) -> KerasTensor:
    return layers.Concatenate(name=name)(list(maps))
