"""Which column of a table holds what."""

import re
from collections.abc import Mapping
from pathlib import Path

from dtpn_tf.annotations.formats.grids import Grid
from dtpn_tf.annotations.rows import column_key
from dtpn_tf.errors import InputError, some_of

_SECONDS = r"(time|timestamp)?(in)?(s|sec|secs|seconds|ms|msec|milliseconds|h*m+s+m?s?)?"
_START, _END = "(time|t)?(start|begin|onset|from)", "(time|t)?(end|stop|offset|finish|to)"

# For each role, patterns of `column_key`s. The first pattern that any column fits decides.
USUAL_NAMES = {
    "video": (
        r"(video|clip|movie|recording|mediafile)(id|name|file|filename|path)?",
        r"file(name|path)?|id|path|youtubeid",
    ),
    "start": (_START + _SECONDS, _START + r"frames?|frame" + _START),
    "end": (_END + _SECONDS, _END + r"frames?|frame" + _END),
    "length": (r"(duration|length)" + _SECONDS,),
    "label": (
        r"(label|class|behaviou?r|action|activity)(name|label)?",
        r"event|type|eventtype|category|annotation|code|verb|noun|narration",
    ),
    "subset": (r"subset|split|partition", r"set"),
}
_ANY_NAME = re.compile("|".join(name for names in USUAL_NAMES.values() for name in names))


def is_known(key: str, named: Mapping[str, str]) -> bool:
    return bool(_ANY_NAME.fullmatch(key)) or key in map(column_key, named.values())


def find_column(grid: Grid, role: str, named: Mapping[str, str], path: Path) -> int | None:
    """The column that `--columns` names for a role, or else the one with a usual name."""
    keys, taken = grid.keys, set(map(column_key, named.values()))
    if role in named:
        return index_of(grid, named[role], path)
    for pattern in USUAL_NAMES[role]:
        fitting = [
            i for i, key in enumerate(keys) if re.fullmatch(pattern, key) and key not in taken
        ]
        if len(fitting) > 1:
            names = [grid.header[i] for i in fitting]
            raise InputError(
                f"{path}: the {role} could be in any of the columns {some_of(names)}. "
                f"Choose with --columns {role}=NAME."
            )
        if fitting:
            return fitting[0]
    return None


def need_column(grid: Grid, role: str, named: Mapping[str, str], path: Path) -> int:
    column = find_column(grid, role, named, path)
    if column is None:
        raise InputError(
            f"{path}: has no column known as the {role}, among {some_of(grid.header, 20)[:400]}. "
            f"Name it with --columns {role}=NAME."
        )
    return column


def index_of(grid: Grid, name: str, path: Path) -> int:
    count = grid.keys.count(column_key(name))
    if count != 1:
        raise InputError(
            f"{path}: has {count or 'no'} columns named '{name}', among {some_of(grid.header, 20)}."
        )
    return grid.keys.index(column_key(name))


def seconds_per_unit(header: str, label_fps: float | None, path: Path) -> float:
    words = re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower())
    if "frame" in column_key(header):
        if not label_fps:
            raise InputError(f"{path}: '{header}' counts frames. Give their rate as --label_fps.")
        return 1 / label_fps
    if ":" in header:
        return 1
    units = {"ms": 1e-3, "msec": 1e-3, "milliseconds": 1e-3, "min": 60, "minutes": 60}
    return units.get(words[-1], 1) if words else 1
