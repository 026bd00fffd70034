"""The features that a training run learns from: extracted from videos, or given."""

import dataclasses
from collections.abc import Mapping

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.backbones.catalog import Backbone, find_backbone
from dtpn_tf.detection.paper.settings import PaperSettings
from dtpn_tf.detection.presets import Settings
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.features.rows import Features, Timing
from dtpn_tf.features.spec import FeatureSpec
from dtpn_tf.features.store import check_features, extract_missing, open_features, spec_of
from dtpn_tf.jobs.extraction import choose_sampling
from dtpn_tf.jobs.inputs import find_videos, refuse_unreadable
from dtpn_tf.storage.files import PathLike
from dtpn_tf.video.resizing import Crop
from dtpn_tf.video.sampling import Sampling, SteadySampling


@dataclasses.dataclass(frozen=True)
class TrainingData:
    """Features by video id, and how they were made, where that is known."""

    features: Mapping[str, Features]
    spec: FeatureSpec | None
    backbone: Backbone | None
    timing: Timing


def from_videos(
    folder: PathLike,
    needed: Annotations,
    training: Annotations,
    settings: Settings,
    backbone_name: PathLike,
    crop: Crop | None,
) -> TrainingData:
    """Extracts the `needed` videos into the cache, sampled to suit the `training` labels."""
    files = find_videos(folder, needed.videos)
    refuse_unreadable(files, crop)
    backbone = find_backbone(backbone_name)
    extractor = Extractor(backbone, choose_sampling(settings, backbone, training, files), crop)
    timing = Timing.of_sampling(extractor.spec.sampling)
    failures: dict[str, str] = {}
    records = extract_missing(extractor, files, failures)
    if failures:
        raise InputError(f"Training cannot go on without {some_of(failures)}.")
    return TrainingData(records, extractor.spec, backbone, timing)


def from_features(
    folder: PathLike,
    needed: Annotations,
    timing: Timing,
    settings: Settings,
    backbone_name: PathLike | None,
    crop: Crop | None,
) -> TrainingData:
    """Opens stored features. They must agree with each other, and with all that was asked for."""
    durations = {video_id: video.duration for video_id, video in needed.videos.items()}
    features = open_features(folder, durations, timing)
    first = next(iter(features.values()))
    made = spec_of(first)
    if made is None:
        if backbone_name or crop or getattr(settings, "rate", None):
            raise InputError("--backbone, --crop and --rate do not apply to .npy features.")
        check_features(features.values(), None, first.channels)
        return TrainingData(features, None, None, timing)

    if timing != Timing():
        raise InputError(f"{folder}: holds records, which need no --feature_stride.")
    backbone = find_backbone(backbone_name or made.backbone)
    if backbone_name is None and backbone.digest != made.weights_digest:
        raise InputError(
            f"{folder}: was made with {made.backbone} weights of your own. "
            "Give their folder as --backbone, so that the model can hold them."
        )
    spec = FeatureSpec.of(backbone, _wanted(settings, made, folder), crop or made.crop)
    check_features(features.values(), spec, first.channels)
    return TrainingData(features, spec, backbone, first.timing)


def _wanted(settings: Settings, made: FeatureSpec, folder: PathLike) -> Sampling:
    if isinstance(settings, PaperSettings):
        return settings.sampling
    if not isinstance(made.sampling, SteadySampling):
        raise InputError(f"{folder}: holds the paper's pyramids, which need --preset paper.")
    return dataclasses.replace(made.sampling, rate=settings.rate or made.sampling.rate)
