"""Reading files, and writing them so that a half-written one never has the final name."""

import contextlib
import csv
import hashlib
import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from dtpn_tf.errors import InputError, WriteError
from dtpn_tf.storage import remote
from dtpn_tf.storage.cache import cache_folder
from dtpn_tf.storage.names import partial_path

PathLike = str | os.PathLike[str]


def as_paths(given: PathLike | Sequence[PathLike]) -> list[PathLike]:
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def path_under(folder: PathLike, name: str) -> Path:
    """An id from a label file may be any path, and must not lead out of the folder."""
    parts = [part.replace(":", "_") for part in re.split(r"[/\\]", name) if part.strip(".")]
    return remote.local_path(folder).joinpath(*parts)


def file_stamp(path: PathLike) -> str:
    """Tells later whether the file has changed."""
    if url := remote.url_of(path):
        size, changed = remote.stamp(url)
    else:
        size, changed = Path(path).stat().st_size, Path(path).stat().st_mtime_ns
    return f"{size} bytes, changed {changed}"


def read_bytes(path: PathLike) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


def hash_file(path: PathLike) -> "hashlib._Hash":
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256")
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from error


def read_json(path: PathLike) -> Any:
    return parse_json(read_bytes(path), path)


def parse_json(content: bytes, path: PathLike, **options: Any) -> Any:
    try:
        return json.loads(content, **options)
    except ValueError as error:
        raise InputError(f"{path}: is not valid JSON ({error}).") from error
    except RecursionError as error:
        raise InputError(f"{path}: is nested deeper than the limit of about 900 levels.") from error


@contextlib.contextmanager
def writing(path: PathLike) -> Iterator[None]:
    """Makes the folder that `path` goes in, and names `path` if the block fails to write."""
    try:
        remote.local_path(path).parent.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise WriteError(f"{path}: cannot be written ({error.strerror or error}).") from error


@contextlib.contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yields a scratch path to write to, which takes the place of `path` on success."""
    target = remote.local_path(path)
    scratch = partial_path(target)
    with writing(target):
        try:
            yield scratch
            # Without this, a power cut can leave the new name on an empty file.
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())
            remote.upload(scratch, target)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)


@contextlib.contextmanager
def scratch_file(beside: PathLike) -> Iterator[BinaryIO]:
    """Yields a nameless file on the disk of `beside`. The system's own folder may be memory."""
    with writing(beside), tempfile.TemporaryFile(dir=remote.local_path(beside).parent) as file:
        yield file


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yields an empty folder in the cache, and removes it afterwards."""
    with (
        writing(cache_folder() / "scratch"),
        tempfile.TemporaryDirectory(dir=cache_folder()) as name,
    ):
        yield Path(name)


def check_writable(path: PathLike) -> None:
    """Refuses an output path before the long work whose result would go there."""
    target = remote.local_path(path).absolute()
    if remote.url_of(target):
        # Only a store knows whether these credentials may write to it.
        probe = partial_path(target)
        write_bytes(probe, b"")
        remove(probe)
    if target.is_dir():
        raise InputError(f"{path}: is a folder; name a file to write.")
    existing = next(parent for parent in target.parents if parent.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{path}: cannot be written ({existing} is not a writable folder).")


def remove(path: Path) -> None:
    """Deletes a file or a folder, if it is there."""
    with writing(path):
        remote.delete(path)
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)


def upload_folder(folder: Path, last: str = "") -> None:
    """For what a library wrote into the mirror by itself. The file named `last` marks it whole."""
    for file in sorted(folder.rglob("*"), key=lambda file: file.name == last):
        if file.is_file() and file.stat().st_size:
            with writing(file):
                remote.upload(file, file)


def write_bytes(path: PathLike, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)


def copy_file(source: PathLike, path: PathLike) -> None:
    with replacing(path) as scratch:
        shutil.copyfile(source, scratch)


def write_json(path: PathLike, value: Any, indent: int | None = 2) -> None:
    write_bytes(path, json.dumps(value, indent=indent, allow_nan=False).encode() + b"\n")


def write_csv(path: PathLike, rows: Iterable[Sequence[object]]) -> None:
    # Quotes keep a name with a semicolon in one cell where that is the delimiter. Without the
    # byte-order mark, Excel would not read the file as UTF-8.
    with (
        replacing(path) as scratch,
        scratch.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
