"""The job that turns videos into a folder of feature records."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.split import training_part
from dtpn_tf.backbones.catalog import Backbone, find_backbone
from dtpn_tf.detection.dense.choices import choose_rate
from dtpn_tf.detection.paper.settings import PaperSettings
from dtpn_tf.detection.presets import DEFAULT_BACKBONES, Settings, make_settings
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.features.store import extract_missing, record_path
from dtpn_tf.jobs.inputs import find_videos, skip_unreadable
from dtpn_tf.jobs.labels import as_annotations
from dtpn_tf.jobs.spreading import Spread, Work, portable, portable_backbone
from dtpn_tf.storage.files import PathLike, check_writable
from dtpn_tf.storage.remote import fetch_changed, local_path
from dtpn_tf.video.decoding import usual_frame_rate
from dtpn_tf.video.resizing import Crop, as_crop
from dtpn_tf.video.sampling import Sampling


def extract(
    videos: PathLike,
    features: PathLike,
    *,
    annotations: PathLike | Annotations | None = None,
    train_subset: str | None = None,
    preset: str = "default",
    backbone: PathLike | None = None,
    crop: Sequence[int] | None = None,
    shard: str | None = None,
    runner: str | None = None,
    beam_options: Sequence[str] = (),
    **settings: Any,
) -> dict[str, str]:
    """Writes a record for each video that has no current one.

    Returns a message for each video that failed, by id.
    """
    chosen, region = make_settings(preset, settings), as_crop(crop)
    labels = None if annotations is None else as_annotations(annotations, videos)
    training = labels and training_part(labels, train_subset)
    spread, failures = Spread(shard, runner, beam_options), dict[str, str]()
    everything = find_videos(videos, labels.videos if labels else None)
    failure_list = local_path(features) / "failed"
    check_writable(failure_list)
    files = spread.own(everything)
    if not (shard or runner):
        files = skip_unreadable(files, region, failures)
    name = str(backbone or DEFAULT_BACKBONES[preset])
    found = find_backbone(name)
    # From all the videos, so that every shard chooses the same.
    sampling = choose_sampling(chosen, found, training, everything)
    if runner:
        name = portable_backbone(name)
        start = functools.partial(_start_worker, name, sampling, region, portable(features))
        _, failures = spread.on_beam(start, files, failure_list)
    else:
        extract_missing(Extractor(found, sampling, region), files, failures, features)
    spread.list_failures(failures, failure_list)
    return failures


def _start_worker(backbone: str, sampling: Sampling, crop: Crop | None, features: str) -> Work:
    extractor = Extractor(find_backbone(backbone), sampling, crop)

    def work(video_id: str, video: Path) -> None:
        record = record_path(features, video_id)
        fetch_changed([record])
        extractor.current(video, record)

    return work


def choose_sampling(
    settings: Settings, backbone: Backbone, training: Annotations | None, files: Mapping[str, Path]
) -> Sampling:
    if isinstance(settings, PaperSettings):
        return settings.sampling
    if settings.rate:
        return backbone.steady_sampling(settings.rate)
    labelled = training.videos if training else {}
    frame_rate = usual_frame_rate(
        files[name] for name in sorted(set(files) & set(labelled) or files)
    )
    segments = [segment for video in labelled.values() for segment in video.segments]
    return backbone.steady_sampling(choose_rate(segments, frame_rate))
