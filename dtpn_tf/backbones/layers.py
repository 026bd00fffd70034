"""Layers that the backbones share. Their names are the keys of their pretrained weights."""

from collections.abc import Callable

import keras
from keras import KerasTensor, layers, ops

from dtpn_tf.backbones.catalog import Backbone

Activation = Callable[[KerasTensor], KerasTensor]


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
