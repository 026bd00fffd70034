"""Features of many videos: a folder of them, or the cache."""

import hashlib
import json
import logging
from collections.abc import Iterable, Mapping
from pathlib import Path

from dtpn_tf.errors import InputError
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.features.records import RECORD_SUFFIX, FeatureRecord
from dtpn_tf.features.spec import FeatureSpec
from dtpn_tf.progress import progress_bar
from dtpn_tf.storage.files import PathLike, cache_folder
from dtpn_tf.video.discovery import find_files, match_files

log = logging.getLogger(__name__)


def open_features(folder: PathLike, ids: Iterable[str] | None = None) -> dict[str, FeatureRecord]:
    """Opens the named videos' features, or all of them."""
    files = find_files([folder], {RECORD_SUFFIX}, "feature")
    if ids is not None:
        files = match_files(ids, files, folder, "feature")
    return {video_id: FeatureRecord(path) for video_id, path in files.items()}


def check_features(features: Iterable[FeatureRecord], spec: FeatureSpec) -> None:
    for video in features:
        if not video.spec.covers(spec):
            raise InputError(
                f"{video.path}: was made with {video.spec}, but {spec} is needed. "
                "Extract again, or give the videos."
            )


def cached_record_path(spec: FeatureSpec, video_path: Path) -> Path:
    key = json.dumps([spec.to_json(), str(video_path.resolve())])
    name = f"{video_path.stem[:40]}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    return cache_folder() / "features" / f"{name}{RECORD_SUFFIX}"


def extract_missing(
    extractor: Extractor, videos: Mapping[str, Path], folder: PathLike | None = None
) -> dict[str, FeatureRecord]:
    """Brings the videos' records in `folder`, or in the cache, up to date."""
    records, pending = {}, {}
    for video_id, path in videos.items():
        if folder is None:
            target = cached_record_path(extractor.spec, path)
        else:
            target = Path(folder, video_id + RECORD_SUFFIX)
        if record := extractor.finished(path, target):
            records[video_id] = record
        else:
            pending[video_id] = target
    if pending:
        log.info("Extracting %d of %d videos with %s.", len(pending), len(videos), extractor.spec)
        with progress_bar(len(pending), "Extracting") as bar:
            for video_id, target in pending.items():
                records[video_id] = extractor.extract(videos[video_id], target, bar.update)
    return {video_id: records[video_id] for video_id in videos}
