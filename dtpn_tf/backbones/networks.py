"""A backbone as two networks, so that a frame which snippets share is worked on once.

The frame network maps uint8 (batch, size, size, 3) to a code for each frame. The snippet network
maps (batch, frames, *code) to (batch, channels).
"""

import keras
from keras import ops

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.dinov2 import dinov2
from dtpn_tf.backbones.layers import frame_input, normalise, spatial_mean
from dtpn_tf.backbones.mobilenet import mobilenet
from dtpn_tf.backbones.resnet import res3d_across_frames, res3d_per_frame, resnet18, resnet50
from dtpn_tf.backbones.weights import load_weights
from dtpn_tf.video.sampling import SNIPPET_FRAMES

IMAGE_ENCODERS = {
    "mobilenet": mobilenet,
    "resnet18": resnet18,
    "resnet50": resnet50,
    "dinov2": dinov2,
}


def build_networks(backbone: Backbone) -> tuple[keras.Model, keras.Model]:
    """Returns the frame network and the snippet network, with their weights."""
    frames = frame_input(backbone)
    images = normalise(frames, backbone)
    is_3d = backbone.architecture == "res3d"
    if is_3d:
        code = res3d_per_frame(images)
    else:
        code = spatial_mean(IMAGE_ENCODERS[backbone.architecture](images))
    codes = keras.Input((SNIPPET_FRAMES, *code.shape[1:]))
    features = res3d_across_frames(codes) if is_3d else ops.mean(codes, axis=1)

    networks = keras.Model(frames, code), keras.Model(codes, features)
    for network in networks:
        load_weights(network, backbone)
    return networks
