"""Labels as the jobs get them."""

import dataclasses
import functools
import logging
from typing import Any

from dtpn_tf.annotations.ids import ids_of
from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.reading import read_annotations
from dtpn_tf.storage.files import PathLike
from dtpn_tf.video.discovery import find_files, match_files

log = logging.getLogger(__name__)


def read_labels(
    path: PathLike, videos: PathLike | None = None, *, keep_empty: bool = False, **options: Any
) -> Annotations:
    """Reads a label file. The options are those of `LabelOptions`.

    `videos` is needed only where a BORIS observation runs on across several.
    """
    files = functools.cache(lambda: find_files([videos] if videos else []))

    @functools.cache
    def measure(name: str) -> float | None:
        from dtpn_tf.video.decoding import Video

        found = match_files(ids_of([name]).values(), files(), videos or "")
        return next((Video(file).measure() for file in found.values()), None)

    return read_annotations(path, LabelOptions(**options), measure, keep_empty)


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
