"""Working through many videos, where one bad file never stops the rest."""

import logging
from collections.abc import Callable, Mapping
from typing import TypeVar

from dtpn_tf.errors import InputError, WriteError

Item = TypeVar("Item")
Result = TypeVar("Result")

log = logging.getLogger(__name__)


def skipping_failures(
    items: Mapping[str, Item], work: Callable[[Item], Result], failures: dict[str, str]
) -> dict[str, Result]:
    """Does `work` for each video. One that fails is reported, noted in `failures` and left out."""
    results = {}
    for video_id, item in items.items():
        try:
            results[video_id] = work(item)
        except WriteError:
            raise
        except InputError as error:
            log.warning("%s It is left out.", error)
            failures[video_id] = str(error)
    return results
