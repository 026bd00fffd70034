"""Reading the files that users bring, within limits."""

import collections
from pathlib import Path
from typing import Any

from dtpn_tf.errors import InputError
from dtpn_tf.storage.files import PathLike, parse_json, read_bytes

MOST_BYTES = 512 << 20


def read_limited(path: PathLike) -> bytes:
    if Path(path).is_file() and Path(path).stat().st_size > MOST_BYTES:
        raise InputError(f"{path}: is larger than the limit of {MOST_BYTES >> 20} MB.")
    return read_bytes(path)


def read_text(path: PathLike) -> str:
    """Follows a byte-order mark, and else reads UTF-8 or what Excel on Windows saves."""
    from bs4.dammit import UnicodeDammit

    return (
        UnicodeDammit(read_limited(path), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    )


def read_user_json(path: PathLike) -> Any:
    """Refuses a repeated key, where `json` would keep one video's labels and lose the other's."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        content = dict(pairs)
        if len(content) < len(pairs):
            [(key, _)] = collections.Counter(key for key, _ in pairs).most_common(1)
            raise InputError(f"{path}: has the key '{key}' twice in one object.")
        return content

    return parse_json(read_limited(path), path, object_pairs_hook=without_repeats)
