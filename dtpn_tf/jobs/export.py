"""A model as a SavedModel."""

from pathlib import Path

import tensorflow as tf

from dtpn_tf.backbones.networks import build_networks
from dtpn_tf.detection.folder import Model
from dtpn_tf.serving.frames import features_of_frames
from dtpn_tf.serving.saved_model import Signature, write_saved_model
from dtpn_tf.storage.files import PathLike
from dtpn_tf.video.sampling import SteadySampling


def export_model(model: Model, folder: PathLike) -> Path:
    duration = tf.TensorSpec((), name="duration")

    # Traced once, for all the signatures.
    @tf.function(input_signature=[model.detector.features_spec, duration], autograph=False)
    def from_features(features: tf.Tensor, duration: tf.Tensor) -> dict[str, tf.Tensor]:
        events = model.detector.events_in(features, duration, model.timing)
        thresholds = tf.constant([model.thresholds[label] for label in model.classes])
        return {
            "segments": events.spans,
            "labels": tf.gather(tf.constant(model.classes), events.labels),
            "scores": events.scores,
            "confident": events.scores >= tf.gather(thresholds, events.labels),
        }

    def from_batch(
        features: tf.Tensor, lengths: tf.Tensor, durations: tf.Tensor
    ) -> dict[str, tf.Tensor]:
        ragged = tf.map_fn(
            lambda video: from_features(video[0][: video[1]], video[2]),
            (features, lengths, durations),
            fn_output_signature={
                "segments": tf.RaggedTensorSpec([None, 2], tf.float32, 0),
                "labels": tf.RaggedTensorSpec([None], tf.string, 0),
                "scores": tf.RaggedTensorSpec([None], tf.float32, 0),
                "confident": tf.RaggedTensorSpec([None], tf.bool, 0),
            },
            parallel_iterations=1,
        )
        counts = tf.cast(ragged["scores"].row_lengths(), tf.int32)
        return {**{name: part.to_tensor() for name, part in ragged.items()}, "counts": counts}

    batch = [
        tf.TensorSpec((None, *model.detector.features_spec.shape), name="features"),
        tf.TensorSpec((None,), tf.int32, "lengths"),
        tf.TensorSpec((None,), name="durations"),
    ]
    signatures = {
        "from_batch": Signature(from_batch, batch),
        "from_features": Signature(
            lambda features, duration: from_features(features, duration),
            [model.detector.features_spec, duration],
        ),
    }
    networks = [model.detector.network]
    if model.backbone and model.features:
        size, sampling = model.backbone.frame_size, model.features.sampling
        backbone = build_networks(model.backbone, sampling)

        def from_frames(
            frames: tf.Tensor, snippets: tf.Tensor, duration: tf.Tensor
        ) -> dict[str, tf.Tensor]:
            rows = features_of_frames(backbone, frames, snippets)
            if isinstance(sampling, SteadySampling) and sampling.tiled:
                # The last snippet reaches past the video's end.
                rows = rows[: tf.maximum(tf.cast(tf.round(duration * sampling.rate), tf.int32), 1)]
            return from_features(rows, duration)

        frames = tf.TensorSpec((None, size, size, 3), tf.uint8, "frames")
        snippets = tf.TensorSpec((None, sampling.frames), tf.int32, "snippets")
        signatures["from_frames"] = Signature(from_frames, [frames, snippets, duration])
        networks += [network for network in backbone if network]
    return write_saved_model(folder, networks, signatures)
