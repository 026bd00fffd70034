"""Detections on disk, in the format that the file's extension names."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from dtpn_tf.annotations.checking import good_rows
from dtpn_tf.annotations.formats import activitynet
from dtpn_tf.annotations.formats.elan import elan_text
from dtpn_tf.annotations.formats.table import csv_text
from dtpn_tf.annotations.formats.webvtt import webvtt_text
from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.reading import read_rows
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.segments.events import Detection
from dtpn_tf.storage.files import PathLike, check_writable, path_under, write_bytes, write_json
from dtpn_tf.storage.text import read_user_json

RESULT_SUFFIXES = (".json", ".csv", ".vtt", ".eaf")

Found = Mapping[str, Sequence[Detection]]


def check_results_path(path: PathLike) -> None:
    check_writable(path)
    if Path(path).suffix.lower() not in RESULT_SUFFIXES:
        raise InputError(f"{path}: must end in one of {some_of(RESULT_SUFFIXES)}.")


def confident_events(results: Found) -> dict[str, list[Detection]]:
    return {name: sorted(row for row in rows if row.confident) for name, rows in results.items()}


def write_detections(
    path: PathLike, results: Found, files: Mapping[str, Path] | None = None
) -> Path:
    """JSON gets every detection; the formats for people get the confident ones.

    WebVTT and ELAN hold one video, so several go into a folder. Returns what was written.
    """
    check_results_path(path)
    target, events = Path(path), confident_events(results)
    suffix = target.suffix.lower()
    if suffix == ".json":
        write_json(target, activitynet.results_json(results), indent=None)
    elif suffix == ".csv":
        write_bytes(target, csv_text(events).encode())
    else:
        if len(events) > 1:
            target = target.with_suffix("")
        for name, rows in events.items():
            file = (files or {}).get(name)
            text = webvtt_text(name, rows) if suffix == ".vtt" else elan_text(name, rows, file)
            write_bytes(
                path_under(target, name + suffix) if len(events) > 1 else target, text.encode()
            )
    return target


def read_detections(path: PathLike) -> dict[str, list[Detection]]:
    """Reads what `write_detections` writes. Any label file serves too, with scores of 1."""
    if Path(path).suffix.lower() == ".json":
        content = read_user_json(path)
        if isinstance(content, dict) and isinstance(content.get("results"), dict):
            return activitynet.read_results(content["results"], path)
    results: dict[str, list[Detection]] = {}
    for row in good_rows(read_rows(Path(path), LabelOptions()).rows, path, False, []):
        found = results.setdefault(row.video, [])
        if row.start is not None and row.end is not None:
            found.append(Detection(row.start, row.end, row.label, row.score, True))
    return results
