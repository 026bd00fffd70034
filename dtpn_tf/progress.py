"""Progress of long work: a bar on a terminal or in a notebook, and else a message now and then."""

import io
import logging
import sys
import warnings
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

from tqdm import TqdmWarning, tqdm

Item = TypeVar("Item")
# Is told each share of a video that is done.
Advance = Callable[[float], object]

# Quick work shows nothing.
SECONDS_BEFORE_BAR, SECONDS_BETWEEN_MESSAGES = 0.5, 60

log = logging.getLogger(__name__)

# Shares of a video can add up to a hair more than the whole.
warnings.filterwarnings("ignore", "clamping frac", TqdmWarning)


def progress_bar(total: int, what: str, done: int = 0) -> tqdm:
    common = {"total": total, "initial": done, "desc": what, "leave": False, "miniters": 0}
    if sys.stderr.isatty() or "ipykernel" in sys.modules:
        layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"
        return tqdm(bar_format=layout, delay=SECONDS_BEFORE_BAR, smoothing=0.05, **common)
    layout, wait = "{desc}: {percentage:.0f}%, {remaining} left.", SECONDS_BETWEEN_MESSAGES
    return _Messages(bar_format=layout, delay=wait, mininterval=wait, file=io.StringIO(), **common)


def counted(items: Collection[Item], what: str) -> Iterator[Item]:
    with progress_bar(len(items), what) as bar:
        for item in items:
            yield item
            bar.update()


def unseen(share: float) -> None:
    """The `Advance` of work that has no bar."""


class ProgressAwareHandler(logging.Handler):
    """Prints messages above a progress bar, not through it."""

    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(self.format(record), file=sys.stderr)


class _Messages(tqdm):
    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        # An empty message would wipe a bar.
        if msg is None:
            log.info("%s", str(self))
