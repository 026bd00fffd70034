"""Object stores, through a mirror in the cache, so that all other code works on local paths.

gs://bucket/key is mirrored at CACHE/remote/gs/bucket/key. What `files` writes there is uploaded
before it gets its local name. Nothing is ever renamed in a store.
"""

import contextlib
import functools
import importlib.util
import os
import re
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

from dtpn_tf.batch import thread_pool
from dtpn_tf.errors import InputError
from dtpn_tf.progress import counted
from dtpn_tf.quiet import import_quietly
from dtpn_tf.storage.cache import cache_folder
from dtpn_tf.storage.names import partial_path

Source = str | os.PathLike[str]

# pathlib makes one slash of the two. A single letter would be a Windows drive.
URL = re.compile(r"([a-z][a-z0-9]+):/+(.*)", re.DOTALL)
STORES_WITHOUT_FOLDERS = ("gs://", "s3://")
REQUESTS_AT_ONCE = 16
COPIES_KEPT = 8


def local_path(source: Source) -> Path:
    """A local path as it is, or a URL's place in the mirror. Nothing is fetched."""
    if not (url := URL.fullmatch(os.fspath(source))):
        return Path(source)
    if ".." in url[2].split("/"):
        raise InputError(f"{source}: a URL must not hold '..'.")
    return cache_folder().joinpath("remote", url[1], url[2])


def url_of(path: Source) -> str | None:
    """The URL that a path of the mirror stands for."""
    text = as_urls(os.fspath(path))
    return None if text == os.fspath(path) else text.replace(os.sep, "/")


def as_urls(message: str) -> str:
    """Names the mirror's files as the user did."""
    root, slash = (re.escape(str(part)) for part in (cache_folder() / "remote", os.sep))
    return re.sub(
        rf"{root}{slash}(\w+){slash}",
        lambda found: "file:///" if found[1] == "file" else f"{found[1]}://",
        message,
    )


def listed(source: Source, suffixes: Collection[str] | None = None) -> Path:
    """Gives the mirror the names that the store has. Files that were never fetched are empty."""
    path = local_path(source)
    if url := url_of(path):
        with _reading(url):
            _mirror_names(path, url, suffixes)
    return path


def fetched(source: Source) -> Path:
    """Gives the mirror a file or folder as it is now, apart from TensorBoard's logs."""
    path = listed(source)
    if url_of(path):
        files = [path, *path.rglob("[!.]*")]
        wanted = (file for file in files if file.is_file() and "tfevents" not in file.name)
        # Times in a store are too coarse to tell one checkpoint from the next.
        _for_each(wanted, functools.partial(_download, trust_stamp=False))
    return path


def fetch_changed(files: Iterable[Path]) -> None:
    """For many large files that seldom change. One that the store lacks leaves the mirror."""
    _for_each(filter(url_of, files), functools.partial(_download, trust_stamp=True))


def readable(path: Source) -> Path:
    """A video's content. Of remote ones, which may not all fit on the disk, a few are kept."""
    url = url_of(path)
    return _copy_of(url, stamp(url))[1] if url else Path(path)


def stamp(url: str) -> tuple[int, int]:
    """The size, and the time of the last change in nanoseconds."""
    with _reading(url), _store(url) as gfile:
        status = gfile.stat(url)
    return status.length, status.mtime_nsec


def upload(content: Path, path: Source) -> None:
    """Stores `content` under the URL that `path` stands for, if it stands for one."""
    if url := url_of(path):
        with _store(url) as gfile:
            if not url.startswith(STORES_WITHOUT_FOLDERS):
                gfile.makedirs(url.rpartition("/")[0])
            gfile.copy(str(content), url, overwrite=True)


def delete(path: Source) -> None:
    if url := url_of(path):
        with _store(url) as gfile:
            if gfile.exists(url):
                (gfile.rmtree if gfile.isdir(url) else gfile.remove)(url)


def _mirror_names(path: Path, url: str, suffixes: Collection[str] | None) -> None:
    def is_wanted(file: Path) -> bool:
        return not file.name.startswith(".") and (not suffixes or file.suffix.lower() in suffixes)

    with _store(url) as gfile:
        if gfile.isdir(url):
            path.mkdir(parents=True, exist_ok=True)
            names = (f"{top}/{name}" for top, _, own in gfile.walk(url) for name in own)
            present = set(filter(is_wanted, map(local_path, names)))
        else:
            present = {path} if gfile.exists(url) else set()
        for file in {path, *filter(is_wanted, path.rglob("*"))} - present:
            # Another process may have written it since the listing.
            if file.is_file() and not gfile.exists(url_of(file)):
                file.unlink(missing_ok=True)
    for file in present:
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch()


def _download(file: Path, trust_stamp: bool) -> None:
    url = str(url_of(file))
    with _reading(url), _store(url) as gfile:
        if not gfile.exists(url):
            file.unlink(missing_ok=True)
            return
        size, changed = stamp(url)
        held = file.exists() and (file.stat().st_size, file.stat().st_mtime_ns)
        if not (trust_stamp and held == (size, changed)):
            scratch = partial_path(file)
            file.parent.mkdir(parents=True, exist_ok=True)
            gfile.copy(url, str(scratch))
            os.utime(scratch, ns=(changed, changed))
            scratch.replace(file)


@functools.lru_cache(COPIES_KEPT)
def _copy_of(url: str, _stamp: tuple[int, int]) -> tuple[Any, Path]:
    """The folder is removed when it drops out of this cache."""
    with _reading(url), _store(url) as gfile:
        cache_folder().mkdir(parents=True, exist_ok=True)
        folder = tempfile.TemporaryDirectory(dir=cache_folder(), ignore_cleanup_errors=True)
        copy = Path(folder.name, "video").with_suffix(Path(url).suffix)
        gfile.copy(url, str(copy))
    return folder, copy


def _for_each(files: Iterable[Path], work: Callable[[Path], None]) -> None:
    with thread_pool(REQUESTS_AT_ONCE) as pool:
        for job in counted([pool.submit(work, file) for file in files], "Downloading"):
            job.result()


@contextlib.contextmanager
def _reading(url: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{url}: cannot be read ({error.strerror or error}).") from error


@contextlib.contextmanager
def _store(url: str) -> Iterator[Any]:
    """Yields `tf.io.gfile`, whose failures become OSErrors."""
    # By name, as commands that work on local files must not load TensorFlow.
    tf, scheme = import_quietly("tensorflow"), url.partition(":")[0]
    if scheme not in tf.io.gfile.get_registered_schemes():
        if not importlib.util.find_spec("tensorflow_io"):
            raise InputError(
                f'{url}: {scheme}:// needs tensorflow-io. In the clone, run: pip install ".[io]"'
            )
        import_quietly("tensorflow_io")
    try:
        yield tf.io.gfile
    except tf.errors.OpError as error:
        raise OSError(error.message.splitlines()[0]) from error
