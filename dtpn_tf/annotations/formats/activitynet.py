"""ActivityNet's JSON layouts: `database` for labels, `results` for detections."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from dtpn_tf.annotations.labels import Annotations, VideoLabels, subset_name
from dtpn_tf.annotations.rows import MOST_SECONDS, Reading, Row, clean_text, column_key, span_row
from dtpn_tf.errors import InputError
from dtpn_tf.segments.events import Detection
from dtpn_tf.segments.spans import merge
from dtpn_tf.storage.files import PathLike, write_json

# Other tools do not say which detections are confident.
UNMARKED_THRESHOLD = 0.5
# A large file repeats a few labels many times.
_clean_label = functools.lru_cache(4096)(clean_text)


def read_database(database: Mapping[str, Any]) -> Reading:
    reading = Reading()
    for video_id, entry in database.items():
        duration = float(entry.get("duration") or 0)
        if not 0 <= duration <= MOST_SECONDS:
            raise ValueError(f"video '{video_id}' has the duration {duration}")
        watched = entry.get("labelled")
        reading.videos[video_id] = VideoLabels(
            subset=subset_name(str(entry.get("subset") or "")) or None,
            duration=duration or None,
            watched=None if watched is None else merge((float(a), float(b)) for a, b in watched),
            group=None if entry.get("group") is None else str(entry["group"]),
        )
        fields = _plain_fields(entry)
        rows = [
            span_row(
                f"video '{video_id}', annotation {number}",
                video_id,
                row.get("segment"),
                row.get("label"),
                fields={**fields, **_plain_fields(row)} if len(row) > 2 else fields,
            )
            for number, row in enumerate(entry["annotations"] or [], start=1)
        ]
        reading.rows += rows or [Row(f"video '{video_id}'", video_id, fields=fields)]
    return reading


def write_annotations(path: PathLike, annotations: Annotations) -> None:
    def entry(video: VideoLabels) -> dict[str, Any]:
        rows = [{"segment": [row.start, row.end], "label": row.label} for row in video.segments]
        rare = {"labelled": video.watched, "group": video.group}
        return {
            "subset": video.subset,
            "duration": video.duration,
            **{key: value for key, value in rare.items() if value is not None},
            "annotations": rows,
        }

    write_json(
        path, {"database": {name: entry(video) for name, video in annotations.videos.items()}}
    )


def read_results(results: Mapping[str, Any], path: PathLike) -> dict[str, list[Detection]]:
    found = {}
    for video_id, rows in results.items():
        try:
            found[video_id] = [_detection(row) for row in rows]
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
            cause = f"a row has no {error}" if isinstance(error, KeyError) else error
            raise InputError(f"{path}: video '{video_id}': {cause}.") from error
    return found


def is_marked(results: Mapping[str, Any]) -> bool:
    return all("confident" in rows[0] for rows in results.values() if rows)


def results_json(results: Mapping[str, Sequence[Detection]]) -> dict[str, Any]:
    rows = {
        video_id: [
            {"segment": [start, end], "label": label, "score": score, "confident": confident}
            for start, end, label, score, confident in detections
        ]
        for video_id, detections in results.items()
    }
    # The official evaluator refuses a file without all three keys.
    return {"version": "dtpn-tf", "external_data": {}, "results": rows}


def _plain_fields(entry: Mapping[str, Any]) -> dict[str, str]:
    return {
        column_key(key): str(value) for key, value in entry.items() if type(value) in (str, int)
    }


def _detection(row: Mapping[str, Any]) -> Detection:
    start, end = map(float, row["segment"])
    score = float(row["score"])
    confident = row.get("confident", score >= UNMARKED_THRESHOLD) is True
    found = Detection(start, end, _clean_label(row["label"]), score, confident)
    if not found.is_sound():
        raise ValueError(f"{start} to {end} with the score {score} is reversed or not finite")
    return found
