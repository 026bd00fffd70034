"""Putting weights with PyTorch's names and axis order into Keras layers."""

import keras
import numpy as np

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.dinov2 import resize_positions
from dtpn_tf.errors import InputError
from dtpn_tf.storage.arrays import read_arrays

TORCH_NAMES = {
    "kernel": "weight",
    "gamma": "weight",
    "beta": "bias",
    "moving_mean": "running_mean",
    "moving_variance": "running_var",
}


def load_weights(network: keras.Model, backbone: Backbone) -> None:
    """Sets every weight of `network`. None may be missing, so none stays random."""
    arrays = read_arrays(backbone.weights)
    for layer in network.layers:
        for weight in layer.weights:
            key = f"{layer.name}.{TORCH_NAMES.get(weight.name, weight.name)}"
            array = _rearrange(arrays[key], layer, weight) if key in arrays else None
            if array is None or array.shape != tuple(weight.shape):
                raise InputError(
                    f"{backbone.weights}: has no '{key}' that fits {backbone.architecture}."
                )
            weight.assign(array)


def _rearrange(array: np.ndarray, layer: keras.Layer, weight: keras.Variable) -> np.ndarray:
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
