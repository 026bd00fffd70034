"""Working through many videos, where one bad file never stops the rest."""

import logging
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, TypeVar

from dtpn_tf.errors import InputError, WriteError

if TYPE_CHECKING:
    from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")

log = logging.getLogger(__name__)


def skipping_failures(
    items: Mapping[str, Item],
    work: Callable[[Item], Result],
    failures: dict[str, str],
    bar: "tqdm | None" = None,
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


def usable_cores() -> int:
    """A cluster job may be allowed only some of the machine's cores."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
