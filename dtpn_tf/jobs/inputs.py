"""Finding and checking a job's inputs, before any long work starts."""

import logging
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from dtpn_tf.annotations.activitynet import read_annotations
from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.errors import InputError
from dtpn_tf.storage.files import PathLike
from dtpn_tf.video.decoding import check_video
from dtpn_tf.video.discovery import find_files, match_files
from dtpn_tf.video.resizing import Crop

log = logging.getLogger(__name__)


def as_annotations(source: PathLike | Annotations) -> Annotations:
    return source if isinstance(source, Annotations) else read_annotations(source)


def find_videos(
    paths: PathLike | Sequence[PathLike], ids: Iterable[str] | None = None
) -> dict[str, Path]:
    """The videos among files and folders, by id: all of them, or the named ones."""
    paths = [paths] if isinstance(paths, str | os.PathLike) else paths
    files = find_files(paths)
    return files if ids is None else match_files(ids, files, ", ".join(map(str, paths)))


def split_readable(
    videos: Mapping[str, Path], crop: Crop | None
) -> tuple[dict[str, Path], dict[str, str]]:
    """Returns the videos that open, and a message for each that does not."""
    failures = {}
    for video_id, path in videos.items():
        try:
            check_video(path, crop)
        except InputError as error:
            failures[video_id] = str(error)
    return {name: path for name, path in videos.items() if name not in failures}, failures


def skip_unreadable(
    videos: Mapping[str, Path], crop: Crop | None
) -> tuple[dict[str, Path], dict[str, str]]:
    """Like `split_readable`, for a batch that goes on without the bad files but says so now."""
    readable, failures = split_readable(videos, crop)
    if not readable:
        raise InputError("\n".join(failures.values()))
    for message in failures.values():
        log.warning("%s It is left out.", message)
    return readable, failures
