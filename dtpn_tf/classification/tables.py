"""Tables about clips: the user's own boxes, and columns to group clips by."""

import collections
import logging
import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np

from dtpn_tf.annotations.formats.columns import find_column, index_of, is_known, seconds_per_unit
from dtpn_tf.annotations.formats.grids import Cells, Grid, read_grid
from dtpn_tf.annotations.formats.times import decimal_marks, parse_time
from dtpn_tf.annotations.ids import ids_of, match_ids
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.remote import fetched

BOX_COLUMNS = ("x", "y", "width", "height")
TIME_COLUMNS = ("time", "times", "timems", "t", "seconds", "timestamp")

Value = TypeVar("Value")

log = logging.getLogger(__name__)


def read_boxes(source: PathLike, videos: Iterable[str]) -> dict[str, np.ndarray]:
    """Returns (boxes, 5) for each video in the table: seconds, then x, y, width and height."""
    path = fetched(source)
    grid = read_grid(path, None, lambda key: key in BOX_COLUMNS or is_known(key, {}))
    columns = [index_of(grid, name, path) for name in BOX_COLUMNS]
    timed = [number for number, key in enumerate(grid.keys) if key in TIME_COLUMNS][:1]
    unit = seconds_per_unit(grid.header[timed[0]], None, path) if timed else 0
    rows = _rows_by_video(grid, path)
    marks = decimal_marks(cells[i] for _, cells in grid.rows for i in columns + timed)
    boxes = {}
    for name, own in rows.items():
        values = []
        for number, cells in own:
            try:
                *box, time = [
                    *(parse_time(cells[i], marks, grid.delimiter) for i in columns + timed),
                    0,
                ][:5]
                if min(box[2:]) <= 0 or not math.isfinite(sum(box) + time):
                    raise ValueError("a box needs a finite width and height above 0")
            except ValueError as error:
                cause = str(error).replace("a time", "a number")
                raise InputError(f"{path}: row {number}: {cause}.") from error
            values.append([time * unit, *box])
        boxes[name] = np.array(sorted(values))
        if not np.diff(boxes[name][:, 0]).all():
            raise InputError(
                f"{path}: gives '{name}' two boxes at once. A 'time' column parts them."
            )
    return _for_videos(boxes, videos, path)


def read_groups(source: PathLike, videos: Iterable[str]) -> dict[str, dict[str, str]]:
    """Returns, for each column but the video's, each video's value."""
    path = fetched(source)
    grid = read_grid(path, None, lambda key: is_known(key, {}))
    rows = _for_videos(_rows_by_video(grid, path), videos, path)
    named = _video_column(grid, path)
    groups = {}
    for column, title in enumerate(grid.header):
        values = {name: {cells[column] for _, cells in own} for name, own in rows.items()}
        if title and column != named:
            if mixed := [name for name, seen in values.items() if len(seen) > 1]:
                raise InputError(f"{path}: gives {some_of(mixed)} more than one {title}.")
            groups[title] = {name: seen.pop() for name, seen in values.items()}
    if not groups:
        raise InputError(f"{path}: has no column to group by, beside the video's.")
    return groups


def _video_column(grid: Grid, path: Path) -> int:
    column = find_column(grid, "video", {}, path)
    return index_of(grid, "video", path) if column is None else column


def _rows_by_video(grid: Grid, path: Path) -> dict[str, list[tuple[int, Cells]]]:
    named, rows = _video_column(grid, path), collections.defaultdict(list)
    for number, cells in grid.rows:
        if any(cells[len(grid.header) :]):
            raise InputError(f"{path}: row {number} has more cells than the header.")
        cells += [""] * (len(grid.header) - len(cells))
    ids = ids_of(cells[named] for _, cells in grid.rows)
    for number, cells in grid.rows:
        rows[ids[cells[named]]].append((number, cells))
    return rows


def _for_videos(table: Mapping[str, Value], videos: Iterable[str], path: Path) -> dict[str, Value]:
    ids = ids_of(videos)
    matched = match_ids(ids.values(), table, path)
    if not matched:
        raise InputError(f"{path}: names none of the clips, such as {some_of(sorted(ids), 3)}.")
    used = {name.casefold() for name in matched.values()}
    if twice := [name for name in set(table) - set(matched.values()) if name.casefold() in used]:
        raise InputError(f"{path}: spells {some_of(sorted(twice))} in more than one way.")
    if lacking := sorted(name for name, own in ids.items() if own not in matched):
        log.warning("%s: has no row for %d clips (%s).", path, len(lacking), some_of(lacking))
    return {name: table[matched[own]] for name, own in sorted(ids.items()) if own in matched}
