"""Keeping labels to the time that exists and was watched."""

import dataclasses
from collections.abc import Mapping

from dtpn_tf.annotations.ids import match_ids
from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.errors import some_of
from dtpn_tf.segments.events import cut_to
from dtpn_tf.segments.spans import merge


def with_watched_ranges(annotations: Annotations, ranges: Annotations) -> Annotations:
    """A video without ranges was watched whole. One with ranges and no labels is background."""
    known = match_ids(ranges.videos, annotations.videos, ranges.source)
    videos, cut = dict(annotations.videos), 0
    for name, entry in ranges.videos.items():
        video = videos.get(known.get(name, name), VideoLabels(subset=entry.subset))
        watched = merge(segment[:2] for segment in entry.segments)
        segments = tuple(cut_to(video.segments, watched))
        cut += len(set(video.segments) - set(segments))
        videos[known.get(name, name)] = dataclasses.replace(
            video, segments=segments, watched=watched
        )
    notes = [f"Spans cut to the watched ranges: {cut}."] if cut else []
    if added := [name for name in ranges.videos if name not in known]:
        notes.append(f"Watched, with no labels, and so background: {some_of(added)}.")
    return dataclasses.replace(annotations, videos=videos, notes=(*annotations.notes, *notes))


def fit_to_videos(annotations: Annotations, measured: Mapping[str, float]) -> Annotations:
    """Takes measured durations over stated ones, and clips the labels to them."""
    videos, clipped, lost = {}, [], []
    for video_id, video in annotations.videos.items():
        duration = measured.get(video_id, video.duration)
        if duration is not None:
            clipped += [video_id for row in video.segments if row.start < duration < row.end]
            lost += [video_id for row in video.segments if row.start >= duration]
            segments = tuple(cut_to(video.segments, [(0, duration)]))
            video = dataclasses.replace(video, segments=segments, duration=duration)
        videos[video_id] = video
    notes = [
        f"Spans that {what}: {len(ids)} (in {some_of(dict.fromkeys(ids), 3)})."
        for what, ids in [
            ("end past their video, clipped", clipped),
            ("start past their video, left out", lost),
        ]
        if ids
    ]
    return dataclasses.replace(annotations, videos=videos, notes=(*annotations.notes, *notes))
