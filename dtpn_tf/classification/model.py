"""A classifier and its folder."""

import collections
import dataclasses
import functools
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tensorflow as tf

from dtpn_tf.backbones.catalog import FOLDER_IN_MODEL, read_backbone
from dtpn_tf.classification import fusion
from dtpn_tf.classification.footage import Camera, Footage
from dtpn_tf.classification.locator import Locator
from dtpn_tf.classification.settings import ClassifierSettings
from dtpn_tf.classification.sources import Frozen, Source, Stream
from dtpn_tf.storage.arrays import read_arrays, write_arrays
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.manifest import Format
from dtpn_tf.training.run import finished_folder

CLASSIFIER_FORMAT = Format("dtpn-tf classifier", 1)
MANIFEST_NAME = "classifier.json"
LINEAR_NAME = "linear.safetensors"
LOCATOR_NAME = "locator"
WINDOWS_AT_ONCE = 16


class Verdict(NamedTuple):
    """Of one clip: (classes,) scores that add up to 1, and the vector that they come from."""

    scores: np.ndarray
    descriptor: np.ndarray


def source_folder(model: Path, name: str) -> Path:
    """The network that sees frames lies where `--backbone` looks for one."""
    return model / ("flow" if name == "temporal" else FOLDER_IN_MODEL)


@dataclasses.dataclass
class ClassifierModel:
    """The networks of one method, and what their outputs mean.

    Attributes:
        linear: the `weights` and `bias` of the methods that do not vote.
        needs_boxes: whether it learned from the user's boxes, with no locator to find its own.
    """

    settings: ClassifierSettings
    classes: list[str]
    sources: list[Source]
    locator: Locator | None
    needs_boxes: bool
    linear: dict[str, np.ndarray] = dataclasses.field(default_factory=dict)

    def camera(self, boxes: Mapping[str, np.ndarray]) -> Camera:
        return Camera(self.settings, [source.view for source in self.sources], self.locator, boxes)

    def evidence(self, codes: Mapping[str, tf.Tensor]) -> fusion.Parts:
        outputs = {source.name: source.outputs(codes[source.name]) for source in self.sources}
        return fusion.evidence(outputs, self.settings)

    def decide(self, means: fusion.Parts) -> tuple[tf.Tensor, tf.Tensor]:
        described = fusion.descriptor(means, self.settings)
        return fusion.class_scores(means, described, self.linear), described

    def verdicts(self, footage: Footage) -> Iterator[tuple[int, Verdict]]:
        for clip, means in self.mean_evidence(footage):
            yield clip, Verdict(*map(np.asarray, self.decide(means)))

    def mean_evidence(self, footage: Footage) -> Iterator[tuple[int, fusion.Parts]]:
        """Yields each clip's number and means when its last window has come, then forgets them."""
        users = collections.defaultdict(list)
        for clip, members in enumerate(footage.members):
            for window in members.tolist():
                users[window].append(clip)
        sums: dict[int, dict[str, np.ndarray]] = collections.defaultdict(dict)
        for window, parts in enumerate(self._each_window(footage)):
            for clip in users[window]:
                own, members = sums[clip], footage.members[clip]
                own.update({name: own.get(name, 0) + part for name, part in parts.items()})
                if window == members[-1]:
                    del sums[clip]
                    yield clip, {name: total / len(members) for name, total in own.items()}

    def _each_window(self, footage: Footage) -> Iterator[dict[str, np.ndarray]]:
        codes = {
            source.name: source.codes(footage.pictures[source.view]) for source in self.sources
        }
        windows = zip(*codes.values(), strict=True)
        while chunk := list(itertools.islice(windows, WINDOWS_AT_ONCE)):
            stacked = (np.stack(each).astype("float32") for each in zip(*chunk, strict=True))
            parts = self._evidence_graph(dict(zip(codes, stacked, strict=True)))
            for rows in zip(*(part.numpy() for part in parts.values()), strict=True):
                yield dict(zip(parts, rows, strict=True))

    @functools.cached_property
    def _evidence_graph(self) -> tf.types.experimental.PolymorphicFunction:
        for source in self.sources:
            if isinstance(source, Stream):
                source.late  # noqa: B018  Variables cannot be made inside a graph.
        return tf.function(self.evidence, autograph=False, reduce_retracing=True)

    def save(self, folder: Path) -> None:
        """Streams that were trained in this folder are already there."""
        for source in self.sources:
            if source.backbone.weights.parent != source_folder(folder, source.name):
                source.backbone.save(source_folder(folder, source.name))
        if self.locator:
            self.locator.save(folder / LOCATOR_NAME)
        if self.linear:
            write_arrays(folder / LINEAR_NAME, self.linear)
        content = {
            "settings": dataclasses.asdict(self.settings),
            "classes": self.classes,
            "needs_boxes": self.needs_boxes,
        }
        CLASSIFIER_FORMAT.write(folder / MANIFEST_NAME, content)

    @classmethod
    def load(cls, path: PathLike) -> "ClassifierModel":
        folder = finished_folder(path, MANIFEST_NAME, "classifier")
        with CLASSIFIER_FORMAT.reading(folder / MANIFEST_NAME) as content:
            settings, classes = ClassifierSettings.of(content["settings"]), content["classes"]
            needs_boxes = content["needs_boxes"]
        sources: list[Source] = [
            Stream(name, read_backbone(source_folder(folder, name)), settings, len(classes))
            for name in settings.streams
        ]
        return cls(
            settings,
            classes,
            sources or [Frozen(read_backbone(folder / FOLDER_IN_MODEL), settings)],
            Locator(settings, folder / LOCATOR_NAME) if settings.locate else None,
            needs_boxes,
            {} if settings.votes else read_arrays(folder / LINEAR_NAME),
        )
