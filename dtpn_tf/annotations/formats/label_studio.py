"""Label Studio's timeline labels: exports and webhooks in, pre-annotations out.

It counts frames from 1, and a range includes its last frame.
"""

import re
import urllib.parse
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from dtpn_tf.annotations.rows import Reading, Row, span_row
from dtpn_tf.errors import InputError
from dtpn_tf.segments.events import Detection

LOCAL_FILES = "/data/local-files/?d="
UPLOAD_PREFIX = re.compile(r"^/data/upload/(\d+/)?[0-9a-f]{8}-")
CONFIGURED_RATE = re.compile(r"""framerate\s*=\s*["']([\d.]+)["']""", re.IGNORECASE)


def read_label_studio(content: Any, path: Path, label_fps: float | None) -> Reading:
    """A task that nobody has labelled, or that was skipped, is unlabelled."""
    if isinstance(content, dict) and "annotation" in content:
        configured = CONFIGURED_RATE.search(content.get("project", {}).get("label_config", ""))
        label_fps = label_fps or (float(configured[1]) if configured else None)
        content = {**content["task"], "annotations": [content["annotation"]]}
    tasks = content if isinstance(content, list) else [content]
    kind = "annotations" if any(task.get("annotations") for task in tasks) else "predictions"
    reading = Reading(notes=["It holds only pre-annotations."] if kind == "predictions" else [])

    for number, task in enumerate(tasks, start=1):
        data, place = task["data"], f"task {task.get('id', number)}"
        rate = float(label_fps or data.get("fps") or 0)
        if not rate > 0:
            raise InputError(
                f"{path}: counts frames, and does not say at what rate. Give the frameRate of the "
                "project's Video tag as --label_fps; where the tag has none, it is 24."
            )
        video = data.get("video_id") or _file_name(data.get("video") or data["video_url"])
        for work in task.get(kind) or []:
            if not work.get("was_cancelled"):
                reading.rows += _rows(work, place, str(video), rate)
    return reading


def tasks_json(
    results: Mapping[str, Sequence[Detection]], files: Mapping[str, tuple[str, float]]
) -> list[dict[str, Any]]:
    """`files` gives each video's path under Label Studio's local root, and its frame rate."""

    def region(event: Detection, rate: float) -> dict[str, Any]:
        first = round(event.start * rate) + 1
        frames = {"start": first, "end": max(round(event.end * rate), first)}
        return {
            "type": "timelinelabels",
            "from_name": "videoLabels",
            "to_name": "video",
            "score": event.score,
            "value": {"ranges": [frames], "timelinelabels": [event.label]},
        }

    tasks = []
    for video_id, events in results.items():
        name, rate = files[video_id]
        regions = [{"id": f"event{i}", **region(event, rate)} for i, event in enumerate(events)]
        data = {"video": LOCAL_FILES + urllib.parse.quote(name), "video_id": video_id, "fps": rate}
        tasks.append(
            {"data": data, "predictions": [{"model_version": "dtpn-tf", "result": regions}]}
        )
    return tasks


def _rows(work: Mapping[str, Any], place: str, video: str, rate: float) -> Iterator[Row]:
    person = work.get("completed_by", "")
    person = person.get("email", person.get("id")) if isinstance(person, dict) else person
    fields = {"annotator": str(person), "submission": str(work.get("id", ""))}
    yield Row(place, video, fields=fields)
    for region in work["result"]:
        if region.get("type") == "timelinelabels":
            score = float(region.get("score", 1))
            for frames in region["value"]["ranges"]:
                times = (float(frames["start"]) - 1) / rate, float(frames["end"]) / rate
                for label in region["value"].get("timelinelabels") or [""]:
                    yield span_row(place, video, times, label, score=score, fields=fields)


def _file_name(address: str) -> str:
    if address.startswith(LOCAL_FILES):
        return urllib.parse.unquote(address.removeprefix(LOCAL_FILES))
    if "://" in address:
        return urllib.parse.unquote(urllib.parse.urlsplit(address).path)
    return UPLOAD_PREFIX.sub("", address).rpartition("/")[2]
