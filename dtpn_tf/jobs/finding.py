"""What all detectors do alike: going through videos, and gathering the results."""

import abc
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dtpn_tf.annotations.ids import alike_ids
from dtpn_tf.batch import skipping_failures
from dtpn_tf.errors import InputError
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.jobs.inputs import find_videos, skip_unreadable
from dtpn_tf.jobs.results import Results
from dtpn_tf.progress import progress_bar
from dtpn_tf.segments.events import Detection
from dtpn_tf.storage.files import PathLike
from dtpn_tf.video.decoding import check_video


class FoundInVideo(NamedTuple):
    detections: list[Detection]
    duration: float


class Finder(abc.ABC):
    def __init__(self, thresholds: Mapping[str, float], threshold_videos: Sequence[str]) -> None:
        if not all(map(math.isfinite, thresholds.values())):
            raise InputError("--threshold must be a number.")
        self._thresholds, self._threshold_videos = thresholds, threshold_videos

    @property
    def classes(self) -> list[str]:
        return list(self._thresholds)

    def detect(self, video: PathLike) -> list[Detection]:
        """Returns one video's detections, best first."""
        check_video(video, self._extractor.spec.crop)
        return self._detect(Path(video), lambda share: None).detections

    def detect_videos(
        self, paths: PathLike | Sequence[PathLike], ids: Iterable[str] | None = None
    ) -> Results:
        """Detects in the videos among files and folders: all of them, or those with these ids."""
        failures: dict[str, str] = {}
        files = skip_unreadable(find_videos(paths, ids), self._extractor.spec.crop, failures)
        with progress_bar(len(files), "Detecting") as bar:
            found = skipping_failures(files, lambda path: self._detect(path, bar.update), failures)
        return self._results(found, failures, files)

    @property
    @abc.abstractmethod
    def _extractor(self) -> Extractor: ...

    @abc.abstractmethod
    def _detect(self, video: Path, advance: Callable[[float], object]) -> FoundInVideo: ...

    def _results(
        self, found: Mapping[str, FoundInVideo], failures: dict[str, str], files: dict[str, Path]
    ) -> Results:
        return Results(
            {name: video.detections for name, video in found.items()},
            {name: video.duration for name, video in found.items()},
            self._thresholds,
            alike_ids(found, self._threshold_videos),
            failures=failures,
            files=files,
        )
