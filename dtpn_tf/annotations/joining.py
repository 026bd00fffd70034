"""Several label files as one: say, the first labels and the corrected detections in new videos."""

from collections.abc import Sequence

from dtpn_tf.annotations.ids import alike_ids, ids_of
from dtpn_tf.annotations.rows import Reading, describe
from dtpn_tf.errors import InputError, some_of


def joined(readings: Sequence[tuple[str, Reading]]) -> Reading:
    """Takes each file's name with its rows. A video may stand in only one of them."""
    if len(readings) == 1:
        return readings[0][1]
    _refuse_shared_videos(readings)
    whole, some_have_subsets = Reading(), any(_has_subsets(own) for _, own in readings)
    for name, reading in readings:
        more = {}
        if some_have_subsets and not _has_subsets(reading):
            more = {"subset": "training"}
            whole.notes.append(f"{name} has no subsets, so its videos are for training.")
        whole.rows += [
            row._replace(place=f"{name}, {describe(row.place)}", fields={**row.fields, **more})
            for row in reading.rows
        ]
        whole.videos |= reading.videos
        whole.notes += [f"{name}: {note}" for note in reading.notes]
    return whole


def _has_subsets(reading: Reading) -> bool:
    stated = (video.subset for video in reading.videos.values())
    return any(stated) or any(row.fields.get("subset") for row in reading.rows)


def _refuse_shared_videos(readings: Sequence[tuple[str, Reading]]) -> None:
    earlier: list[tuple[str, list[str]]] = []
    for name, reading in readings:
        ids = sorted(ids_of(row.video for row in reading.rows if row.video).values())
        for other, others in earlier:
            if shared := alike_ids(ids, others):
                raise InputError(
                    f"{other} and {name} both label {some_of(shared)}. Keep each video in one file."
                )
        earlier.append((name, ids))
