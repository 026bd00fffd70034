"""A backbone as two networks, so that a frame which snippets share is worked on once."""

import functools
from typing import NamedTuple

import keras
import numpy as np
from keras import KerasTensor, ops

from dtpn_tf.backbones import xclip
from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.dinov2 import dinov2
from dtpn_tf.backbones.layers import Block, frame_input, normalise, spatial_mean
from dtpn_tf.backbones.mobilenet import mobilenet
from dtpn_tf.backbones.motion import motion_network
from dtpn_tf.backbones.resnet import resnet18, resnet50
from dtpn_tf.backbones.streams import WINDOW_FRAMES, early_network, last_stage
from dtpn_tf.backbones.weights import load_weights
from dtpn_tf.video.sampling import Sampling, SteadySampling

IMAGE_ENCODERS: dict[str, Block] = {
    "mobilenet": mobilenet,
    "resnet18": resnet18,
    "resnet50": resnet50,
    "dinov2": dinov2,
}


class Networks(NamedTuple):
    """A backbone's two parts.

    Attributes:
        frame: maps uint8 (batch, size, size, 3) to a code for each frame. Without this network,
            a frame is its own code.
        snippet: maps (batch, frames, *code) to (batch, channels) or, for tiled snippets, to
            (batch, frames, channels).
    """

    frame: keras.Model | None
    snippet: keras.Model


def build_networks(backbone: Backbone, sampling: Sampling) -> Networks:
    """Returns the networks with their weights."""
    if backbone.architecture == "xclip":
        return Networks(None, xclip.feature_network(backbone, sampling.tiled))
    if backbone.sees_time:
        frame, across_frames = early_network(backbone), functools.partial(_in_3d, backbone)
    elif isinstance(sampling, SteadySampling):
        return Networks(None, motion_network(backbone, IMAGE_ENCODERS[backbone.architecture]))
    else:
        frames = frame_input(backbone)
        maps = IMAGE_ENCODERS[backbone.architecture](normalise(frames, backbone))
        frame = keras.Model(frames, spatial_mean(maps))
        across_frames = functools.partial(ops.mean, axis=1)

    codes = keras.Input((sampling.frames, *frame.output.shape[1:]))
    networks = Networks(frame, keras.Model(codes, across_frames(codes)))
    for network in networks:
        load_weights(network, backbone)
    return networks


def _in_3d(backbone: Backbone, codes: KerasTensor) -> KerasTensor:
    if backbone.architecture == "res3d":
        return spatial_mean(last_stage(backbone, codes))
    if codes.shape[1] != WINDOW_FRAMES:
        # The paper's snippets have 8 frames.
        codes = ops.take(codes, np.arange(WINDOW_FRAMES) * codes.shape[1] // WINDOW_FRAMES, axis=1)
    return spatial_mean(last_stage(backbone, codes))
