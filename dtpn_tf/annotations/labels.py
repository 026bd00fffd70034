"""What a label file says, whatever its format."""

import dataclasses

from dtpn_tf.errors import InputError, some_of
from dtpn_tf.segments.events import Segment

Ranges = tuple[tuple[float, float], ...]


@dataclasses.dataclass(frozen=True)
class VideoLabels:
    """One video's labels. With no segments, all that was watched is background.

    Attributes:
        watched: the disjoint ranges that were labelled, in order; None for the whole video.
        group: an animal or person, whose videos stay on one side of a split.
    """

    segments: tuple[Segment, ...] = ()
    subset: str | None = None
    duration: float | None = None
    watched: Ranges | None = None
    group: str | None = None


@dataclasses.dataclass(frozen=True)
class Annotations:
    """Labels by video id.

    Attributes:
        source: the file that they came from.
        notes: what was changed or left out, and what looks wrong.
        point_classes: classes whose point events were left out, for want of a length.
    """

    source: str
    videos: dict[str, VideoLabels]
    notes: tuple[str, ...] = ()
    point_classes: frozenset[str] = frozenset()

    @property
    def classes(self) -> list[str]:
        return sorted({row.label for video in self.videos.values() for row in video.segments})

    @property
    def subsets(self) -> list[str]:
        return sorted({video.subset for video in self.videos.values() if video.subset})

    def only(self, ids: list[str]) -> "Annotations":
        return dataclasses.replace(self, videos={name: self.videos[name] for name in ids})

    def subset(self, name: str) -> "Annotations":
        wanted = subset_name(name)
        ids = [video_id for video_id, video in self.videos.items() if video.subset == wanted]
        if not ids:
            known = f"Its subsets: {some_of(self.subsets)}" if self.subsets else "It has no subsets"
            raise InputError(f"{self.source}: has no video in subset '{name}'. {known}.")
        return self.only(ids)


def subset_name(text: str) -> str:
    """The usual short names mean the usual subsets, in any case."""
    name = text.strip().lower()
    return {"train": "training", "val": "validation", "valid": "validation"}.get(name, name)
