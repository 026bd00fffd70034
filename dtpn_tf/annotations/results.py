"""Detections on disk, in the format that the file's extension names."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from dtpn_tf.annotations.checking import good_rows
from dtpn_tf.annotations.formats import activitynet
from dtpn_tf.annotations.formats.elan import elan_text
from dtpn_tf.annotations.formats.table import result_rows
from dtpn_tf.annotations.formats.webvtt import webvtt_text
from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.reading import read_rows
from dtpn_tf.annotations.rows import MOST_SECONDS
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.segments.events import Detection
from dtpn_tf.storage.files import (
    PathLike,
    check_writable,
    path_under,
    write_bytes,
    write_csv,
    write_json,
)
from dtpn_tf.storage.remote import fetched, local_path
from dtpn_tf.storage.text import read_user_json

RESULT_SUFFIXES = (".json", ".csv", ".vtt", ".eaf")
UNMARKED = (
    "The file does not mark confident events, so those with a score of "
    f"{activitynet.UNMARKED_THRESHOLD} or more count. --threshold chooses another."
)
EVENTS_ONLY = (
    "Only JSON results hold the whole ranking, and name the videos that trained the model or chose "
    "its thresholds. From a list of events, mAP is lower, and those videos count like any other."
)

Found = Mapping[str, Sequence[Detection]]


@dataclasses.dataclass(frozen=True)
class ResultFile:
    """Detections by video id, and what a JSON file says about them.

    Attributes:
        thresholds: for each class of the model, the score from which it is confident.
        threshold_videos: the videos whose labels chose those scores.
        training_videos: the videos that the model learned from.
        notes: what the reader of a score should know about the file.
    """

    detections: Found
    durations: Mapping[str, float] = dataclasses.field(default_factory=dict)
    thresholds: Mapping[str, float] = dataclasses.field(default_factory=dict)
    threshold_videos: Sequence[str] = ()
    training_videos: Sequence[str] = ()
    notes: Sequence[str] = ()

    def with_threshold(self, threshold: float) -> "ResultFile":
        detections = {
            name: [Detection(*row[:4], row.score >= threshold) for row in rows]
            for name, rows in self.detections.items()
        }
        notes = [note for note in self.notes if note != UNMARKED]
        notes.append(f"Events are the detections with a score of {threshold:g} or more.")
        thresholds = dict.fromkeys(self.thresholds, threshold)
        return ResultFile(detections, self.durations, thresholds, (), self.training_videos, notes)


def check_results_path(path: PathLike) -> None:
    check_writable(path)
    if Path(path).suffix.lower() not in RESULT_SUFFIXES:
        raise InputError(f"{path}: must end in one of {some_of(RESULT_SUFFIXES)}.")


def confident_events(results: Found) -> dict[str, list[Detection]]:
    return {name: sorted(row for row in rows if row.confident) for name, rows in results.items()}


def write_detections(
    path: PathLike, results: ResultFile, files: Mapping[str, Path] | None = None
) -> Path:
    """JSON gets every detection; the formats for people get the confident ones.

    WebVTT and ELAN hold one video, so several go into a folder. Returns what was written.
    """
    check_results_path(path)
    target, events = local_path(path), confident_events(results.detections)
    suffix = target.suffix.lower()
    if suffix == ".json":
        about = {
            "durations": results.durations,
            "thresholds": results.thresholds,
            "threshold_videos": results.threshold_videos,
            "training_videos": results.training_videos,
        }
        write_json(target, about | activitynet.results_json(results.detections), indent=None)
    elif suffix == ".csv":
        write_csv(target, result_rows(events))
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


def read_detections(path: PathLike) -> ResultFile:
    """Reads what `write_detections` writes. Any label file serves too, with scores of 1."""
    path = fetched(path)
    if path.suffix.lower() == ".json":
        content = read_user_json(path)
        if isinstance(content, dict) and isinstance(content.get("results"), dict):
            return _from_json(content, path)
    results: dict[str, list[Detection]] = {}
    for row in good_rows(read_rows(path, LabelOptions()).rows, path, False, []):
        found = results.setdefault(row.video, [])
        if row.start is not None and row.end is not None:
            found.append(Detection(row.start, row.end, row.label, row.score, True))
    return ResultFile(results, notes=[EVENTS_ONLY])


def _from_json(content: dict[str, Any], path: PathLike) -> ResultFile:
    detections = activitynet.read_results(content["results"], path)
    try:
        durations, thresholds = (
            {name: float(value) for name, value in content.get(key, {}).items()}
            for key in ("durations", "thresholds")
        )
        chose, trained = (
            list(map(str, content.get(key, ()))) for key in ("threshold_videos", "training_videos")
        )
        if not all(0 <= seconds <= MOST_SECONDS for seconds in durations.values()):
            raise ValueError(f"a duration is not between 0 and {MOST_SECONDS:,} seconds")
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(f"{path}: has damaged durations or thresholds ({error}).") from error
    notes = [] if activitynet.is_marked(content["results"]) else [UNMARKED]
    return ResultFile(detections, durations, thresholds, chose, trained, notes)
