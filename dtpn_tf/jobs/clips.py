"""Labelled clips as the jobs get them."""

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.classification.clips import Clip, read_clips, segment_clips
from dtpn_tf.errors import InputError
from dtpn_tf.jobs.inputs import find_videos
from dtpn_tf.jobs.labels import as_annotations
from dtpn_tf.storage.files import PathLike


def labelled_clips(
    clips: PathLike | None,
    annotations: PathLike | Annotations | None,
    videos: PathLike | None,
    subset: str | None,
    usual_subset: str,
) -> list[Clip]:
    if clips is not None and annotations is None:
        return read_clips(clips, subset or usual_subset, videos)
    if clips is not None or annotations is None or videos is None:
        raise InputError("Give either --clips, or --annotations and --videos.")
    labels = as_annotations(annotations, videos)
    if subset or labels.subsets:
        labels = labels.subset(subset or usual_subset)
    labels = labels.only([name for name, video in labels.videos.items() if video.segments])
    if not labels.videos:
        raise InputError(f"{labels.source}: these videos have no labelled segment.")
    return segment_clips(labels, find_videos(videos, labels.videos))
