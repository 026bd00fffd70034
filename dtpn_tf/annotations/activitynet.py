"""ActivityNet's JSON layouts: `database` for labels, `results` for detections."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.errors import InputError
from dtpn_tf.segments.events import Detection, Segment
from dtpn_tf.storage.files import PathLike, read_json, write_json


def read_annotations(path: PathLike) -> Annotations:
    videos = {}
    for video_id, entry in _section(path, "database").items():
        try:
            rows = entry.get("annotations", [])
            segments = tuple(Segment(*_span(row), str(row["label"])) for row in rows)
            duration = float(entry["duration"]) if entry.get("duration") else None
            videos[video_id] = VideoLabels(segments, entry.get("subset"), duration)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise _bad_entry(path, video_id, error) from error
    return Annotations(str(path), videos)


def write_annotations(path: PathLike, annotations: Annotations) -> None:
    database = {
        video_id: {
            "subset": video.subset,
            "duration": video.duration,
            "annotations": [
                {"segment": [row.start, row.end], "label": row.label} for row in video.segments
            ],
        }
        for video_id, video in annotations.videos.items()
    }
    write_json(path, {"database": database})


def read_detections(path: PathLike) -> dict[str, list[Detection]]:
    results = {}
    for video_id, rows in _section(path, "results").items():
        try:
            results[video_id] = [
                Detection(
                    *_span(row),
                    str(row["label"]),
                    _finite(row["score"]),
                    row.get("confident") is True,
                )
                for row in rows
            ]
        except (KeyError, TypeError, ValueError) as error:
            raise _bad_entry(path, video_id, error) from error
    return results


def write_detections(path: PathLike, results: Mapping[str, Sequence[Detection]]) -> None:
    rows = {
        video_id: [
            {
                "segment": [row.start, row.end],
                "label": row.label,
                "score": row.score,
                "confident": row.confident,
            }
            for row in detections
        ]
        for video_id, detections in results.items()
    }
    # The official evaluator refuses a file without all three keys.
    write_json(path, {"version": "dtpn-tf", "external_data": {}, "results": rows}, indent=None)


def _section(path: PathLike, key: str) -> dict[str, Any]:
    content = read_json(path)
    if not isinstance(content, dict) or not isinstance(content.get(key), dict):
        raise InputError(f"{path}: has no '{key}' object, which the ActivityNet layout needs.")
    return content[key]


def _span(row: Mapping[str, Any]) -> tuple[float, float]:
    start, end = map(_finite, row["segment"])
    if end < start:
        raise ValueError(f"the segment {start} to {end} ends before it starts")
    return start, end


def _finite(value: Any) -> float:
    number = float(value)
    if not math.isfinite(number):
        raise ValueError(f"{value} is not a finite number")
    return number


def _bad_entry(path: PathLike, video_id: str, error: Exception) -> InputError:
    cause = f"a row has no {error}" if isinstance(error, KeyError) else error
    return InputError(f"{path}: video '{video_id}': {cause}.")
