"""Finding files by video id."""

import collections
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from dtpn_tf.annotations.ids import VIDEO_SUFFIXES, match_ids
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.remote import listed

RECORD_SUFFIX, NPY_SUFFIX = ".tfrecord", ".npy"
FEATURE_SUFFIXES = frozenset({RECORD_SUFFIX, NPY_SUFFIX})


def find_files(
    paths: Iterable[PathLike], suffixes: Collection[str] = VIDEO_SUFFIXES, kind: str = "video"
) -> dict[str, Path]:
    """Maps ids to the named files, and to those under the named folders.

    An id is a file's name without its extension or, where names repeat, its path under the folder.
    """
    long_ids: dict[Path, str] = {}
    for path in (listed(given, suffixes) for given in paths):
        if path.is_dir():
            files = files_under(path, suffixes)
            if not files:
                raise InputError(f"{path}: holds no {kind} file.")
            long_ids |= {file: file.relative_to(path).with_suffix("").as_posix() for file in files}
        elif path.exists():
            long_ids.setdefault(path, f"{path.absolute().parent.name}/{path.stem}")
        else:
            raise InputError(f"{path}: no such file or folder.")

    uses = collections.Counter(file.stem for file in long_ids)
    found: dict[str, Path] = {}
    for file, long_id in long_ids.items():
        video_id = file.stem if uses[file.stem] == 1 else long_id
        if found.setdefault(video_id, file) != file:
            raise InputError(
                f"{found[video_id]} and {file} would both have the id '{video_id}'. Rename one."
            )
    return found


def files_under(folder: Path, suffixes: Collection[str] = VIDEO_SUFFIXES) -> list[Path]:
    return [file for file in sorted(folder.rglob("*")) if _is_wanted(file, folder, suffixes)]


def match_files(ids: Iterable[str], files: Mapping[str, Path], folder: PathLike) -> dict[str, Path]:
    """Gives each labelled video its file, where it has one."""
    ids = list(ids)
    matched = match_ids(ids, files, folder)
    return {video_id: files[matched[video_id]] for video_id in ids if video_id in matched}


def need_files(
    ids: Iterable[str], files: Mapping[str, Path], folder: PathLike, kind: str = "video"
) -> dict[str, Path]:
    """Like `match_files`, but names all the videos that have no file."""
    ids = list(ids)
    matched = match_files(ids, files, folder)
    if missing := [video_id for video_id in ids if video_id not in matched]:
        raise InputError(f"{folder}: has no {kind} file for {some_of(missing)}.")
    return matched


def _is_wanted(file: Path, folder: Path, suffixes: Collection[str]) -> bool:
    # macOS leaves a hidden "._clip.mp4" beside each file on a foreign disk.
    hidden = any(part.startswith(".") for part in file.relative_to(folder).parts)
    return file.suffix.lower() in suffixes and not hidden and file.is_file()
