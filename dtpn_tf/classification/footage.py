"""From clips to their windows' pictures, which are cached."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from dtpn_tf.batch import in_threads
from dtpn_tf.classification.clips import Clip, by_file
from dtpn_tf.classification.locator import Locator
from dtpn_tf.classification.pictures import Pictures, View, Window, index_path, write_pictures
from dtpn_tf.classification.settings import ClassifierSettings
from dtpn_tf.classification.tracks import Track
from dtpn_tf.classification.windows import span_in, window_times
from dtpn_tf.storage.arrays import read_arrays, write_arrays
from dtpn_tf.storage.cache import cache_folder
from dtpn_tf.storage.files import file_stamp
from dtpn_tf.storage.names import digest_of
from dtpn_tf.video.decoding import Video
from dtpn_tf.video.resizing import Crop

# Raise this when a change makes cached pictures or tracks stale.
CACHE_VERSION = 1
# Windows keep this many seconds from a clip's ends. It is one value for all views, so that the
# methods look at the same moments, and share what is cached.
EDGE_SECONDS = 0.25


@dataclasses.dataclass(frozen=True)
class Footage:
    """One video's clips. `members` has each clip's windows, numbered in order of time."""

    clips: list[Clip]
    members: list[np.ndarray]
    pictures: dict[View, Pictures]


@dataclasses.dataclass(frozen=True)
class Camera:
    """Takes the pictures of clips in one way.

    Attributes:
        boxes: the user's own, by video, as `read_boxes` gives them. They overrule the locator.
        crop: what is kept of a frame with no box.
    """

    settings: ClassifierSettings
    views: Sequence[View]
    locator: Locator | None = None
    boxes: Mapping[str, np.ndarray] = dataclasses.field(default_factory=dict)
    edge: float = EDGE_SECONDS
    crop: Crop | None = None

    def film_all(self, clips: Iterable[Clip], failures: dict[str, str]) -> list[Footage]:
        return list(in_threads(by_file(clips), self.film, failures, "Reading clips").values())

    def film(self, clips: list[Clip], folder: Path | None = None) -> Footage:
        """`clips` are of one video. Their pictures go into `folder`, or else the cache."""
        folder, path = folder or cache_folder() / "clips", clips[0].path
        video = Video(path)
        spans = [span_in(clip, video.duration) for clip in clips]
        source = CACHE_VERSION, path.resolve(), file_stamp(path), spans
        cached = folder / digest_of((source, self.locator and self.locator.key))
        tracks = self._tracks(video, clips[0].video, spans, cached)

        rate, most = self.settings.rate, self.settings.windows
        own = [
            [(time, id(track)) for time in window_times(span, rate, most, self.edge, path.name)]
            for span, track in zip(spans, tracks, strict=True)
        ]
        track_of = {id(track): track for track in tracks}
        # The sort is stable, and by time alone, so the order is the same in every run.
        distinct = sorted(dict.fromkeys(key for keys in own for key in keys), key=lambda k: k[0])
        numbers = {key: number for number, key in enumerate(distinct)}
        windows = [Window(time, track_of[track]) for time, track in distinct]

        seen = [(time, track.crop_at(time, *video.size)) for time, track in windows]
        targets = {v: folder / f"{digest_of((source, seen, v))}.pictures" for v in self.views}
        if missing := {v: file for v, file in targets.items() if not index_path(file).exists()}:
            write_pictures(video, windows, missing)
        members = [np.array([numbers[key] for key in keys]) for keys in own]
        return Footage(clips, members, {v: Pictures(file, v) for v, file in targets.items()})

    def _tracks(
        self, video: Video, name: str, spans: list[tuple[float, float]], cached: Path
    ) -> list[Track]:
        if name in self.boxes:
            return [Track(self.boxes[name][:, 0], self.boxes[name][:, 1:])] * len(spans)
        if not self.locator:
            return [Track.whole_frame(self.crop)] * len(spans)
        if not cached.exists():
            tracks = enumerate(self.locator.tracks(video, spans))
            write_arrays(cached, {str(i): np.column_stack([t.times, t.boxes]) for i, t in tracks})
        rows = read_arrays(cached)
        return [Track(rows[str(i)][:, 0], rows[str(i)][:, 1:]) for i in range(len(spans))]
