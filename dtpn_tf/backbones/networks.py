"""A backbone as two networks, so that a frame which snippets share is worked on once."""

from typing import NamedTuple

import keras
from keras import ops

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.dinov2 import dinov2
from dtpn_tf.backbones.layers import frame_input, normalise, spatial_mean
from dtpn_tf.backbones.mobilenet import mobilenet
from dtpn_tf.backbones.motion import Encoder, motion_network
from dtpn_tf.backbones.resnet import res3d_across_frames, res3d_per_frame, resnet18, resnet50
from dtpn_tf.backbones.weights import load_weights
from dtpn_tf.video.sampling import Sampling, SteadySampling

IMAGE_ENCODERS = {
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
        snippet: maps (batch, frames, *code) to (batch, channels).
    """

    frame: keras.Model | None
    snippet: keras.Model


def build_networks(backbone: Backbone, sampling: Sampling) -> Networks:
    """Returns the networks with their weights."""
    per_frame: Encoder
    across_frames: Encoder
    if backbone.architecture == "res3d":
        per_frame, across_frames = res3d_per_frame, res3d_across_frames
    elif isinstance(sampling, SteadySampling):
        return Networks(None, motion_network(backbone, IMAGE_ENCODERS[backbone.architecture]))
    else:
        encode = IMAGE_ENCODERS[backbone.architecture]
        per_frame, across_frames = lambda x: spatial_mean(encode(x)), lambda x: ops.mean(x, axis=1)

    frames = frame_input(backbone)
    code = per_frame(normalise(frames, backbone))
    codes = keras.Input((sampling.frames, *code.shape[1:]))
    networks = Networks(keras.Model(frames, code), keras.Model(codes, across_frames(codes)))
    for network in networks:
        load_weights(network, backbone)
    return networks
