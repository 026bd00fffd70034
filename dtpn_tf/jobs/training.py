"""The job that trains a detector."""

import dataclasses
import hashlib
import logging
from pathlib import Path
from typing import Any

import keras

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.split import split_for_training
from dtpn_tf.backbones.catalog import Backbone, find_backbone
from dtpn_tf.detection.examples import Example
from dtpn_tf.detection.folder import MANIFEST_NAME, Model
from dtpn_tf.detection.presets import DEFAULT_BACKBONES, DEFAULT_PRESET, Settings, make_settings
from dtpn_tf.errors import InputError
from dtpn_tf.evaluation.scores import THUMOS_TIOU, score
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.features.records import FeatureRecord
from dtpn_tf.features.spec import FeatureSpec
from dtpn_tf.features.statistics import channel_statistics
from dtpn_tf.features.store import check_features, extract_missing, open_features
from dtpn_tf.jobs.detection import Detector
from dtpn_tf.jobs.inputs import as_annotations, find_videos, split_readable
from dtpn_tf.storage.files import PathLike, check_writable
from dtpn_tf.training.loop import CHECKPOINT_NAME, fit
from dtpn_tf.training.run import RUN_NAME, check_folder, claim_folder

log = logging.getLogger(__name__)


def train(
    annotations: PathLike | Annotations,
    model: PathLike,
    *,
    videos: PathLike | None = None,
    features: PathLike | None = None,
    preset: str = DEFAULT_PRESET,
    backbone: PathLike | None = None,
    seed: int = 0,
    train_subset: str | None = None,
    monitor_subset: str | None = None,
    **settings: Any,
) -> Detector:
    """Trains from `videos` or `features` into the folder `model`, or goes on with that run."""
    if (videos is None) == (features is None):
        raise InputError("Give one of --videos and --features.")
    folder, chosen = Path(model), make_settings(preset, settings)
    training, monitored = split_for_training(
        as_annotations(annotations), train_subset, monitor_subset, seed
    )
    run = {
        "preset": preset,
        "settings": dataclasses.asdict(chosen),
        "seed": seed,
        "labels": _digest(training.videos),
        "training videos": list(training.videos),
        "monitored videos": list(monitored.videos),
    }
    check_folder(folder, run)
    check_writable(folder / RUN_NAME)

    ids = [*training.videos, *monitored.videos]
    if videos is not None:
        found, records = _from_videos(videos, ids, backbone or DEFAULT_BACKBONES[preset], chosen)
    elif features is not None:
        found, records = _from_features(features, ids, backbone, chosen)
    spec = FeatureSpec.of(found, chosen.sampling)
    statistics = channel_statistics(records[video_id] for video_id in training.videos)
    claim_folder(folder, {**run, "features": _digest((spec, statistics[0].round(3).tolist()))})
    if (folder / MANIFEST_NAME).exists():
        log.info("%s is already trained.", folder)
        return Detector.load(folder)

    result = Model(preset, chosen, training.classes, len(statistics[0]), spec, found)
    detector = Detector(result)
    log.info(
        "Training on %d videos with %d classes; monitoring %d.",
        *(len(training.videos), len(result.classes), len(monitored.videos)),
    )

    def build() -> keras.Model:
        network = result.detector.build_network()
        network.get_layer("standardise").adapt(*statistics)
        return network

    def monitor(network: keras.Model) -> dict[str, float]:
        if not monitored.classes:
            return {}
        result.detector.network.set_weights(network.get_weights())
        results = {name: detector.detect_features(records[name]) for name in monitored.videos}
        return {
            "mAP@0.3:0.7": score(monitored, results, THUMOS_TIOU).average_map,
            "mAP@0.5:0.95": score(monitored, results).average_map,
        }

    examples = [
        Example.of(records[video_id], video.segments, result.classes)
        for video_id, video in training.videos.items()
    ]
    trained = fit(result.detector.task(examples, build, seed), folder, seed, monitor)
    result.detector.network.set_weights(trained.get_weights())
    result.save(folder)
    (folder / CHECKPOINT_NAME).unlink()
    return detector


def _from_videos(
    videos: PathLike, ids: list[str], backbone: PathLike, settings: Settings
) -> tuple[Backbone, dict[str, FeatureRecord]]:
    files, failures = split_readable(find_videos(videos, ids))
    if failures:
        raise InputError("\n".join(failures.values()))
    found = find_backbone(backbone)
    return found, extract_missing(Extractor(found, settings.sampling), files)


def _from_features(
    features: PathLike, ids: list[str], backbone: PathLike | None, settings: Settings
) -> tuple[Backbone, dict[str, FeatureRecord]]:
    records = open_features(features, ids)
    made_with = records[ids[0]].spec
    found = find_backbone(backbone or made_with.backbone)
    if backbone is None and found.digest != made_with.weights_digest:
        raise InputError(
            f"{features}: was made with {made_with.backbone} weights of your own. "
            "Give their folder as --backbone, so that the model can hold them."
        )
    check_features(records.values(), FeatureSpec.of(found, settings.sampling))
    return found, records


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
