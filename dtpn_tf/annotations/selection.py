"""Choosing rows, so that several people's labels of one video are never merged."""

import collections
import re
from collections.abc import Mapping, Sequence

from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.rows import Row, column_key
from dtpn_tf.errors import InputError, some_of

RATER_FIELD = re.compile(
    r"(rater|annotator|observer|experimenter|coder|scorer|labell?er|reviewer|observation)(id|name)?"
    r"|submission|document"
)
SUBJECT_FIELD = re.compile(r"(subject|animal|individual)(id|name)?")


def matching(rows: Sequence[Row], options: LabelOptions) -> list[Row]:
    """The rows that --where keeps."""
    wanted = [(column_key(column), set(values)) for column, values in options.where.items()]
    return [row for row in rows if all(row.fields.get(key) in values for key, values in wanted)]


def select(rows: Sequence[Row], options: LabelOptions, source: object) -> Sequence[Row]:
    if not options.where:
        return rows
    for column, values in options.where.items():
        key = column_key(column)
        present = {row.fields[key] for row in rows if key in row.fields}
        if absent := [value for value in values if value not in present]:
            known = (
                f"Its values: {some_of(sorted(present), 10)}" if present else "It has no such field"
            )
            raise InputError(f"{source}: no row has {column}={absent[0]}. {known}.")
    return matching(rows, options)


def check_sources(rows: Sequence[Row], ids: Mapping[str, str], source: object) -> list[str]:
    """Refuses a video with several raters. Returns a note if a video has several subjects."""
    values = collections.defaultdict(set)
    for video, fields in {
        (row.video, id(row.fields)): (row.video, row.fields) for row in rows
    }.values():
        for key, value in fields.items():
            if value:
                values[ids[video], key].add(value)
    several = [(video, key, sorted(seen)) for (video, key), seen in values.items() if len(seen) > 1]
    for video, key, seen in several:
        if RATER_FIELD.fullmatch(key):
            raise InputError(
                f"{source}: '{video}' is labelled more than once, with {key} {some_of(seen)}. "
                f'Choose with --where COLUMN=VALUE, such as --where "{key}={seen[0]}".'
            )
    pooled = {name for _, key, seen in several if SUBJECT_FIELD.fullmatch(key) for name in seen}
    if pooled:
        return [f"The events of these subjects are pooled: {some_of(sorted(pooled))}."]
    return []
