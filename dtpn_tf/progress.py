"""Progress of long work, on a terminal's stderr."""

import logging
import sys
import warnings

from tqdm import TqdmWarning, tqdm

# Shares of a video can add up to a hair more than the whole.
warnings.filterwarnings("ignore", "clamping frac", TqdmWarning)


def progress_bar(total: int, what: str, done: int = 0) -> tqdm:
    layout = "{desc} {percentage:3.0f}% |{bar}| {elapsed} gone, {remaining} left"
    return tqdm(total=total, initial=done, desc=what, bar_format=layout, disable=None, leave=False)


class ProgressAwareHandler(logging.Handler):
    """Prints messages above a progress bar, not through it."""

    def emit(self, record: logging.LogRecord) -> None:
        tqdm.write(self.format(record), file=sys.stderr)
