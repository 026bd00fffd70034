"""Layers that the backbones share. Their names are the keys of their pretrained weights."""

import dataclasses
import math
from collections.abc import Callable, Sequence

import keras
import numpy as np
from keras import KerasTensor, layers, ops

from dtpn_tf.backbones.catalog import Backbone

Block = Callable[[KerasTensor], KerasTensor]


@dataclasses.dataclass(frozen=True)
class Stages:
    """An image encoder in two parts, so that fine-tuning can leave the first as it is."""

    early: Block
    last: Sequence[Block]

    def __call__(self, images: KerasTensor) -> KerasTensor:
        x = self.early(images)
        for block in self.last:
            x = block(x)
        return x


def frame_input(backbone: Backbone, *leading: int) -> KerasTensor:
    return keras.Input((*leading, backbone.frame_size, backbone.frame_size, 3), dtype="uint8")


def normalise(frames: KerasTensor, backbone: Backbone) -> KerasTensor:
    """From RGB in 0..255 to what the weights were trained on."""
    scale = [1 / (255 * std) for std in backbone.std]
    offset = [-mean / std for mean, std in zip(backbone.mean, backbone.std, strict=True)]
    return layers.Rescaling(scale, offset)(frames)


def convolve(
    x: KerasTensor, name: str, filters: int | None, kernel: int = 1, stride: int = 1
) -> KerasTensor:
    """A convolution, depthwise where `filters` is None, padded equally on all sides."""
    padding = "same"
    if stride > 1 and kernel > 1:
        # With a stride, Keras's "same" pads one side more than PyTorch's weights expect.
        x, padding = layers.ZeroPadding2D(kernel // 2)(x), "valid"
    if filters is None:
        return layers.DepthwiseConv2D(kernel, stride, padding, use_bias=False, name=name)(x)
    return layers.Conv2D(filters, kernel, stride, padding, use_bias=False, name=name)(x)


def batch_norm(x: KerasTensor, name: str) -> KerasTensor:
    return layers.BatchNormalization(epsilon=1e-5, name=name)(x)


def spatial_mean(x: KerasTensor, keepdims: bool = False) -> KerasTensor:
    return ops.mean(x, axis=(1, 2), keepdims=keepdims)


def time_as_rows(x: KerasTensor, frames: int) -> KerasTensor:
    """From (batch * frames, ..., channels) to (batch, frames, positions, channels)."""
    return ops.reshape(x, (-1, frames, math.prod(x.shape[1:-1]), x.shape[-1]))


def layer_norm(x: KerasTensor, name: str, epsilon: float = 1e-5) -> KerasTensor:
    return layers.LayerNormalization(epsilon=epsilon, name=name)(x)


def attend(
    queries: KerasTensor,
    keys: KerasTensor,
    values: KerasTensor,
    heads: int,
    bias: np.ndarray | None = None,
) -> KerasTensor:
    """Attention over projected (batch, tokens, width). `bias` is added to the logits."""
    tokens, width = queries.shape[1:]

    def split(x: KerasTensor) -> KerasTensor:
        return ops.swapaxes(ops.reshape(x, (-1, x.shape[1], heads, width // heads)), 1, 2)

    logits = ops.matmul(split(queries) * (width // heads) ** -0.5, ops.swapaxes(split(keys), 2, 3))
    weights = ops.softmax(logits if bias is None else logits + bias)
    return ops.reshape(ops.swapaxes(ops.matmul(weights, split(values)), 1, 2), (-1, tokens, width))


def attention(
    queries: KerasTensor,
    keys: KerasTensor,
    values: KerasTensor,
    name: str,
    heads: int,
    bias: np.ndarray | None = None,
) -> KerasTensor:
    """Multi-head attention, with the names that transformers gives its projections."""
    width = queries.shape[-1]
    parts = zip("qkv", (queries, keys, values), strict=True)
    q, k, v = (layers.Dense(width, name=f"{name}.{part}_proj")(x) for part, x in parts)
    return layers.Dense(width, name=f"{name}.out_proj")(attend(q, k, v, heads, bias))


class Learned(layers.Layer):
    """A stored (1, tokens, width) tensor, repeated for each item of the input's batch."""

    def __init__(self, tokens: int, width: int, name: str) -> None:
        super().__init__(name=name)
        self.table = self.add_weight(shape=(1, tokens, width), name="table")

    def call(self, like: KerasTensor) -> KerasTensor:
        return ops.zeros_like(like[:, :1, :1]) + self.table
