"""What a label file says, whatever its format."""

import dataclasses

from dtpn_tf.errors import InputError, some_of
from dtpn_tf.segments.events import Segment


@dataclasses.dataclass(frozen=True)
class VideoLabels:
    """One video's labels. With no segments, the whole video is background."""

    segments: tuple[Segment, ...] = ()
    subset: str | None = None
    duration: float | None = None


@dataclasses.dataclass(frozen=True)
class Annotations:
    """Labels by video id, and the file that they came from."""

    source: str
    videos: dict[str, VideoLabels]

    @property
    def classes(self) -> list[str]:
        return sorted({row.label for video in self.videos.values() for row in video.segments})

    @property
    def subsets(self) -> list[str]:
        return sorted({video.subset for video in self.videos.values() if video.subset})

    def only(self, ids: list[str]) -> "Annotations":
        return dataclasses.replace(self, videos={name: self.videos[name] for name in ids})

    def subset(self, name: str) -> "Annotations":
        ids = [video_id for video_id, video in self.videos.items() if video.subset == name]
        if not ids:
            known = f"Its subsets: {some_of(self.subsets)}" if self.subsets else "It has no subsets"
            raise InputError(f"{self.source}: has no video in subset '{name}'. {known}.")
        return self.only(ids)
