"""WebVTT subtitles, one file a video."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from dtpn_tf.annotations.formats.times import parse_time
from dtpn_tf.annotations.rows import Reading, Row, span_row
from dtpn_tf.errors import InputError
from dtpn_tf.segments.events import Detection
from dtpn_tf.storage.text import read_text

ID_NOTE = "NOTE video "
SCORE = re.compile(r"score (\d+\.\d+)$")


def read_webvtt(path: Path) -> Reading:
    header, *blocks = re.split(r"\n\s*\n", re.sub(r"\r\n?", "\n", read_text(path)).strip())
    if not header.startswith("WEBVTT"):
        raise InputError(f"{path}: does not start with WEBVTT.")
    named = [
        html.unescape(block.removeprefix(ID_NOTE)) for block in blocks if block.startswith(ID_NOTE)
    ]
    video, rows = named[0] if named else path.stem, []
    for number, cue in enumerate((block for block in blocks if "-->" in block), start=1):
        before, _, after = cue.partition("-->")
        cue_id, _, start = before.rpartition("\n")
        end, _, text = after.strip(" \t").partition("\n")
        label, scored = html.unescape(re.sub(r"<[^<>]*>", "", text)), SCORE.search(cue_id)
        try:
            times = [
                parse_time(time.strip().partition(" ")[0], {"point"}, "") for time in (start, end)
            ]
            score = float(scored[1]) if scored else 1.0
            rows.append(span_row(f"cue {number}", video, times, label, score=score))
        except ValueError as error:
            rows.append(Row(f"cue {number}", video, label=label, problem=str(error)))
    return Reading(rows or [Row("the header", video)])


def webvtt_text(video_id: str, events: Sequence[Detection]) -> str:
    cues = [
        f"event {number}, score {event.score:.4f}\n"
        f"{_timestamp(event.start)} --> {_timestamp(event.end)}\n{_as_text(event.label)}"
        for number, event in enumerate(sorted(events), start=1)
    ]
    return "\n\n".join(["WEBVTT", ID_NOTE + _as_text(video_id), *cues]) + "\n"


def _as_text(text: str) -> str:
    """No markup, no arrow, and no line break that could start a cue."""
    return html.escape(text, quote=False).replace("\n", "&#10;").replace("\r", "&#13;")


def _timestamp(seconds: float) -> str:
    minutes, milliseconds = divmod(round(1000 * seconds), 60_000)
    return f"{minutes // 60:02d}:{minutes % 60:02d}:{milliseconds / 1000:06.3f}"
