"""DINOv2's small vision transformer (Oquab et al., 2023)."""

import math
from functools import partial

import cv2
import numpy as np
from keras import KerasTensor, layers, ops

from dtpn_tf.backbones.layers import Stages, attend, layer_norm

WIDTH, HEADS, DEPTH, PATCH = 384, 6, 12, 14


class Embeddings(layers.Layer):
    """Puts the class token before the patches, and adds positions."""

    def build(self, shape: tuple[int, ...]) -> None:
        self.cls_token = self.add_weight(shape=(1, 1, WIDTH), name="cls_token")
        self.positions = self.add_weight(shape=(1, shape[1] + 1, WIDTH), name="position_embeddings")

    def call(self, patches: KerasTensor) -> KerasTensor:
        token = ops.zeros_like(patches[:, :1]) + self.cls_token
        return ops.concatenate([token, patches], axis=1) + self.positions


class LayerScale(layers.Layer):
    """A learned factor for each channel."""

    def build(self, shape: tuple[int, ...]) -> None:
        self.factor = self.add_weight(shape=(WIDTH,), name="lambda1")

    def call(self, x: KerasTensor) -> KerasTensor:
        return x * self.factor


def dinov2(images: KerasTensor) -> KerasTensor:
    """Maps normalised (batch, height, width, 3) to its class token, as (batch, 1, 1, 384)."""
    x = Stages(_early, _LAST_LAYERS)(images)
    return ops.reshape(_layer_norm(x[:, :1], "layernorm"), (-1, 1, 1, WIDTH))


def resize_positions(positions: np.ndarray, tokens: int) -> np.ndarray:
    """Fits (1, 1 + patches, width) position embeddings to another image size."""
    old, new = math.isqrt(positions.shape[1] - 1), math.isqrt(tokens - 1)
    planes = positions[0, 1:].T.reshape(-1, old, old)
    resized = [cv2.resize(plane, (new, new), interpolation=cv2.INTER_CUBIC) for plane in planes]
    return np.concatenate([positions[:, :1], np.reshape(resized, (WIDTH, -1)).T[None]], axis=1)


def _early(images: KerasTensor) -> KerasTensor:
    x = layers.Conv2D(WIDTH, PATCH, PATCH, name="embeddings.patch_embeddings.projection")(images)
    x = Embeddings(name="embeddings")(ops.reshape(x, (-1, x.shape[1] * x.shape[2], WIDTH)))
    for number in range(DEPTH - len(_LAST_LAYERS)):
        x = _layer(x, number)
    return x


def _layer(x: KerasTensor, number: int) -> KerasTensor:
    name = f"encoder.layer.{number}"
    normed = _layer_norm(x, f"{name}.norm1")
    query, key, value = (
        layers.Dense(WIDTH, name=f"{name}.attention.attention.{part}")(normed)
        for part in ("query", "key", "value")
    )
    mixed = attend(query, key, value, HEADS)
    mixed = layers.Dense(WIDTH, name=f"{name}.attention.output.dense")(mixed)
    x = x + LayerScale(name=f"{name}.layer_scale1")(mixed)
    hidden = layers.Dense(4 * WIDTH, name=f"{name}.mlp.fc1")(_layer_norm(x, f"{name}.norm2"))
    hidden = layers.Dense(WIDTH, name=f"{name}.mlp.fc2")(ops.gelu(hidden, approximate=False))
    return x + LayerScale(name=f"{name}.layer_scale2")(hidden)


def _as_map(x: KerasTensor) -> KerasTensor:
    """The patches as a grid, each with the class token beside it."""
    x, side = _layer_norm(x, "layernorm"), math.isqrt(x.shape[1])
    joined = ops.concatenate([x[:, 1:], ops.zeros_like(x[:, 1:]) + x[:, :1]], axis=-1)
    return ops.reshape(joined, (-1, side, side, 2 * WIDTH))


_layer_norm = partial(layer_norm, epsilon=1e-6)
_LAST_LAYERS = [partial(_layer, number=number) for number in (DEPTH - 2, DEPTH - 1)]
dinov2_map = Stages(_early, [*_LAST_LAYERS, _as_map])
