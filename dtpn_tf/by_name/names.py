"""The names to look for, as users give them."""

import os
import re
from collections.abc import Sequence

from dtpn_tf.annotations.rows import clean_text
from dtpn_tf.errors import InputError
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.remote import fetched
from dtpn_tf.storage.text import read_text

MOST_NAMES = 1000
FILE_SUFFIXES = (".txt", ".csv")


def read_names(source: PathLike | Sequence[str]) -> list[str]:
    """Takes a list, one text with commas between the names, or a file with a name on each line."""
    if isinstance(source, os.PathLike) or str(source).lower().endswith(FILE_SUFFIXES):
        lines = map(clean_text, read_text(fetched(str(source))).splitlines())
        # A spreadsheet puts quotes around a name with a comma, and pads rows with delimiters.
        given = [line.strip('",;\t') for line in lines if not line.startswith("#")]
    else:
        given = re.split("[,;\n]", source) if isinstance(source, str) else list(source)
    names: dict[str, str] = {}
    for name in filter(None, map(clean_text, given)):
        names.setdefault(as_phrase(name), name)
    if not 0 < len(names) <= MOST_NAMES or "" in names:
        raise InputError(f'--labels takes 1 to {MOST_NAMES:,} names, such as "push ups,squats".')
    return list(names.values())


def as_phrase(name: str) -> str:
    """Class names such as PushUps and push_ups, as the words that the text tower knows."""
    return " ".join(re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).lower().split())
