"""Telling a label file's format, and reading it into `Annotations`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dtpn_tf.annotations.checking import to_annotations
from dtpn_tf.annotations.formats import activitynet, boris, table, thumos
from dtpn_tf.annotations.formats.columns import is_known
from dtpn_tf.annotations.formats.elan import read_elan
from dtpn_tf.annotations.formats.grids import read_grid
from dtpn_tf.annotations.formats.label_studio import read_label_studio
from dtpn_tf.annotations.formats.via import read_via
from dtpn_tf.annotations.formats.webvtt import read_webvtt
from dtpn_tf.annotations.joining import joined
from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.rows import Reading, Row, check_row_count, describe
from dtpn_tf.annotations.watched import with_watched_ranges
from dtpn_tf.errors import InputError
from dtpn_tf.storage.files import PathLike, as_paths
from dtpn_tf.storage.remote import fetched
from dtpn_tf.storage.text import read_user_json

ONE_VIDEO_SUFFIXES = (".eaf", ".vtt")


def read_annotations(
    paths: PathLike | Sequence[PathLike],
    options: LabelOptions | None = None,
    measure: boris.Measure = lambda video: None,
    keep_empty: bool = False,
) -> Annotations:
    """Reads any format. `keep_empty` is for scoring, where labels count as they are written."""
    options = options or LabelOptions()
    paths = as_paths(paths)
    readings = [(str(path), read_rows(fetched(path), options, measure)) for path in paths]
    source = " and ".join(map(str, paths))
    annotations = to_annotations(joined(readings), source, options, keep_empty)
    if not options.labelled:
        return annotations
    file = fetched(options.labelled)
    plain = LabelOptions(decimal=options.decimal, label_fps=options.label_fps)
    grid = read_grid(file, None, lambda key: is_known(key, {}))
    ranges = table.read_table(grid, file, plain, only_label="watched")
    return with_watched_ranges(annotations, to_annotations(ranges, file, plain))


def read_rows(
    path: Path, options: LabelOptions, measure: boris.Measure = lambda video: None
) -> Reading:
    try:
        reading = (
            _read_folder(path, options) if path.is_dir() else _read_file(path, options, measure)
        )
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError) as error:
        # The readers take the structure of JSON and XML on trust, and all faults in it end here.
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise InputError(f"{path}: is not laid out as its format requires: {cause}.") from error
    check_row_count(len(reading.rows), path)
    return reading


def _read_file(path: Path, options: LabelOptions, measure: boris.Measure) -> Reading:
    match path.suffix.lower():
        case ".json":
            return _read_json(read_user_json(path), path, options)
        case ".eaf":
            return read_elan(path, options)
        case ".vtt":
            return read_webvtt(path)
        case ".xls" | ".ods" | ".numbers":
            raise InputError(f"{path}: cannot be read in this format. Save it as xlsx or CSV.")
    grid = read_grid(path, options.sheet, lambda key: is_known(key, options.columns))
    if boris.is_boris(grid):
        return boris.read_boris(grid, path, options, measure)
    if table.is_charades(grid):
        return table.read_charades(grid, path, options)
    return table.read_table(grid, path, options)


def _read_json(content: Any, path: Path, options: LabelOptions) -> Reading:
    keys = set(content) if isinstance(content, dict) else set()
    if "database" in keys:
        return activitynet.read_database(content["database"])
    if "results" in keys:
        rows = []
        for video, found in activitynet.read_results(content["results"], path).items():
            place = f"video '{video}'"
            rows += [Row(place, video), *(Row(place, video, *r[:4]) for r in found if r.confident)]
        return Reading(rows, notes=["It holds detections, and the confident ones are taken."])
    if {"metadata", "view", "file"} <= keys:
        return read_via(content, path, options)
    if isinstance(content, list) or keys & {"task", "data"}:
        return read_label_studio(content, path, options.label_fps)
    raise InputError(f"{path}: is not ActivityNet JSON, a VIA 3 project or a Label Studio export.")


def _read_folder(folder: Path, options: LabelOptions) -> Reading:
    if thumos.class_files(folder):
        return thumos.read_thumos(folder)
    files = [f for f in sorted(folder.rglob("[!.]*")) if f.suffix.lower() in ONE_VIDEO_SUFFIXES]
    if not files:
        raise InputError(f"{folder}: holds no THUMOS14, ELAN or WebVTT files.")
    rows = []
    for file in files:
        name = file.relative_to(folder).as_posix()
        # Two documents of one video are two people's work, or two versions.
        rows += [
            row._replace(place=f"{name}, {describe(row.place)}", fields={"document": name})
            for row in read_rows(file, options).rows
        ]
    return Reading(rows)
