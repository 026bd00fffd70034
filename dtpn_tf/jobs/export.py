"""A model as a SavedModel."""

import tensorflow as tf

from dtpn_tf.backbones.networks import build_networks
from dtpn_tf.detection.folder import Model
from dtpn_tf.serving.frames import features_of_frames
from dtpn_tf.serving.saved_model import Signature, write_saved_model
from dtpn_tf.storage.files import PathLike


def export_model(model: Model, folder: PathLike) -> None:
    networks = build_networks(model.backbone)

    def from_features(features: tf.Tensor, duration: tf.Tensor) -> dict[str, tf.Tensor]:
        events = model.detector.events_in(features, duration)
        labels = tf.gather(tf.constant(model.classes), events.labels)
        return {"segments": events.spans, "labels": labels, "scores": events.scores}

    def from_frames(
        frames: tf.Tensor, snippets: tf.Tensor, duration: tf.Tensor
    ) -> dict[str, tf.Tensor]:
        return from_features(features_of_frames(networks, frames, snippets), duration)

    duration = tf.TensorSpec((), name="duration")
    frames = tf.TensorSpec(networks[0].input.shape, tf.uint8, "frames")
    snippets = tf.TensorSpec(networks[1].input.shape[:2], tf.int32, "snippets")
    signatures = {
        "from_features": Signature(from_features, [model.detector.features_spec, duration]),
        "from_frames": Signature(from_frames, [frames, snippets, duration]),
    }
    write_saved_model(folder, [model.detector.network, *networks], signatures)
