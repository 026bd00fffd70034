"""Features of many videos: a folder of them, or the cache."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

from dtpn_tf.batch import skipping_failures
from dtpn_tf.errors import InputError
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.features.npy import NpyFeatures
from dtpn_tf.features.records import FeatureRecord
from dtpn_tf.features.rows import Features, Timing
from dtpn_tf.features.spec import FeatureSpec
from dtpn_tf.progress import progress_bar
from dtpn_tf.storage.cache import cache_folder
from dtpn_tf.storage.files import PathLike, path_under
from dtpn_tf.storage.names import digest_of
from dtpn_tf.storage.remote import fetch_changed
from dtpn_tf.video.discovery import (
    FEATURE_SUFFIXES,
    NPY_SUFFIX,
    RECORD_SUFFIX,
    find_files,
    need_files,
)

log = logging.getLogger(__name__)


def open_features(
    folder: PathLike,
    durations: Mapping[str, float | None] | None,
    timing: Timing,
    failures: dict[str, str] | None = None,
) -> dict[str, Features]:
    """Opens the features of the videos in `durations`, or all of them.

    Records know their own timing and duration; only .npy files need to be told. With `failures`,
    a damaged file is noted there and left out.
    """
    files = find_files([folder], FEATURE_SUFFIXES, "feature")
    if durations is not None:
        files = need_files(durations, files, folder, "feature")
    # Training reads rows from anywhere at every step, which needs them on a disk.
    fetch_changed(files.values())

    def open_one(video_id: str) -> Features:
        if files[video_id].suffix.lower() == NPY_SUFFIX:
            return NpyFeatures(files[video_id], timing, (durations or {}).get(video_id))
        return FeatureRecord(files[video_id])

    if failures is None:
        return {video_id: open_one(video_id) for video_id in files}
    return skipping_failures({video_id: video_id for video_id in files}, open_one, failures)


def spec_of(features: Features) -> FeatureSpec | None:
    """How features were made. Of another tool's, that is not known."""
    return features.spec if isinstance(features, FeatureRecord) else None


def check_features(features: Iterable[Features], spec: FeatureSpec | None, channels: int) -> None:
    """Refuses features that were not made by `spec`, or have another width."""
    for video in features:
        made = spec_of(video)
        if not (made.covers(spec) if made and spec else made is spec):
            raise InputError(
                f"{video.path}: was made with {made or 'another tool'}, but features made with "
                f"{spec or 'another tool'} are needed."
            )
        if video.channels != channels:
            raise InputError(
                f"{video.path}: has {video.steps} rows of {video.channels} channels, but "
                f"{channels} channels are needed. The shape must be (steps, channels)."
            )


def record_path(folder: PathLike, video_id: str) -> Path:
    return path_under(folder, video_id + RECORD_SUFFIX)


def cached_record_path(spec: FeatureSpec, video_path: Path) -> Path:
    name = f"{video_path.stem[:40]}-{digest_of((spec, video_path.resolve()))}"
    return cache_folder() / "features" / f"{name}{RECORD_SUFFIX}"


def extract_missing(
    extractor: Extractor,
    videos: Mapping[str, Path],
    failures: dict[str, str],
    folder: PathLike | None = None,
) -> dict[str, FeatureRecord]:
    """Brings the videos' records in `folder`, or in the cache, up to date."""
    targets = {
        video_id: record_path(folder, video_id)
        if folder
        else cached_record_path(extractor.spec, path)
        for video_id, path in videos.items()
    }
    fetch_changed(targets.values())
    records, pending = {}, {}
    for video_id, path in videos.items():
        if record := extractor.finished(path, targets[video_id]):
            records[video_id] = record
        else:
            pending[video_id] = path, targets[video_id]
    if pending:
        log.info("Extracting %d of %d videos with %s.", len(pending), len(videos), extractor.spec)
        extractor.runners  # noqa: B018  Loading them must not count towards the time left.
        with progress_bar(len(pending), "Extracting") as bar:
            records |= skipping_failures(
                pending, lambda paths: extractor.extract(*paths, bar.update), failures
            )
    return records
