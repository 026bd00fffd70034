"""Where clips come from: a folder a class, a list of paths and labels, or labelled segments."""

import collections
import logging
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from dtpn_tf.annotations.ids import VIDEO_SUFFIXES
from dtpn_tf.annotations.labels import Annotations, subset_name
from dtpn_tf.annotations.rows import clean_text
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.segments.events import Segment, cut_to
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.remote import fetched, listed
from dtpn_tf.storage.text import read_text
from dtpn_tf.video.discovery import files_under

SUBSET_FOLDERS = {"training", "validation", "test", "testing"}
# The path ends at its extension, so both it and the label may have spaces.
_SUFFIX = "|".join(map(re.escape, sorted(VIDEO_SUFFIXES)))
LIST_LINE = re.compile(rf'"?(.+?(?:{_SUFFIX}))"?[\s,;]+"?([^"]+)"?', re.IGNORECASE)

log = logging.getLogger(__name__)


class Clip(NamedTuple):
    """A video, or the part of it from `start` to `end`."""

    video: str
    path: Path
    label: str = ""
    start: float = 0.0
    end: float | None = None

    def __str__(self) -> str:
        part = "" if self.end is None else f" from {self.start:g} to {self.end:g} s"
        return self.video + part


def read_clips(source: PathLike, subset: str, videos: PathLike | None = None) -> list[Clip]:
    """`subset` chooses among folders named for subsets. A list's paths may lie under `videos`."""
    path = listed(source, VIDEO_SUFFIXES)
    if path.is_dir():
        return _in_class_folders(path, subset)
    return _in_list(fetched(path), listed(videos or path.parent, VIDEO_SUFFIXES))


def segment_clips(labels: Annotations, files: Mapping[str, Path]) -> list[Clip]:
    return [
        Clip(name, files[name], row.label, row.start, row.end)
        for name, video in labels.videos.items()
        for row in cut_to(video.segments, video.watched)
    ]


def background_clips(labels: Annotations, files: Mapping[str, Path]) -> list[Clip]:
    """The watched time between the segments, with no label. The durations must be known."""
    clips = []
    for name, video in labels.videos.items():
        gaps, reached = [], 0.0
        for start, end, _ in [*sorted(video.segments), Segment(video.duration or 0, 0, "")]:
            if start > reached:
                gaps.append(Segment(reached, start, ""))
            reached = max(reached, end)
        clips += [Clip(name, files[name], "", *gap[:2]) for gap in cut_to(gaps, video.watched)]
    return clips


def by_file(clips: Iterable[Clip]) -> dict[str, list[Clip]]:
    groups = collections.defaultdict(list)
    for clip in clips:
        groups[clip.video].append(clip)
    return dict(groups)


def _in_class_folders(root: Path, subset: str) -> list[Clip]:
    folders = sorted(path for path in root.glob("[!._]*") if path.is_dir())
    subsets = {subset_name(folder.name): folder for folder in folders}
    if subsets and set(subsets) <= SUBSET_FOLDERS:
        if subset_name(subset) not in subsets:
            raise InputError(
                f"{root}: has no folder for subset '{subset}', only {some_of(subsets)}."
            )
        return _in_class_folders(subsets[subset_name(subset)], subset)

    files = files_under(root)
    if loose := [file.name for file in files if file.parent == root]:
        raise InputError(f"{root}: needs a folder for each class, and {some_of(loose)} is in none.")
    if not files:
        raise InputError(f"{root}: holds no video file.")
    clips = []
    for file in files:
        name = file.relative_to(root)
        clips.append(Clip(name.as_posix(), file, clean_text(name.parts[0])))
    used = {clip.label for clip in clips}
    if empty := [folder.name for folder in folders if clean_text(folder.name) not in used]:
        log.warning("%s: these folders hold no video, and are no class: %s.", root, some_of(empty))
    return clips


def _in_list(path: Path, root: Path) -> list[Clip]:
    clips: dict[str, Clip] = {}
    for number, line in enumerate(map(clean_text, read_text(path).splitlines()), start=1):
        if not line or line.startswith("#"):
            continue
        if not (parts := LIST_LINE.fullmatch(line)):
            raise InputError(
                f"{path}: line {number} is not a video's path and a label: {line[:80]}"
            )
        name, label = parts[1].replace("\\", "/"), parts[2].strip()
        if clips.setdefault(name, Clip(name, root / name, label)).label != label:
            raise InputError(f"{path}: line {number} gives {name} a second label.")
    if not clips:
        raise InputError(f"{path}: lists no clips.")
    if missing := [name for name, clip in clips.items() if not clip.path.is_file()]:
        raise InputError(f"{root}: has no {some_of(missing)}. Give the clips' folder as --videos.")
    return list(clips.values())
