"""BORIS exports: aggregated (a row an event) and tabular (START and STOP rows)."""

import collections
import dataclasses
from collections.abc import Callable, Iterator
from pathlib import Path

from dtpn_tf.annotations.formats.grids import Grid
from dtpn_tf.annotations.formats.table import read_table
from dtpn_tf.annotations.formats.times import parse_time
from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.rows import Reading, Row, column_key
from dtpn_tf.annotations.selection import matching
from dtpn_tf.errors import InputError, some_of

KEPT_FIELDS = ("behaviortype", "status", "modifiers", "totallength")
# BORIS and a decoder may disagree on a video's length by this many seconds.
LENGTH_TOLERANCE = 1.0

# Gives a video's duration, or None if no videos were given.
Measure = Callable[[str], float | None]


def is_boris(grid: Grid) -> bool:
    keys = set(grid.keys)
    aggregated = {"observationid", "starts", "stops"} <= keys
    tabular = "time" in keys and bool(keys & {"status", "behaviortype"})
    return "behavior" in keys and (aggregated or tabular)


def read_boris(grid: Grid, path: Path, options: LabelOptions, measure: Measure) -> Reading:
    tabular = "starts" not in grid.keys
    times = {"start": "Time", "end": "Time"} if tabular else {}
    options = dataclasses.replace(options, columns={**times, **options.columns})
    rows = read_table(grid, path, options, more=KEPT_FIELDS).rows
    rows = [row._replace(end=None) if _kind(row) == "POINT" else row for row in rows]
    offset = _time_offset(grid, path)

    observations = collections.defaultdict(list)
    for row in _paired(rows) if tabular else rows:
        if row.start is not None:
            row = _shifted(row, offset)
        observations[row.fields.get("observationid")].append(row)
    reading = Reading()
    for group in observations.values():
        reading.rows += _by_video(group, path, measure) if matching(group, options) else group
    return reading


def _kind(row: Row) -> str:
    return (row.fields.get("status") or row.fields.get("behaviortype", "")).upper()


def _time_offset(grid: Grid, path: Path) -> float:
    """The observation's own offset, which BORIS adds to every time."""
    for cells in grid.preamble:
        if len(cells) > 1 and column_key(cells[0]) == "timeoffsets" and cells[1]:
            try:
                return parse_time(cells[1], {"comma" if "," in cells[1] else "point"}, "")
            except ValueError as error:
                raise InputError(f"{path}: the time offset: {error}.") from error
    return 0.0


def _paired(rows: list[Row]) -> Iterator[Row]:
    started: dict[tuple, Row] = {}
    for row in rows:
        key = row.label, *(row.fields.get(k) for k in ("observationid", "subject", "modifiers"))
        if row.problem or row.start is None or _kind(row) == "POINT":
            yield row
        elif _kind(row) == "START":
            if key in started:
                yield started[key]._replace(problem="is a START with no STOP")
            started[key] = row
        elif _kind(row) == "STOP" and key in started:
            yield started.pop(key)._replace(end=row.start)
        else:
            yield row._replace(problem="is neither a START, a POINT, nor the STOP of a START")
    yield from (row._replace(problem="is a START with no STOP") for row in started.values())


def _by_video(rows: list[Row], path: Path, measure: Measure) -> list[Row]:
    """An observation's clock runs on from one of its videos to the next. Restarts it in each."""
    timed = sorted((row for row in rows if row.start is not None), key=lambda row: row.start or 0)
    videos = list(dict.fromkeys(row.video for row in timed))
    lengths = [length for length in map(measure, videos) if length is not None]
    if len(lengths) < len(videos):
        if len(videos) == 1:
            return rows
        raise InputError(
            f"{path}: an observation's times run on across {some_of(videos)}, and the file does "
            "not say where each ends. Give their folder as --videos."
        )
    if not timed:
        return rows

    total = timed[0].fields.get("totallength", "").replace(",", ".")
    unseen = float(total) - sum(lengths) if total.replace(".", "", 1).isdigit() else 0
    # A lone video whose events begin before any other could have ended must be the first.
    is_first = len(videos) == 1 and (timed[0].start or 0) < unseen
    if unseen > LENGTH_TOLERANCE * len(videos) and not is_first:
        raise InputError(
            f"{path}: the observation of {some_of(videos)} is {unseen:.1f} s longer than those "
            "videos, so it has one without events, and its times cannot be placed. "
            "Add an event to that video, or leave the observation out with --where."
        )

    placed = [row for row in rows if row.start is None]
    for row in timed:
        number = videos.index(row.video)
        row = _shifted(row, sum(lengths[:number]))
        while row.end is not None and row.end > lengths[number] and number + 1 < len(videos):
            placed.append(row._replace(end=max(lengths[number], row.start or 0)))
            row = row._replace(video=videos[number + 1], start=0.0, end=row.end - lengths[number])
            number += 1
        placed.append(row)
    return placed


def _shifted(row: Row, seconds: float) -> Row:
    start, end = (None if t is None else round(t - seconds, 6) for t in (row.start, row.end))
    if start is not None and seconds and -LENGTH_TOLERANCE < start < 0:
        start = 0.0
    return row._replace(start=start, end=end)
