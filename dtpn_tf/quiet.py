"""Hiding what TensorFlow and LiteRT print as they start. TF_CPP_MIN_LOG_LEVEL=0 shows it all."""

import contextlib
import importlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType

STDERR = 2


@contextlib.contextmanager
def native_messages_hidden() -> Iterator[None]:
    """Some lines go straight to the descriptor, before any log level is read."""
    if os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3") == "0":
        yield
        return
    from tqdm import tqdm

    # Our own messages take this lock, so another thread's wait and are not lost.
    with tqdm.get_lock(), Path(os.devnull).open("wb") as nowhere:
        shown = os.dup(STDERR)
        try:
            os.dup2(nowhere.fileno(), STDERR)
            yield
        finally:
            os.dup2(shown, STDERR)
            os.close(shown)


def import_quietly(name: str) -> ModuleType:
    if name in sys.modules:
        return importlib.import_module(name)
    try:
        with native_messages_hidden():
            return importlib.import_module(name)
    except AttributeError as error:
        # From a package's `__getattr__`, Python would drop this for "cannot import name".
        raise ImportError(f"{name} failed to load.") from error
