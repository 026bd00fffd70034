"""The job that shows what was understood of labels and videos."""

import dataclasses
from pathlib import Path
from typing import NamedTuple

from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.annotations.watched import fit_to_videos
from dtpn_tf.batch import skipping_failures
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.jobs.labels import read_labels
from dtpn_tf.progress import progress_bar
from dtpn_tf.storage.files import PathLike
from dtpn_tf.video.discovery import find_files, match_files

# Labels "stop early" when this many segments all end in this first share of their video.
SEGMENTS_TO_JUDGE, EARLY_SHARE = 3, 0.6


class VideoFacts(NamedTuple):
    duration: float
    width: int
    height: int
    frame_rate: float


@dataclasses.dataclass(frozen=True)
class Inspection:
    """What was found.

    Attributes:
        labels: as training would see them, with every problem among their notes. With no label
            file, they list the videos.
        failures: a message for each video that cannot be read.
    """

    labels: Annotations
    videos: dict[str, VideoFacts]
    failures: dict[str, str]


def inspect(
    annotations: PathLike | Annotations | None = None, videos: PathLike | None = None
) -> Inspection:
    if annotations is None and videos is None:
        raise InputError("Give --annotations, --videos or both.")
    files = {} if videos is None else find_files([videos])
    notes = []
    if annotations is None:
        # Nothing is known to have been watched, so none of these can pass for background.
        labels = Annotations(str(videos), {name: VideoLabels(watched=()) for name in files})
    else:
        labels = (
            annotations
            if isinstance(annotations, Annotations)
            else read_labels(annotations, videos)
        )
    if annotations is not None and videos is not None:
        matched = match_files(labels.videos, files, videos)
        used = set(matched.values())
        if missing := [name for name in labels.videos if name not in matched]:
            notes.append(f"Videos named but missing: {len(missing)} ({some_of(missing, 20)}).")
        if others := [name for name, file in files.items() if file not in used]:
            notes.append(
                f"Videos with no labels, which never train: {len(others)} ({some_of(others)})."
            )
        files = matched

    def measure(path: Path) -> VideoFacts:
        from dtpn_tf.video.decoding import Video

        video = Video(path)
        facts = VideoFacts(video.measure(), *video.size, 1 / video.frame_interval)
        notes.extend(filter(None, [video.shortfall]))
        return facts

    failures: dict[str, str] = {}
    with progress_bar(len(files), "Measuring") as bar:
        facts = skipping_failures(files, measure, failures, bar, quiet=True)
    labels = fit_to_videos(labels, {name: fact.duration for name, fact in facts.items()})
    if early := [name for name, video in labels.videos.items() if _stops_early(video)]:
        notes.append(
            f"Videos whose labels stop early: {len(early)} ({some_of(early, 10)}). The rest "
            "trains as background; if it was not watched, say so with --labelled."
        )
    return Inspection(dataclasses.replace(labels, notes=(*labels.notes, *notes)), facts, failures)


def _stops_early(video: VideoLabels) -> bool:
    if video.watched is not None or not video.duration or len(video.segments) < SEGMENTS_TO_JUDGE:
        return False
    return max(segment.end for segment in video.segments) < EARLY_SHARE * video.duration
