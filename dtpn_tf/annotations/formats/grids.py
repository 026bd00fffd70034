"""A CSV, TSV or xlsx file as rows of text, from its header row down."""

import csv
import dataclasses
import datetime
import io
import itertools
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from dtpn_tf.annotations.rows import check_row_count, clean_text, column_key
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.storage.text import MOST_BYTES, read_limited, read_text

# A header is looked for this far down, below titles and preambles.
HEADER_ROWS = 200
MOST_COLUMNS = 1000
# A spreadsheet runs a cell that starts like this as a formula, unless an apostrophe leads.
FORMULA = re.compile(r"'*[=+\-@\t\r]")

Cells = list[str]


@dataclasses.dataclass
class Grid:
    preamble: list[Cells]
    header: Cells
    rows: list[tuple[int, Cells]]  # each with its number, as a spreadsheet shows it
    delimiter: str

    @property
    def keys(self) -> list[str]:
        return [column_key(name) for name in self.header]


def read_grid(path: Path, sheet: str | None, known: Callable[[str], bool]) -> Grid:
    """The header is the row with the most cells whose `column_key` is `known`."""

    def best_header(rows: Iterable[Cells]) -> tuple[int, int]:
        top = itertools.islice(rows, HEADER_ROWS)
        counts = [sum(known(column_key(cell)) for cell in row[:MOST_COLUMNS]) for row in top] or [0]
        return max(counts), counts.index(max(counts))

    if path.suffix.lower() in (".xlsx", ".xlsm"):
        rows, delimiter = _chosen_sheet(path, sheet, lambda rows: best_header(rows)[0] > 1), ""
    else:
        text = read_text(path)
        check_row_count(text.count("\n") - HEADER_ROWS, path)
        delimiter = max(",;\t|", key=lambda mark: best_header(_lines(text[:200_000], mark, None)))
        rows = _lines(text, delimiter, path)
    top = list(itertools.islice(rows, HEADER_ROWS))
    if not any(map(any, top)):
        raise InputError(f"{path}: is empty.")
    count, at = best_header(top)
    at = at if count else next(number for number, row in enumerate(top) if any(row))
    if len(top[at]) > MOST_COLUMNS:
        raise InputError(f"{path}: has more than {MOST_COLUMNS:,} columns, which is the limit.")
    body = []
    for number, row in enumerate(itertools.chain(top[at + 1 :], rows), start=at + 2):
        check_row_count(number - at - 1, path)
        if any(row) and row != top[at]:
            body.append((number, row))
    return Grid(top[:at], top[at], body, delimiter)


def as_text_cell(text: str) -> str:
    return f"'{text}" if FORMULA.match(text) else text


def _cell(text: str) -> str:
    return clean_text(text[1:] if text[:1] == "'" and FORMULA.match(text) else text)


def _lines(text: str, delimiter: str, path: Path | None) -> Iterator[Cells]:
    """With no `path`, this is only a trial of a delimiter, and faults end it quietly."""
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=True)
    line, clean = 0, str.strip if text.isascii() and "'" not in text else _cell
    try:
        for row in reader:
            # An unclosed quote swallows the rest of the file into one cell.
            if reader.line_num > line + 1 and _swallowed(row[-1], text):
                raise csv.Error("a quote is never closed")
            line = reader.line_num
            yield list(map(clean, row))
    except csv.Error as error:
        if path:
            raise InputError(f"{path}: line {line + 1}: is not a table ({error}).") from error


def _swallowed(cell: str, text: str) -> bool:
    return "\n" in cell.strip("\r\n").replace("\r", "\n") and text.endswith(cell[-20:])


def _chosen_sheet(
    path: Path, wanted: str | None, has_header: Callable[[Iterable[Cells]], bool]
) -> Iterator[Cells]:
    import openpyxl

    content = io.BytesIO(read_limited(path))
    try:
        if sum(part.file_size for part in zipfile.ZipFile(content).infolist()) > MOST_BYTES:
            raise InputError(f"{path}: unpacks to more than the limit of {MOST_BYTES >> 20} MB.")
        with warnings.catch_warnings(action="ignore"):
            sheets = openpyxl.load_workbook(content, read_only=True, data_only=True).worksheets

        def rows_of(sheet: Any) -> Iterator[Cells]:
            sheet.reset_dimensions()  # Many programs store a wrong size.
            return ([_shown(cell) for cell in row] for row in sheet.iter_rows())

        if wanted:
            fitting = [sheet for sheet in sheets if sheet.title == wanted]
        else:
            fitting = [sheet for sheet in sheets if has_header(rows_of(sheet))] or sheets[:1]
        if len(fitting) != 1:
            names = some_of(sheet.title for sheet in fitting or sheets)
            raise InputError(f"{path}: choose a sheet with --sheet. It has {names}.")
        yield from rows_of(fitting[0])
    except (zipfile.BadZipFile, OSError, LookupError, SyntaxError, TypeError, ValueError) as error:
        raise InputError(f"{path}: is not a whole xlsx workbook ({error}).") from error


def _shown(cell: Any) -> str:
    """A cell as it was typed, as near as that can be told."""
    value = cell.value
    if isinstance(value, datetime.time):
        value = datetime.datetime.combine(datetime.date.min, value) - datetime.datetime.min
    if isinstance(value, datetime.timedelta):
        # Excel takes a typed 1:02 for hours and minutes; in a CSV it is minutes and seconds.
        return repr(value.total_seconds() / (1 if "s" in cell.number_format.lower() else 60))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else _cell(str(value))
