"""Finding and checking a job's inputs, before any long work starts."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from dtpn_tf.batch import skipping_failures
from dtpn_tf.errors import InputError
from dtpn_tf.progress import progress_bar
from dtpn_tf.storage.files import PathLike, as_paths
from dtpn_tf.storage.remote import url_of
from dtpn_tf.video.decoding import check_video
from dtpn_tf.video.discovery import find_files, need_files
from dtpn_tf.video.resizing import Crop


def find_videos(
    paths: PathLike | Sequence[PathLike], ids: Iterable[str] | None = None
) -> dict[str, Path]:
    """The videos among files and folders, by id: all of them, or the named ones."""
    paths = as_paths(paths)
    files = find_files(paths)
    return files if ids is None else need_files(ids, files, ", ".join(map(str, paths)))


def refuse_unreadable(videos: Mapping[str, Path], crop: Crop | None) -> None:
    """Names all the bad files in one message."""
    failures: dict[str, str] = {}
    _readable(videos, crop, failures, quiet=True)
    if failures:
        raise InputError("\n".join(failures.values()))


def skip_unreadable(
    videos: Mapping[str, Path], crop: Crop | None, failures: dict[str, str]
) -> dict[str, Path]:
    """For a batch that goes on without the bad files, but says so before it starts."""
    if len(videos) == 1:
        refuse_unreadable(videos, crop)
        return dict(videos)
    readable = _readable(videos, crop, failures, quiet=False)
    if not readable:
        raise InputError("None of the videos can be used.")
    return {video_id: videos[video_id] for video_id in readable}


def _readable(
    videos: Mapping[str, Path], crop: Crop | None, failures: dict[str, str], quiet: bool
) -> list[str]:
    def check(path: Path) -> None:
        # A remote video would have to be downloaded twice. Its faults show when its turn comes.
        if not url_of(path):
            check_video(path, crop)

    with progress_bar(len(videos), "Checking videos") as bar:
        return list(skipping_failures(videos, check, failures, bar, quiet))
