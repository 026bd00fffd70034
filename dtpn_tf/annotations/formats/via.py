"""Projects of the VGG Image Annotator, version 3."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dtpn_tf.annotations.options import LabelOptions
from dtpn_tf.annotations.rows import Reading, span_row

SPAN_ANCHOR = "FILE1_Z2_XY0"


def read_via(project: Mapping[str, Any], path: Path, options: LabelOptions) -> Reading:
    """A file that was loaded and never marked is unlabelled. Attributes play the part of tiers."""
    attributes = {
        key: attribute
        for key, attribute in project["attribute"].items()
        if attribute.get("anchor_id") == SPAN_ANCHOR
    }
    spans = {
        key: mark
        for key, mark in project["metadata"].items()
        if len(mark["z"]) == 2 and not mark["xy"]
    }
    used = {key for mark in spans.values() for key in mark["av"] if key in attributes}
    chosen = options.choose_tiers(sorted(attributes[key]["aname"] for key in used), path)

    reading = Reading()
    for mark_id, mark in spans.items():
        video = project["file"][str(project["view"][mark["vid"]]["fid_list"][0])]["fname"]
        values = {key: value for key, value in mark["av"].items() if key in attributes}
        place = f"segment {mark_id}"
        if not values:
            reading.rows.append(span_row(place, video, mark["z"], ""))
        for key, value in values.items():
            if attributes[key]["aname"] in chosen:
                # Choices are stored as their keys, with commas between those of a checkbox.
                names = attributes[key].get("options") or {}
                labels = [names.get(v, v) for v in str(value).split(",")] if names else [value]
                reading.rows += [span_row(place, video, mark["z"], label) for label in labels]
    if others := len(project["metadata"]) - len(spans):
        reading.notes.append(f"Marks that are not spans of time, left out: {others}.")
    return reading
