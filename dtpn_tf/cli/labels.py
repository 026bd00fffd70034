"""The flags that go with --annotations, in every command that has it."""

import dataclasses
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.cli import options
from dtpn_tf.errors import InputError
from dtpn_tf.storage.files import as_paths

if TYPE_CHECKING:
    from dtpn_tf.annotations.labels import Annotations

NAMES = [*(field.name for field in dataclasses.fields(LabelOptions)), "skip_missing"]


def define(flags: options.Flags, about: str = "The label file, in any format.") -> None:
    options.repeated(flags, "annotations", about)
    options.several(flags, "columns", "Name a table's columns: video=ID,label=type.")
    options.repeated(flags, "where", "COLUMN=VALUE: take only such rows.")
    options.several(flags, "classes", "Take only these classes.")
    options.several(flags, "tier", "The ELAN tiers, or VIA attributes, to take.")
    options.text(flags, "sheet", "The sheet of a workbook.")
    options.text(flags, "group", "A column, such as animal, whose videos are held out together.")
    options.text(flags, "decimal", "point or comma, where a table's numbers do not show which.")
    options.number(flags, "label_fps", "The frame rate, where labels count frames.")
    options.number(flags, "point_seconds", "Make each point event a span this long, around it.")
    options.text(flags, "labelled", "A table of video, start, end: the ranges that were watched.")
    options.switch(flags, "skip_bad_rows", "Leave out the rows that would be refused.")
    options.switch(flags, "skip_missing", "Leave out the labelled videos that have no file.")


def read(flags: options.Flags, keep_empty: bool = False) -> "Annotations | None":
    from dtpn_tf.jobs.labels import read_labels

    given = {name: value for name, value in options.given(flags).items() if name in NAMES}
    if not flags.annotations:
        if stray := [name for name, value in given.items() if value]:
            raise InputError(f"--{stray[0]} needs --annotations.")
        return None
    given["columns"] = dict(_pairs("columns", flags.columns))
    given["where"] = {}
    for column, value in _pairs("where", flags.where):
        given["where"].setdefault(column, []).append(value)
    folder = flags.videos or options.given(flags).get("features")
    return read_labels(flags.annotations, folder, keep_empty=keep_empty, **given)


def job_arguments(flags: options.Flags, keep_empty: bool = False) -> dict[str, Any]:
    """All given flags, with the labels in place of those that say how to read them."""
    others = {name: value for name, value in options.given(flags).items() if name not in NAMES}
    return {**others, "annotations": read(flags, keep_empty)}


def check_output(flags: options.Flags) -> None:
    """Refuses to write over an input, which may be someone's only copy."""
    for name in ("annotations", "labelled", "detections", "boxes", "groups", "labels"):
        sources = as_paths(flags[name].value or []) if name in flags else []
        if flags.output and Path(flags.output).resolve() in (Path(s).resolve() for s in sources):
            raise InputError(f"{flags.output}: is also --{name}. Choose another --output.")


def _pairs(flag: str, items: list[str] | None) -> list[tuple[str, str]]:
    parts = [item.partition("=") for item in items or ()]
    if wrong := [name for name, equals, _ in parts if not equals]:
        raise InputError(f"--{flag} takes NAME=VALUE, not '{wrong[0]}'.")
    return [(name.strip(), value.strip()) for name, _, value in parts]
