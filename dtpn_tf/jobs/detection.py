"""Finding events with a trained model."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from dtpn_tf.batch import skipping_failures
from dtpn_tf.detection.folder import Model
from dtpn_tf.errors import InputError
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.features.rows import Features, Timing, verify
from dtpn_tf.features.store import cached_record_path, check_features, open_features
from dtpn_tf.jobs.export import export_model
from dtpn_tf.jobs.finding import Finder, FoundInVideo
from dtpn_tf.jobs.results import Results
from dtpn_tf.jobs.spreading import portable
from dtpn_tf.progress import Advance, progress_bar
from dtpn_tf.segments.events import Detection
from dtpn_tf.storage.files import PathLike, scratch_folder
from dtpn_tf.storage.remote import local_path
from dtpn_tf.video.decoding import Video


class Detector(Finder):
    """A trained model, ready to use: `Detector.load("model").detect("video.mp4")`."""

    def __init__(self, model: Model, folder: PathLike, threshold: float | None = None) -> None:
        if threshold is not None:
            model.thresholds, model.threshold_videos = dict.fromkeys(model.classes, threshold), []
        super().__init__(model.thresholds, model.threshold_videos, model.training_videos)
        self.model, self._origin = model, (portable(folder), threshold)

    @classmethod
    def load(cls, folder: PathLike, threshold: float | None = None) -> "Detector":
        """`threshold` replaces the scores from which detections are confident."""
        return cls(Model.load(folder), folder, threshold)

    def detect_stored(
        self,
        folder: PathLike,
        durations: Mapping[str, float | None] | None = None,
        timing: Timing | None = None,
    ) -> Results:
        """Detects in a folder of features: all of it, or the videos in `durations`.

        Only .npy files need their durations, or a `timing` other than the model's.
        """
        failures: dict[str, str] = {}
        stored = open_features(folder, durations, timing or self.model.timing, failures)
        check_features(stored.values(), self.model.features, self.model.channels)

        def detect(features: Features) -> FoundInVideo:
            bar.update()
            verify(features)
            return self._found_in(features)

        with progress_bar(len(stored), "Detecting") as bar:
            return self._results(skipping_failures(stored, detect, failures), failures, {})

    def detect_features(self, features: Features) -> list[Detection]:
        spans, numbers, scores = map(np.asarray, self.model.detector.detect(features))
        times = spans.astype(float).round(4).clip(0, features.duration).tolist()
        labels = [self.classes[number] for number in numbers.tolist()]
        return [
            Detection(start, end, label, score, score >= self.model.thresholds[label])
            for (start, end), label, score in zip(times, labels, scores.tolist(), strict=True)
        ]

    def sample(self, video: PathLike) -> dict[str, np.ndarray]:
        """Returns the inputs of the export's `from_frames` signature. All frames are in memory."""
        opened, promised = Video(local_path(video)), None
        # Decoding may correct the duration, and the snippets' times with it.
        while promised != opened.duration:
            promised = opened.duration
            times = self._extractor.spec.sampling.snippet_times(promised)
            positions, frames = zip(*self._extractor.sample(opened, times), strict=True)
        snippets = np.empty(times.shape, "int32")
        for number, served in enumerate(positions):
            snippets.flat[served] = number
        duration = np.array(opened.duration, "float32")
        return {"frames": np.stack(frames), "snippets": snippets, "duration": duration}

    def export(self, folder: PathLike) -> Path:
        """Writes a SavedModel that gives what `detect` gives. Returns its numbered folder."""
        return export_model(self.model, folder)

    @functools.cached_property
    def _extractor(self) -> Extractor:
        backbone, spec = self.model.backbone, self.model.features
        if not (backbone and spec):
            raise InputError(
                "The model learned from another tool's features, so it cannot read videos. "
                "Give --features."
            )
        return Extractor(backbone, spec.sampling, spec.crop)

    def _again(self) -> Callable[[], Finder]:
        return functools.partial(Detector.load, *self._origin)

    def _detect(self, video: Path, advance: Advance) -> FoundInVideo:
        cached = cached_record_path(self._extractor.spec, video)
        if record := self._extractor.finished(video, cached):
            advance(1)
            verify(record)
            return self._found_in(record)
        # Only training fills the cache: footage that is seen once would make it grow for ever.
        with scratch_folder() as scratch:
            record = self._extractor.extract(video, scratch / cached.name, advance)
            return self._found_in(record)

    def _found_in(self, features: Features) -> FoundInVideo:
        return FoundInVideo(self.detect_features(features), features.duration)
