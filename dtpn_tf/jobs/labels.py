"""Labels as the jobs get them."""

import dataclasses
import functools
import logging
from collections.abc import Sequence
from typing import Any

from dtpn_tf.annotations.ids import VIDEO_SUFFIXES, ids_of
from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.reading import read_annotations
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.jobs.collector import collector_paused
from dtpn_tf.storage.files import PathLike
from dtpn_tf.video.discovery import FEATURE_SUFFIXES, find_files, match_files

log = logging.getLogger(__name__)


@collector_paused()
def read_labels(
    path: PathLike | Sequence[PathLike],
    videos: PathLike | None = None,
    *,
    keep_empty: bool = False,
    skip_missing: bool = False,
    **options: Any,
) -> Annotations:
    """Reads a label file, or several. The options are those of `LabelOptions`.

    `videos` is needed where a BORIS observation runs on across several, and for `skip_missing`,
    which keeps only the videos that have a file there. For that, a folder of features serves too.
    """
    files = functools.cache(lambda: find_files([videos] if videos else []))

    @functools.cache
    def measure(name: str) -> float | None:
        from dtpn_tf.video.decoding import Video

        found = match_files(ids_of([name]).values(), files(), videos or "")
        return next((Video(file).measure() for file in found.values()), None)

    labels = read_annotations(path, LabelOptions(**options), measure, keep_empty)
    return _without_missing(labels, videos) if skip_missing else labels


def as_annotations(
    source: PathLike | Annotations, videos: PathLike | None = None, keep_empty: bool = False
) -> Annotations:
    """Takes labels or their file, and tells the user what was noticed in them."""
    if not isinstance(source, Annotations):
        source = read_labels(source, videos, keep_empty=keep_empty)
    return told(source)


def told(labels: Annotations) -> Annotations:
    for note in labels.notes:
        log.warning("%s: %s", labels.source, note)
    return dataclasses.replace(labels, notes=())


def _without_missing(labels: Annotations, folder: PathLike | None) -> Annotations:
    if folder is None:
        raise InputError("--skip_missing needs --videos or --features.")
    files = find_files([folder], VIDEO_SUFFIXES | FEATURE_SUFFIXES, "video or feature")
    present = match_files(labels.videos, files, folder)
    if not present:
        raise InputError(f"{folder}: has no file for any video of {labels.source}.")
    missing = [name for name in labels.videos if name not in present]
    note = f"Videos left out, having no file in {folder}: {len(missing)} ({some_of(missing)})."
    notes = (*labels.notes, note) if missing else labels.notes
    return dataclasses.replace(labels.only(list(present)), notes=notes)
