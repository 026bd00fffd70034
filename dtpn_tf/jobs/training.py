"""The job that trains a detector."""

import dataclasses
import logging
from collections.abc import Sequence
from typing import Any

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.split import split_for_training, training_part
from dtpn_tf.annotations.watched import fit_to_videos
from dtpn_tf.detection.dense.choices import complete
from dtpn_tf.detection.dense.settings import DenseSettings
from dtpn_tf.detection.examples import Example, examples_of
from dtpn_tf.detection.folder import MANIFEST_NAME, Model
from dtpn_tf.detection.presets import DEFAULT_BACKBONES, make_settings
from dtpn_tf.errors import InputError, check_threshold, some_of
from dtpn_tf.evaluation.thresholds import UNTUNED_THRESHOLD, choose_thresholds
from dtpn_tf.features.rows import Timing, verify
from dtpn_tf.features.statistics import channel_statistics
from dtpn_tf.jobs.detection import Detector
from dtpn_tf.jobs.fitting import fit_detector
from dtpn_tf.jobs.inputs import find_videos, refuse_unreadable
from dtpn_tf.jobs.labels import as_annotations, told
from dtpn_tf.jobs.training_data import TrainingData, from_features, from_videos
from dtpn_tf.progress import counted
from dtpn_tf.storage.files import PathLike, check_writable, remove
from dtpn_tf.storage.names import digest_of
from dtpn_tf.training.cluster import cluster_strategy, is_chief, wait_for_all
from dtpn_tf.training.loop import CHECKPOINT_NAME
from dtpn_tf.training.run import RUN_NAME, check_folder, claim_folder, run_folder
from dtpn_tf.video.resizing import as_crop
from dtpn_tf.video.sampling import SteadySampling

log = logging.getLogger(__name__)


def train(
    annotations: PathLike | Annotations,
    model: PathLike,
    *,
    videos: PathLike | None = None,
    features: PathLike | None = None,
    preset: str = "default",
    backbone: PathLike | None = None,
    crop: Sequence[int] | None = None,
    seed: int = 0,
    finetune: bool = False,
    finetune_steps: int | None = None,
    train_subset: str | None = None,
    monitor_subset: str | None = None,
    threshold: float | None = None,
    feature_stride: float | None = None,
    feature_window: float | None = None,
    feature_fps: float | None = None,
    **settings: Any,
) -> Detector:
    """Trains from `videos` or `features` into the folder `model`, or goes on with that run."""
    cluster = cluster_strategy()
    folder, chosen, region = run_folder(model), make_settings(preset, settings), as_crop(crop)
    timing = Timing.of_stride(feature_stride, feature_window, feature_fps)
    check_threshold(threshold)
    if (videos is None) == (features is None):
        raise InputError("Give one of --videos and --features.")
    if (finetune and videos is None) or (finetune_steps and not finetune):
        raise InputError("--finetune needs --videos, and --finetune_steps needs --finetune.")
    if finetune and cluster:
        raise InputError("--finetune runs on one machine. Give its model as --backbone here.")
    labels = as_annotations(annotations, videos)
    if lost := sorted(labels.point_classes - set(labels.classes)):
        raise InputError(
            f"{labels.source}: {some_of(lost)} would be lost whole, having only point events. "
            "Give them a length with --point_seconds, or choose the others with --classes."
        )
    training, monitored = split_for_training(labels, train_subset, monitor_subset, seed)
    run = {
        "preset": preset,
        "settings": dataclasses.asdict(chosen),
        "threshold": threshold,
        "seed": seed,
        "finetune": finetune and (finetune_steps or True),
        "labels": digest_of((training.videos, monitored.videos)),
        "training videos": list(training.videos),
        "monitored videos": list(monitored.videos),
    }
    check_folder(folder, run)
    if is_chief(cluster):
        check_writable(folder / RUN_NAME)

    needed = labels.only([*training.videos, *monitored.videos])
    if videos is not None:
        name = backbone or DEFAULT_BACKBONES[preset]
        if finetune:
            from dtpn_tf.jobs.finetuning import finetune_backbone

            files = find_videos(videos, needed.videos)
            refuse_unreadable(files, region)
            claim_folder(folder, run)
            name = finetune_backbone(training, files, name, region, folder, seed, finetune_steps)
        data = from_videos(
            videos, needed, training_part(labels, train_subset), chosen, name, region
        )
    elif features is not None:
        data = from_features(features, needed, timing, chosen, backbone, region)
    classes = training.classes
    needed = told(
        fit_to_videos(needed, {name: data.features[name].duration for name in needed.videos})
    )
    training, monitored = needed.only(list(training.videos)), needed.only(list(monitored.videos))
    for video_id, video in counted(needed.videos.items(), "Checking features"):
        # The statistics' pass checks the rest.
        if video_id in monitored.videos or video.watched is not None:
            verify(data.features[video_id])
    examples = _examples(training, data, classes)
    statistics = channel_statistics([example.features for example in examples])

    run["features"] = digest_of((data.spec, timing, statistics[0].tolist()))
    (claim_folder if is_chief(cluster) else check_folder)(folder, run)
    if (folder / MANIFEST_NAME).exists():
        log.info("%s is already trained.", folder)
        return Detector.load(folder)

    if isinstance(chosen, DenseSettings):
        if data.spec and isinstance(data.spec.sampling, SteadySampling):
            chosen = dataclasses.replace(chosen, rate=data.spec.sampling.rate)
        chosen = complete(chosen, examples)
    thresholds = dict.fromkeys(classes, UNTUNED_THRESHOLD if threshold is None else threshold)
    channels = len(statistics[0])
    result = Model(
        preset, chosen, classes, channels, data.spec, data.backbone, data.timing, thresholds
    )
    log.info(
        "Training on %d videos with %d classes, and monitoring %d.\nSettings: %s",
        *(len(training.videos), len(classes), len(monitored.videos), _as_flags(chosen)),
    )
    found = fit_detector(result, examples, statistics, monitored, data.features, folder, seed)
    if is_chief(cluster):
        if threshold is None and monitored.classes:
            result.thresholds = choose_thresholds(monitored, found, classes)
            result.threshold_videos = list(monitored.videos)
        log.info("Detections are confident from a score of %s.", _range_of(result.thresholds))
        result.training_videos = {name: data.features[name].duration for name in training.videos}
        result.save(folder)
        remove(folder / CHECKPOINT_NAME)
    wait_for_all(cluster)
    return Detector(result, folder) if is_chief(cluster) else Detector.load(folder)


def _examples(training: Annotations, data: TrainingData, classes: list[str]) -> list[Example]:
    examples = [
        example
        for video_id, video in training.videos.items()
        for example in examples_of(data.features[video_id], video, classes)
    ]
    kept = {classes[number] for example in examples for number in example.labels}
    if lost := sorted(set(classes) - kept):
        raise InputError(
            f"{training.source}: no training segment of {some_of(lost)} has a length inside its "
            "video. Times must be in seconds."
        )
    return examples


def _as_flags(settings: Any) -> str:
    values = {name: value for name, value in vars(settings).items() if value is not None}
    texts = {
        name: ",".join(map(str, value)) or "none" if isinstance(value, tuple) else value
        for name, value in values.items()
    }
    return " ".join(f"--{name} {text}" for name, text in texts.items())


def _range_of(thresholds: dict[str, float]) -> str:
    low, high = min(thresholds.values()), max(thresholds.values())
    return f"{low:.2f}" if low == high else f"{low:.2f} to {high:.2f}, by class"
