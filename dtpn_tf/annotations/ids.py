"""Video ids: from the names that labels use, and to the ids that files and results have."""

import collections
import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from dtpn_tf.annotations.rows import clean_text
from dtpn_tf.errors import InputError, some_of

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".asf", ".avi", ".flv", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg"}
    | {".mts", ".mxf", ".ogv", ".ts", ".webm", ".wmv"}
)
ABSOLUTE = re.compile(r"/|[A-Za-z][\w+.-]*:/")


def ids_of(names: Iterable[str]) -> dict[str, str]:
    """Drops extensions, and the folders of absolute paths unless only those tell names apart."""
    paths = {name: _without_extension(clean_text(name).replace("\\", "/")) for name in set(names)}
    uses = collections.Counter(_last(path) for path in set(paths.values()))
    return {
        name: _last(path) if ABSOLUTE.match(path) and uses[_last(path)] == 1 else path
        for name, path in paths.items()
    }


def match_ids(wanted: Iterable[str], offered: Iterable[str], source: object) -> dict[str, str]:
    """Gives each wanted id the offered one that means the same video, where there is one.

    Either side may have more folders than the other, or ActivityNet's `v_` prefix.
    """
    by_name = collections.defaultdict(list)
    for other in offered:
        by_name[_last(clean_text(other))].append(other)
    claims = collections.defaultdict(list)
    for video_id in wanted:
        name = _last(clean_text(video_id))
        fitting = by_name[name] or by_name[f"v_{name}"] or by_name[name.removeprefix("v_")]
        if fitting:
            claims[_closest(video_id, fitting, source)].append(video_id)
    return {_closest(other, ids, source): other for other, ids in claims.items()}


def alike_ids(ids: Iterable[str], others: Iterable[str]) -> list[str]:
    """The ids that may mean one of `others`. Where several may, all are taken."""
    by_name = collections.defaultdict(list)
    for other in others:
        by_name[_last(clean_text(other)).removeprefix("v_")].append(other)
    return [
        video_id
        for video_id in ids
        if any(
            _agreement(video_id, other) >= 0
            for other in by_name[_last(clean_text(video_id)).removeprefix("v_")]
        )
    ]


def _agreement(first: str, second: str) -> int:
    """How many folders two ids share, or -1 if they differ in one."""
    folders = (clean_text(name).split("/")[-2::-1] for name in (first, second))
    same = [mine == theirs for mine, theirs in zip(*folders, strict=False)]
    return len(same) if all(same) else -1


def _closest(video_id: str, fitting: list[str], source: object) -> str:
    """Of ids with the same name, the one whose folders agree best."""
    if len(fitting) == 1:
        return fitting[0]
    if video_id in fitting:
        return video_id
    most = max(_agreement(video_id, other) for other in fitting)
    best = [other for other in fitting if _agreement(video_id, other) == most]
    if len(best) > 1:
        raise InputError(
            f"{source}: '{video_id}' fits several videos: {some_of(best)}. "
            "Name each by its path under the folder."
        )
    return best[0]


def _without_extension(path: str) -> str:
    suffix = PurePosixPath(path).suffix
    stem = path.removesuffix(suffix) if suffix.lower() in VIDEO_SUFFIXES else path
    return stem.removeprefix("./")


def _last(path: str) -> str:
    return path.rpartition("/")[2]
