"""DINOv2's small vision transformer (Oquab et al., 2023)."""

import math

import cv2
import numpy as np
from keras import KerasTensor, layers, ops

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
    x = layers.Conv2D(WIDTH, PATCH, PATCH, name="embeddings.patch_embeddings.projection")(images)
    x = Embeddings(name="embeddings")(ops.reshape(x, (-1, x.shape[1] * x.shape[2], WIDTH)))
    for number in range(DEPTH):
        name = f"encoder.layer.{number}"
        attended = _attention(_layer_norm(x, f"{name}.norm1"), f"{name}.attention")
        x = x + LayerScale(name=f"{name}.layer_scale1")(attended)
        hidden = layers.Dense(4 * WIDTH, name=f"{name}.mlp.fc1")(_layer_norm(x, f"{name}.norm2"))
        hidden = layers.Dense(WIDTH, name=f"{name}.mlp.fc2")(ops.gelu(hidden, approximate=False))
        x = x + LayerScale(name=f"{name}.layer_scale2")(hidden)
    return ops.reshape(_layer_norm(x[:, :1], "layernorm"), (-1, 1, 1, WIDTH))


def resize_positions(positions: np.ndarray, tokens: int) -> np.ndarray:
    """Fits (1, 1 + patches, width) position embeddings to another image size."""
    old, new = math.isqrt(positions.shape[1] - 1), math.isqrt(tokens - 1)
    planes = positions[0, 1:].T.reshape(-1, old, old)
    resized = [cv2.resize(plane, (new, new), interpolation=cv2.INTER_CUBIC) for plane in planes]
    return np.concatenate([positions[:, :1], np.reshape(resized, (WIDTH, -1)).T[None]], axis=1)


def _layer_norm(x: KerasTensor, name: str) -> KerasTensor:
    return layers.LayerNormalization(epsilon=1e-6, name=name)(x)


def _attention(x: KerasTensor, name: str) -> KerasTensor:
    tokens, head_width = x.shape[1], WIDTH // HEADS

    def heads(part: str) -> KerasTensor:
        projected = layers.Dense(WIDTH, name=f"{name}.attention.{part}")(x)
        return ops.transpose(ops.reshape(projected, (-1, tokens, HEADS, head_width)), (0, 2, 1, 3))

    logits = ops.matmul(heads("query") * head_width**-0.5, ops.swapaxes(heads("key"), 2, 3))
    mixed = ops.swapaxes(ops.matmul(ops.softmax(logits), heads("value")), 1, 2)
    return layers.Dense(WIDTH, name=f"{name}.output.dense")(ops.reshape(mixed, (-1, tokens, WIDTH)))
