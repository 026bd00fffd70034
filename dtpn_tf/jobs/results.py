"""Detections as jobs give and take them."""

import dataclasses
import os
from collections.abc import Mapping
from pathlib import Path

from dtpn_tf.annotations.formats.label_studio import tasks_json
from dtpn_tf.annotations.results import (
    Found,
    ResultFile,
    confident_events,
    read_detections,
    write_detections,
)
from dtpn_tf.errors import InputError, check_threshold
from dtpn_tf.storage.files import PathLike, write_json


@dataclasses.dataclass(frozen=True)
class Results(ResultFile):
    """A run's results. By video id, also the reason why it has none, and its file, if any."""

    failures: Mapping[str, str] = dataclasses.field(default_factory=dict)
    files: Mapping[str, Path] = dataclasses.field(default_factory=dict)

    def write(self, path: PathLike, label_studio: bool = False) -> Path:
        """Writes the format that the extension names, or pre-annotations. Returns where."""
        if not label_studio:
            return write_detections(path, self, self.files)
        from dtpn_tf.video.decoding import Video

        files = {name: self.files[name].absolute() for name in self.detections}
        # Label Studio serves local files from folders under its root, never the root itself.
        root = Path(os.path.commonpath([file.parent for file in files.values()] or [Path()])).parent
        addresses = {
            name: (file.relative_to(root).as_posix(), round(1 / Video(file).frame_interval, 3))
            for name, file in files.items()
        }
        write_json(path, tasks_json(confident_events(self.detections), addresses))
        return Path(path)


def as_results(source: PathLike | ResultFile | Found, threshold: float | None = None) -> ResultFile:
    """Takes a file, a run's results, or detections by video id."""
    check_threshold(threshold)
    if isinstance(source, Mapping):
        _check_rows(source)
        source = ResultFile(source)
    elif not isinstance(source, ResultFile):
        source = read_detections(source)
    return source if threshold is None else source.with_threshold(threshold)


def _check_rows(detections: Found) -> None:
    for video_id, rows in detections.items():
        for row in rows:
            if not row.is_sound():
                raise InputError(f"Video '{video_id}': {row} is reversed or not finite.")
