"""From a file's rows to labels: the same checks and choices for every format."""

import collections
import dataclasses
import re
from collections.abc import Mapping, Sequence

from dtpn_tf.annotations.ids import ids_of
from dtpn_tf.annotations.labels import Annotations, VideoLabels, subset_name
from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.rows import Reading, Row, column_key, describe, problem_of
from dtpn_tf.annotations.selection import check_sources, select
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.segments.events import Segment

MOST_ROWS_NAMED = 50


def to_annotations(
    reading: Reading, source: object, options: LabelOptions, keep_empty: bool = False
) -> Annotations:
    notes = list(reading.notes)
    rows = select(reading.rows, options, source)
    ids = ids_of(row.video for row in rows)
    notes += check_sources(rows, ids, source)
    rows = good_rows(
        _of_classes(rows, options.classes, source), source, options.skip_bad_rows, notes
    )
    if not rows:
        raise InputError(f"{source}: holds no labels.")

    by_video = collections.defaultdict(list)
    for row in rows:
        by_video[ids[row.video]].append(row)
    with_length = {row.label for row in rows if row.end is not None and row.end != row.start}
    points: collections.Counter[str] = collections.Counter()
    empty = 0
    videos = {}
    for video_id, own in by_video.items():
        segments = []
        for row in own:
            if row.start is None:
                continue
            if row.end is not None and (
                row.end > row.start or (keep_empty and row.label in with_length)
            ):
                segments.append(Segment(row.start, row.end, row.label))
            elif row.end is not None and row.label in with_length:
                empty += 1
            elif options.point_seconds:
                half = options.point_seconds / 2
                start, end = round(max(row.start - half, 0), 6), round(row.start + half, 6)
                segments.append(Segment(start, end, row.label))
            else:
                points[row.label] += 1
        stated = reading.videos.get(own[0].video, VideoLabels())
        subset = _one_value(own, "subset", video_id, source)
        group = options.group and _one_value(own, options.group, video_id, source)
        if options.group and not group:
            raise InputError(f"{source}: '{video_id}' has no {options.group}, which --group needs.")
        videos[video_id] = dataclasses.replace(
            stated,
            segments=tuple(sorted(segments)),
            subset=subset or stated.subset,
            group=group or stated.group,
        )

    if empty:
        notes.append(f"Empty spans left out: {empty}.")
    if points:
        notes.append(
            f"Point events of {some_of(sorted(points))} left out: {points.total()}. "
            "--point_seconds makes spans of them."
        )
    return Annotations(str(source), videos, (*notes, *_doubts(videos)), frozenset(points))


def good_rows(rows: Sequence[Row], source: object, skip: bool, notes: list[str]) -> Sequence[Row]:
    """Refuses all bad rows in one message, or leaves them out with a note."""
    problems = [problem_of(row) for row in rows]
    bad = [(row.place, problem) for row, problem in zip(rows, problems, strict=True) if problem]
    if not bad:
        return rows
    if not skip:
        lines = [f"  {describe(place)}: {problem}" for place, problem in bad[:MOST_ROWS_NAMED]]
        lines += [f"  and {len(bad) - len(lines)} more"] if len(bad) > len(lines) else []
        head = f"{source}: has bad rows. Correct them, or go on without them by --skip_bad_rows."
        raise InputError("\n".join([head, *lines]))
    notes.append(f"Bad rows left out: {len(bad)} ({some_of(describe(place) for place, _ in bad)}).")
    return [row for row, problem in zip(rows, problems, strict=True) if not problem]


def _of_classes(rows: Sequence[Row], classes: Sequence[str], source: object) -> Sequence[Row]:
    """A row of another class still says that its video was watched."""
    if not classes:
        return rows
    present, wanted = {row.label for row in rows if row.label}, {*classes, ""}
    if unknown := [name for name in classes if name not in present]:
        raise InputError(
            f"{source}: has no class {some_of(unknown)}. It has {some_of(sorted(present), 20)}."
        )
    return [
        row if row.label in wanted else Row(row.place, row.video, fields=row.fields) for row in rows
    ]


def _one_value(rows: Sequence[Row], column: str, video_id: str, source: object) -> str | None:
    key = column_key(column)
    values = {row.fields.get(key, "") for row in rows}
    values = (set(map(subset_name, values)) if key == "subset" else values) - {""}
    if len(values) > 1:
        raise InputError(
            f"{source}: '{video_id}' has more than one {column}: {some_of(sorted(values))}."
        )
    return values.pop() if values else None


def _doubts(videos: Mapping[str, VideoLabels]) -> list[str]:
    """What is kept as it is, but is probably a slip."""
    spellings = collections.defaultdict(list)
    for label in sorted({row.label for video in videos.values() for row in video.segments}):
        spellings[re.sub(r"[\s_]+", "", label.casefold())].append(repr(label))
    notes = [
        f"These differ only in case or spacing, and count as different classes: {some_of(alike)}."
        for alike in spellings.values()
        if len(alike) > 1
    ]
    if repeats := sum(len(video.segments) - len(set(video.segments)) for video in videos.values()):
        notes.append(f"Spans that repeat another exactly: {repeats}.")
    outside = [video_id for video_id, video in videos.items() if not video.subset]
    if 0 < len(outside) < len(videos):
        notes.append(f"In no subset, so neither trained on nor scored: {some_of(outside)}.")
    return notes
