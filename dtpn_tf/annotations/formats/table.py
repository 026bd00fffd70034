"""Plain tables of video, start, end and label; Charades; and the project's own CSV."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from dtpn_tf.annotations.formats.columns import find_column, index_of, need_column, seconds_per_unit
from dtpn_tf.annotations.formats.grids import Cells, Grid, as_text_cell
from dtpn_tf.annotations.formats.times import MISSING, decimal_marks, parse_time
from dtpn_tf.annotations.labels import VideoLabels
from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.rows import Reading, Row, column_key, span_row
from dtpn_tf.annotations.selection import RATER_FIELD, SUBJECT_FIELD
from dtpn_tf.segments.events import Detection

OWN_HEADER = ["video", "start", "end", "label", "score"]


def read_table(
    grid: Grid, path: Path, options: LabelOptions, only_label: str = "", more: Sequence[str] = ()
) -> Reading:
    """With `only_label`, the table needs no labels. `more` are further columns to keep."""
    named = options.columns
    video, start = (need_column(grid, role, named, path) for role in ("video", "start"))
    end = None if "length" in named else find_column(grid, "end", named, path)
    length = find_column(grid, "length", named, path) if end is None else None
    if end is None:
        end = need_column(grid, "end", named, path) if length is None else length
    label = None if only_label else need_column(grid, "label", named, path)
    score = 4 if grid.header == OWN_HEADER else None
    time_in = _time_reader(grid, (start, end), path, options)
    fields_in = _field_reader(grid, path, options, more)

    rows, width = [], len(grid.header)
    for number, cells in grid.rows:
        cells += [""] * (width - len(cells))
        name = only_label if label is None else cells[label]
        row = Row(number, cells[video], label=name, fields=fields_in(cells))
        try:
            if any(cells[width:]):
                raise ValueError("has more cells than the header; is a comma unquoted?")
            if not MISSING.issuperset(map(str.lower, (cells[start], cells[end], name))):
                first, last = time_in(cells, start), time_in(cells, end)
                if first is not None and last is not None and length is not None:
                    last += first
                certainty = float(cells[score].replace(",", ".") or 1) if score else 1.0
                row = Row(number, row.video, first, last, name, certainty, row.fields)
            else:
                row = row._replace(label="")
        except ValueError as error:
            row = row._replace(problem=str(error))
        rows.append(row)
    return Reading(rows)


def is_charades(grid: Grid) -> bool:
    return {"id", "actions", "length"} <= set(grid.keys)


def read_charades(grid: Grid, path: Path, options: LabelOptions) -> Reading:
    """A row a video, with its spans packed in one cell as `c092 11.90 21.20;c147 0.00 12.60`."""
    reading, fields_in = Reading(), _field_reader(grid, path, options, ())
    video, actions, length = map(grid.keys.index, ("id", "actions", "length"))
    for number, cells in grid.rows:
        cells += [""] * (len(grid.header) - len(cells))
        fields = fields_in(cells)
        try:
            duration = parse_time(cells[length], {"point"}, grid.delimiter)
        except ValueError as error:
            reading.rows.append(Row(number, cells[video], fields=fields, problem=str(error)))
            continue
        reading.videos[cells[video]] = VideoLabels(duration=duration)
        packed = [action.split() for action in cells[actions].split(";") if action.strip()]
        rows = [
            span_row(number, cells[video], times, name, fields=fields) for name, *times in packed
        ]
        reading.rows += rows or [Row(number, cells[video], fields=fields)]
    return reading


def result_rows(results: Mapping[str, Sequence[Detection]]) -> Iterator[Sequence[object]]:
    """A video with no events gets a row with its name alone."""
    yield OWN_HEADER
    for video_id, events in results.items():
        name = as_text_cell(video_id)
        for event in events:
            yield name, event.start, event.end, as_text_cell(event.label), round(event.score, 4)
        if not events:
            yield name, "", "", "", ""


def _time_reader(
    grid: Grid, columns: tuple[int, int], path: Path, options: LabelOptions
) -> Callable[[Cells, int], float | None]:
    units = {i: seconds_per_unit(grid.header[i], options.label_fps, path) for i in columns}
    texts = [cells[i] for _, cells in grid.rows for i in columns if i < len(cells)]
    has_commas = any("," in text for text in texts)
    if options.decimal:
        marks = {options.decimal}
    else:
        marks = decimal_marks(texts) if has_commas else {"point"}
    is_plain = re.compile(r"\d+(\.\d+)?" if marks == {"point"} else r"\d+").fullmatch

    def time_in(cells: Cells, column: int) -> float | None:
        text = cells[column]
        if not text:
            return None
        value = float(text) if is_plain(text) else parse_time(text, marks, grid.delimiter)
        return value if ":" in text else value * units[column]

    return time_in


def _field_reader(
    grid: Grid, path: Path, options: LabelOptions, more: Sequence[str]
) -> Callable[[Cells], Mapping[str, str]]:
    """Keeps only the columns that can matter, and one copy of each combination of their values."""
    asked = [*options.where, *([options.group] if options.group else [])]
    columns = {column_key(name): index_of(grid, name, path) for name in asked}
    for i, key in enumerate(grid.keys):
        if RATER_FIELD.fullmatch(key) or SUBJECT_FIELD.fullmatch(key) or key in more:
            columns[key] = i
    if (subset := find_column(grid, "subset", options.columns, path)) is not None:
        columns["subset"] = subset
    seen: dict[tuple[str, ...], Mapping[str, str]] = {}

    def fields_in(cells: Cells) -> Mapping[str, str]:
        values = tuple([cells[i] for i in columns.values()])
        if values not in seen:
            seen[values] = dict(zip(columns, values, strict=True))
        return seen[values]

    return fields_in
