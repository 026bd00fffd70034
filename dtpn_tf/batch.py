"""Working through many videos, where one bad file never stops the rest."""

import concurrent.futures
import contextlib
import logging
import os
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from tqdm import tqdm

from dtpn_tf.errors import InputError, WriteError
from dtpn_tf.progress import progress_bar

Item = TypeVar("Item")
Result = TypeVar("Result")

log = logging.getLogger(__name__)


def skipping_failures(
    items: Mapping[str, Item],
    work: Callable[[Item], Result],
    failures: dict[str, str],
    bar: tqdm | None = None,
    quiet: bool = False,
) -> dict[str, Result]:
    """Does `work` for each video. One that fails is reported, noted in `failures` and left out."""
    results = {}
    for video_id, item in items.items():
        try:
            results[video_id] = work(item)
        except WriteError:
            raise
        except InputError as error:
            if not quiet:
                log.warning("%s It is left out.", error)
            failures[video_id] = str(error)
        if bar is not None:
            bar.update()
    return results


def in_threads(
    items: Mapping[str, Item], work: Callable[[Item], Result], failures: dict[str, str], what: str
) -> dict[str, Result]:
    """Like `skipping_failures`, with a video on each core and a progress bar."""
    with thread_pool(usable_cores()) as pool, progress_bar(len(items), what) as bar:
        pending = {video_id: pool.submit(work, item) for video_id, item in items.items()}
        return skipping_failures(pending, lambda job: job.result(), failures, bar)


@contextlib.contextmanager
def thread_pool(workers: int) -> Iterator[concurrent.futures.Executor]:
    """After an error or Ctrl-C, the work that has not begun is dropped."""
    pool = concurrent.futures.ThreadPoolExecutor(workers)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


def usable_cores() -> int:
    """A cluster job may be allowed only some of the machine's cores."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
