"""What all detectors do alike: going through videos, and gathering the results."""

import abc
import collections
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from dtpn_tf.annotations.ids import alike_ids
from dtpn_tf.batch import skipping_failures
from dtpn_tf.errors import InputError, check_threshold
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.jobs.inputs import find_videos, skip_unreadable
from dtpn_tf.jobs.results import Results
from dtpn_tf.jobs.spreading import Spread, Work
from dtpn_tf.progress import Advance, progress_bar, unseen
from dtpn_tf.segments.events import Detection
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.remote import local_path
from dtpn_tf.video.decoding import check_video


class FoundInVideo(NamedTuple):
    detections: list[Detection]
    duration: float


class Finder(abc.ABC):
    def __init__(
        self,
        thresholds: Mapping[str, float],
        threshold_videos: Sequence[str] = (),
        training_videos: Mapping[str, float] | None = None,
    ) -> None:
        for threshold in thresholds.values():
            check_threshold(threshold)
        self._thresholds, self._threshold_videos = thresholds, threshold_videos
        self._training_videos = training_videos or {}

    @property
    def classes(self) -> list[str]:
        return list(self._thresholds)

    def detect(self, video: PathLike) -> list[Detection]:
        """Returns one video's detections, best first."""
        video = local_path(video)
        check_video(video, self._extractor.spec.crop)
        return self._detect(video, unseen).detections

    def detect_videos(
        self,
        paths: PathLike | Sequence[PathLike],
        ids: Iterable[str] | None = None,
        *,
        shard: str | None = None,
        runner: str | None = None,
        beam_options: Sequence[str] = (),
        output: PathLike | None = None,
    ) -> Results:
        """Detects in the videos among files and folders: all of them, or those with these ids.

        A shard or a Beam job keeps its own files beside `output`, where the results will go.
        """
        spread, failures = Spread(shard, runner, beam_options), dict[str, str]()
        files = spread.own(find_videos(paths, ids))
        beside = local_path(output or "results")
        if runner:
            if not output:
                raise InputError("--runner needs an --output that all workers can reach.")
            start = functools.partial(_start_worker, self._again())
            rows, failures = spread.on_beam(start, files, beside)
            found = {
                name: FoundInVideo([Detection(*row) for row in detections], duration)
                for name, (detections, duration) in rows.items()
            }
        else:
            files = files if shard else skip_unreadable(files, self._extractor.spec.crop, failures)
            with progress_bar(len(files), "Detecting") as bar:
                found = skipping_failures(files, lambda at: self._detect(at, bar.update), failures)
        if output:
            spread.list_failures(failures, beside.with_name(f"{beside.stem}_failed"))
        return self._results(found, failures, files)

    @abc.abstractmethod
    def _again(self) -> Callable[[], "Finder"]:
        """How another machine makes this detector."""

    @property
    @abc.abstractmethod
    def _extractor(self) -> Extractor: ...

    @abc.abstractmethod
    def _detect(self, video: Path, advance: Advance) -> FoundInVideo: ...

    def _results(
        self, found: Mapping[str, FoundInVideo], failures: dict[str, str], files: dict[str, Path]
    ) -> Results:
        return Results(
            {name: video.detections for name, video in found.items()},
            {name: video.duration for name, video in found.items()},
            self._thresholds,
            alike_ids(found, self._threshold_videos),
            self._learned_from(found),
            failures=failures,
            files=files,
        )

    def _learned_from(self, found: Mapping[str, FoundInVideo]) -> list[str]:
        """Cameras use their file names again, so a video's length must fit as well as its id."""
        here = _by_length({name: video.duration for name, video in found.items()})
        learned = _by_length(self._training_videos)
        fitting = {name for length in here for name in alike_ids(here[length], learned[length])}
        return [name for name in found if name in fitting]


def _by_length(durations: Mapping[str, float]) -> dict[int, list[str]]:
    names = collections.defaultdict(list)
    for name, duration in durations.items():
        names[round(duration)].append(name)
    return names


def _start_worker(make: Callable[[], Finder]) -> Work:
    finder = make()
    return lambda video_id, video: finder._detect(video, unseen)
