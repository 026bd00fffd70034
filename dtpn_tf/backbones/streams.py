"""An encoder as a classifier of windows of one or more frames, for fine-tuning."""

import keras
import numpy as np
from keras import KerasTensor, layers, ops

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.dinov2 import dinov2_map
from dtpn_tf.backbones.layers import Stages, frame_input, normalise, spatial_mean, time_as_rows
from dtpn_tf.backbones.mobilenet import mobilenet
from dtpn_tf.backbones.resnet import res3d_across_frames, res3d_per_frame, resnet18, resnet50
from dtpn_tf.backbones.weights import HEAD

STAGES = {
    "mobilenet": mobilenet,
    "resnet18": resnet18,
    "resnet50": resnet50,
    "dinov2": dinov2_map,
    "res3d": Stages(res3d_per_frame, []),
}
# Three halvings bring this many frames down to one.
WINDOW_FRAMES = 15
# AlexNet's last map is as wide, which keeps the outer product of two at 65,536 values.
MAP_WIDTH = 256
DENSE_WIDTH = 512
DROPOUT = 0.3


def early_network(backbone: Backbone) -> keras.Model:
    """Maps uint8 (batch, size, size, 3) to a code for each frame."""
    frames = frame_input(backbone)
    return keras.Model(frames, STAGES[backbone.architecture].early(normalise(frames, backbone)))


def late_network(backbone: Backbone, code_shape: tuple[int, ...], classes: int) -> keras.Model:
    """Maps a window's codes, (batch, frames, *code), to the outputs of `_outputs`."""
    codes = keras.Input((backbone.frames or 1, *code_shape))
    return keras.Model(codes, _outputs(last_stage(backbone, codes), classes))


def window_network(backbone: Backbone, classes: int | None = None) -> keras.Model:
    """Maps uint8 (batch, frames, size, size, 3) to its codes or, with `classes`, through both."""
    windows = frame_input(backbone, backbone.frames or 1)
    frames = normalise(ops.reshape(windows, (-1, *windows.shape[2:])), backbone)
    code = STAGES[backbone.architecture].early(frames)
    codes = ops.reshape(code, (-1, windows.shape[1], *code.shape[1:]))
    return keras.Model(
        windows, _outputs(last_stage(backbone, codes), classes) if classes else codes
    )


def last_stage(backbone: Backbone, codes: KerasTensor) -> KerasTensor:
    """Maps (batch, frames, *code) to one (batch, height, width, channels) map a window.

    An image encoder becomes a 3D network as C3D is built: time halves as the blocks go by.
    """
    if backbone.architecture == "res3d":
        return res3d_across_frames(codes)
    frames = codes.shape[1]
    x = ops.reshape(codes, (-1, *codes.shape[2:]))
    for block in STAGES[backbone.architecture].last:
        if frames > 1:
            x, frames = _halve_time(x, frames), frames // 2
        x = block(x)
    return x if frames == 1 else _halve_time(x, frames)


def head_features(maps: KerasTensor) -> dict[str, KerasTensor]:
    narrow = layers.Conv2D(MAP_WIDTH, 1, activation="relu", name=f"{HEAD}maps")(maps)
    dense = layers.Dense(DENSE_WIDTH, activation="relu", name=f"{HEAD}dense")
    return {"maps": narrow, "dense": dense(layers.Dropout(DROPOUT)(spatial_mean(narrow)))}


def _outputs(maps: KerasTensor, classes: int) -> dict[str, KerasTensor]:
    """`maps` (batch, height, width, 256), `dense` (batch, 512) and `logits` (batch, classes)."""
    features = head_features(maps)
    last = layers.Dense(classes, name=f"{HEAD}classes", dtype="float32")
    return {**features, "logits": last(layers.Dropout(DROPOUT)(features["dense"]))}


def _halve_time(x: KerasTensor, frames: int) -> KerasTensor:
    """A convolution across three frames at every second one.

    It starts by passing on the middle frame, which the pretrained blocks expect, and a random share
    of each channel's change. Without that, it would be slow to find that there is any motion.
    """
    channels = x.shape[-1]
    change = np.random.default_rng(frames).standard_normal(channels)
    kernel = np.stack([np.diag(-change), np.eye(channels), np.diag(change)])[:, None]
    across = layers.Conv2D(
        channels,
        (3, 1),
        (2, 1),
        kernel_initializer=lambda shape, dtype: ops.cast(kernel, dtype),
        name=f"{HEAD}time.{frames}",
    )
    return ops.reshape(across(time_as_rows(x, frames)), (-1, *x.shape[1:]))
