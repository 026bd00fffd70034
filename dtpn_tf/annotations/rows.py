"""What every format's reader gives: rows as they stand in the file, not yet checked."""

import dataclasses
import math
import re
import unicodedata
from collections.abc import Mapping
from typing import Any, NamedTuple

from dtpn_tf.annotations.labels import VideoLabels
from dtpn_tf.errors import InputError

MOST_ROWS = 2_000_000
MOST_SECONDS = 1_000_000
NO_FIELDS: Mapping[str, str] = {}


class Row(NamedTuple):
    """A span, a point (no end), or only a mention of a video (no times and no label).

    Attributes:
        place: where a message should send the user.
        fields: other columns, by `column_key`, for choosing and grouping rows.
        problem: why the reader could not make sense of it.
    """

    place: str | int
    video: str
    start: float | None = None
    end: float | None = None
    label: str = ""
    score: float = 1.0
    fields: Mapping[str, str] = NO_FIELDS
    problem: str = ""


@dataclasses.dataclass
class Reading:
    """A file's rows, and what it says of whole videos, which then count as labelled."""

    rows: list[Row] = dataclasses.field(default_factory=list)
    videos: dict[str, VideoLabels] = dataclasses.field(default_factory=dict)
    notes: list[str] = dataclasses.field(default_factory=list)


def span_row(place: str | int, video: str, times: Any, label: Any, **more: Any) -> Row:
    """Makes a row from values of any type. What is no number becomes the row's problem."""
    name = clean_text(label) if isinstance(label, str | int | float) else ""
    try:
        if isinstance(times, str):
            raise TypeError
        start, end = times
        return Row(place, video, float(start), None if end is None else float(end), name, **more)
    except (TypeError, ValueError, OverflowError):
        problem = f"{repr(times)[:60]} is not a start and an end"
        return Row(place, video, label=name, problem=problem, **more)


def problem_of(row: Row) -> str:
    """Why a row cannot be used, or nothing."""
    if row.problem:
        return row.problem
    if not row.video:
        return "names no video"
    if row.start is None:
        return "has no start" if row.label or row.end is not None else ""
    end = row.start if row.end is None else row.end
    if not (0 <= row.start <= MOST_SECONDS and 0 <= end <= MOST_SECONDS):
        return f"{row.start:g} to {end:g} is not between 0 and {MOST_SECONDS:,} seconds"
    if end < row.start:
        return f"ends at {end:g}, before it starts at {row.start:g}"
    if not math.isfinite(row.score):
        return f"has the score {row.score}"
    return "" if row.label else "has no label"


def describe(place: str | int) -> str:
    return f"row {place}" if isinstance(place, int) else place


def check_row_count(count: int, source: object) -> None:
    if count > MOST_ROWS:
        raise InputError(f"{source}: has more than {MOST_ROWS:,} rows, which is the limit.")


def clean_text(value: object) -> str:
    """Without spaces around it, and with each accented letter stored in one way."""
    text = str(value).strip()
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip("\u200b\ufeff ")


def column_key(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", clean_text(header).casefold())
