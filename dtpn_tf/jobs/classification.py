"""Naming clips with a trained classifier."""

import dataclasses
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.results import Found
from dtpn_tf.batch import skipping_failures
from dtpn_tf.classification.clips import Clip, by_file
from dtpn_tf.classification.footage import Camera
from dtpn_tf.classification.model import ClassifierModel, Verdict
from dtpn_tf.classification.tables import read_boxes, read_groups
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.evaluation.accuracy import Accuracy
from dtpn_tf.jobs.classifier_export import export_classifier
from dtpn_tf.jobs.clip_results import ClipEvaluation, Prediction, Predictions, tsne_step
from dtpn_tf.jobs.clips import labelled_clips
from dtpn_tf.jobs.inputs import find_videos, skip_unreadable
from dtpn_tf.jobs.labels import as_annotations
from dtpn_tf.jobs.results import Results
from dtpn_tf.progress import counted, progress_bar
from dtpn_tf.segments.events import Detection, spans_of
from dtpn_tf.segments.spans import iou
from dtpn_tf.storage.files import PathLike, scratch_folder
from dtpn_tf.storage.remote import local_path

# Detections of different classes that overlap this much are one event, once they share a name.
SAME_EVENT_IOU = 0.7

log = logging.getLogger(__name__)


class Classifier:
    """A trained classifier: `Classifier.load("model").predict("clip.mp4")`."""

    def __init__(self, model: ClassifierModel) -> None:
        self.model = model

    @classmethod
    def load(cls, folder: PathLike) -> "Classifier":
        return cls(ClassifierModel.load(folder))

    @property
    def classes(self) -> list[str]:
        return self.model.classes

    def predict(self, video: PathLike, boxes: PathLike | None = None) -> Prediction:
        clip = Clip(Path(video).stem, local_path(video))
        return self._predict([clip], self._camera([clip.video], boxes))[0]

    def predict_videos(
        self, paths: PathLike | Sequence[PathLike], boxes: PathLike | None = None
    ) -> Predictions:
        failures: dict[str, str] = {}
        files = skip_unreadable(find_videos(paths), None, failures)
        clips = {name: [Clip(name, path)] for name, path in files.items()}
        found = self._predict_all(clips, boxes, failures)
        return Predictions({name: own[0] for name, own in found.items()}, failures)

    def rename(self, results: Results, boxes: PathLike | None = None) -> Results:
        """Gives each detection this classifier's name for it. Its score stays the detector's."""
        clips = {
            name: [Clip(name, results.files[name], "", row.start, row.end) for row in rows]
            for name, rows in results.detections.items()
            if rows
        }
        failures = dict(results.failures)
        names = self._predict_all(clips, boxes, failures) if clips else {}
        detections: Found = {
            name: _renamed(rows, names.get(name, []))
            for name, rows in results.detections.items()
            if name not in failures
        }
        lowest = dict.fromkeys(self.classes, min(results.thresholds.values(), default=0))
        return dataclasses.replace(
            results, detections=detections, thresholds=lowest, failures=failures
        )

    def evaluate(
        self,
        *,
        clips: PathLike | None = None,
        annotations: PathLike | Annotations | None = None,
        videos: PathLike | None = None,
        subset: str | None = None,
        groups: PathLike | None = None,
        boxes: PathLike | None = None,
    ) -> ClipEvaluation:
        """`groups` is a table of videos; accuracy is given by each of its other columns."""
        labels = None if annotations is None else as_annotations(annotations, videos)
        wanted = labelled_clips(clips, labels, videos, subset, "validation")
        unknown = sorted({clip.label for clip in wanted} - set(self.classes))
        if len(unknown) == len({clip.label for clip in wanted}):
            raise InputError(
                f"The model knows none of the classes {some_of(unknown)}. "
                f"It has {some_of(self.classes)}."
            )
        if unknown:
            log.warning("The model does not know %s, whose clips count as wrong.", some_of(unknown))
        columns = read_groups(groups, by_file(wanted)) if groups else {}
        if labels and any(video.group for video in labels.videos.values()):
            columns["group"] = {name: video.group or "" for name, video in labels.videos.items()}

        failures: dict[str, str] = {}
        footage = self._camera(by_file(wanted), boxes).film_all(wanted, failures)
        if not footage:
            raise InputError("None of the clips can be used.")
        step = tsne_step(sum(len(video.clips) for video in footage))
        judged: list[Clip] = []
        predicted, descriptors = [], []
        for video in counted(footage, "Classifying"):
            for number, verdict in self.model.verdicts(video):
                if len(judged) % step == 0:
                    descriptors.append(verdict.descriptor)
                judged.append(video.clips[number])
                predicted.append(self._best(verdict).label)
        values = {k: [own.get(clip.video, "") for clip in judged] for k, own in columns.items()}
        scores = Accuracy([clip.label for clip in judged], predicted, values)
        return ClipEvaluation(scores, judged, np.stack(descriptors), failures)

    def sample(self, video: PathLike, boxes: PathLike | None = None) -> dict[str, np.ndarray]:
        """Returns the inputs of the export's signature, for one clip."""
        clip = Clip(Path(video).stem, local_path(video))
        subtract = self.model.settings.subtract_mean_flow
        with scratch_folder() as scratch:
            pictures = self._camera([clip.video], boxes).film([clip], scratch).pictures
            return {
                "flow" if view.flow else "frames": np.array(
                    [[own.read(number, subtract) for number in window] for window in own.index]
                )
                for view, own in pictures.items()
            }

    def export(self, folder: PathLike) -> Path:
        """Writes a SavedModel that gives what `predict` gives. Returns its numbered folder."""
        return export_classifier(self.model, folder)

    def _camera(
        self, videos: Sequence[str] | Mapping[str, object], boxes: PathLike | None
    ) -> Camera:
        if self.model.needs_boxes and not boxes:
            raise InputError("The classifier learned from boxes, so it needs --boxes here too.")
        return self.model.camera(read_boxes(boxes, videos) if boxes else {})

    def _predict_all(
        self, clips: Mapping[str, list[Clip]], boxes: PathLike | None, failures: dict[str, str]
    ) -> dict[str, list[Prediction]]:
        camera = self._camera(clips, boxes)
        with progress_bar(len(clips), "Classifying") as bar:
            return skipping_failures(clips, lambda own: self._predict(own, camera), failures, bar)

    def _predict(self, clips: list[Clip], camera: Camera) -> list[Prediction]:
        # Footage that is seen once stays out of the cache, which would else grow for ever.
        with scratch_folder() as scratch:
            verdicts = self.model.verdicts(camera.film(clips, scratch))
            found = {number: self._best(verdict) for number, verdict in verdicts}
        return [found[number] for number in range(len(clips))]

    def _best(self, verdict: Verdict) -> Prediction:
        return Prediction(self.classes[int(verdict.scores.argmax())], float(verdict.scores.max()))


def _renamed(rows: Sequence[Detection], names: Sequence[Prediction]) -> list[Detection]:
    spans = spans_of(rows)
    kept: list[int] = []
    old, new = np.array([row.label for row in rows]), np.array([name.label for name in names])
    for number, row in enumerate(rows):
        merged = (new[kept] == new[number]) & (old[kept] != row.label)
        if not (merged & (iou(spans[kept], spans[number]) >= SAME_EVENT_IOU)).any():
            kept.append(number)
    return [rows[number]._replace(label=names[number].label) for number in kept]
