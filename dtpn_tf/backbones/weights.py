"""Between Keras layers and weights with PyTorch's names and axis order."""

import dataclasses
from collections.abc import Iterator
from pathlib import Path

import keras
import numpy as np

from dtpn_tf.backbones.catalog import WEIGHTS_NAME, Backbone
from dtpn_tf.backbones.dinov2 import resize_positions
from dtpn_tf.errors import InputError
from dtpn_tf.storage.arrays import open_arrays, read_arrays, write_arrays

TORCH_NAMES = {
    "kernel": "weight",
    "gamma": "weight",
    "beta": "bias",
    "moving_mean": "running_mean",
    "moving_variance": "running_var",
    "embeddings": "weight",
    "table": "",
}
DETR_PREFIX = "model.backbone.conv_encoder.model."


# Fine-tuning adds layers with this prefix, which pretrained weights do not have.
HEAD = "head."


def load_weights(network: keras.Model, backbone: Backbone, new_head: bool = False) -> None:
    """Sets every weight of `network`, but a new head's. None may be missing and stay random."""
    with open_arrays(backbone.weights) as arrays:
        # DETR keeps a ResNet's usual names under a prefix.
        keys = {key.removeprefix(DETR_PREFIX): key for key in arrays.keys()}  # noqa: SIM118
        for key, layer, weight in _named_weights(network):
            if new_head and key.startswith(HEAD):
                continue
            array = _rearrange(arrays.get_tensor(keys[key]), layer, weight) if key in keys else None
            if array is None or array.shape != tuple(weight.shape):
                raise InputError(
                    f"{backbone.weights}: has no '{key}' that fits {backbone.architecture}."
                )
            weight.assign(array)


def save_tuned(network: keras.Model, backbone: Backbone, folder: Path) -> Backbone:
    """Writes a backbone folder with the weights of `network` in place of those it started from."""
    arrays = {k: v for k, v in read_arrays(backbone.weights).items() if not k.startswith(HEAD)}
    for key, layer, weight in _named_weights(network):
        array = np.asarray(weight.numpy())
        if weight.name == "kernel":
            depthwise = isinstance(layer, keras.layers.DepthwiseConv2D)
            axes = (1, 0) if array.ndim == 2 else (2, 3, 0, 1) if depthwise else (3, 2, 0, 1)
            array = array.transpose(axes)
        arrays[key] = array
    tuned = dataclasses.replace(backbone, weights=folder / WEIGHTS_NAME)
    write_arrays(tuned.weights, arrays)
    tuned.write_manifest(folder)
    return tuned


def _named_weights(network: keras.Model) -> Iterator[tuple[str, keras.Layer, keras.Variable]]:
    for layer in network.layers:
        for weight in layer.weights:
            suffix = TORCH_NAMES.get(weight.name, weight.name)
            yield f"{layer.name}.{suffix}" if suffix else layer.name, layer, weight


def _rearrange(array: np.ndarray, layer: keras.Layer, weight: keras.Variable) -> np.ndarray:
    if weight.name == "table":
        return array.reshape(1, -1, array.shape[-1])
    if weight.name == "position_embeddings":
        return resize_positions(array, weight.shape[1])
    if weight.name != "kernel":
        return array
    if array.ndim == 2:
        return array.T
    if isinstance(layer, keras.layers.DepthwiseConv2D):
        return array.transpose(2, 3, 0, 1)
    if array.ndim == 5:
        # (out, in, time, height, width): a Res3D kernel spans either time or space.
        array = array[:, :, 0] if array.shape[2] == 1 else array[..., 0]
    elif layer.kernel_size == (3, 1) and array.shape[2:] == (1, 1):
        # Inflation. With the 2D kernel in the middle and zeros around it, the 3D network starts
        # as the very function that was trained, at a snippet's padded ends too.
        array = np.pad(array, ((0, 0), (0, 0), (1, 1), (0, 0)))
    return array.transpose(2, 3, 1, 0)
