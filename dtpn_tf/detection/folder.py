"""The model folder: all that detection needs."""

import dataclasses
from pathlib import Path

from dtpn_tf.backbones.catalog import FOLDER_IN_MODEL, Backbone, read_backbone
from dtpn_tf.detection.dense.detector import DenseDetector
from dtpn_tf.detection.paper.detector import PaperDetector
from dtpn_tf.detection.paper.settings import PaperSettings
from dtpn_tf.detection.presets import Settings, make_settings
from dtpn_tf.errors import InputError
from dtpn_tf.features.rows import Timing
from dtpn_tf.features.spec import FeatureSpec
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.manifest import Format
from dtpn_tf.training.run import finished_folder
from dtpn_tf.training.state import load_weights, save_weights

MODEL_FORMAT = Format("dtpn-tf model", 1)
MANIFEST_NAME = "model.json"
WEIGHTS_NAME = "detector.safetensors"


@dataclasses.dataclass
class Model:
    """A detector, with what its inputs and outputs mean.

    Attributes:
        features: how its features are made; None, like `backbone`, if another tool made them.
        thresholds: by class, the score from which a detection is confident.
        threshold_videos: the videos whose labels chose those scores.
        training_videos: the videos that it learned from, with their durations.
    """

    preset: str
    settings: Settings
    classes: list[str]
    channels: int
    features: FeatureSpec | None
    backbone: Backbone | None
    timing: Timing
    thresholds: dict[str, float]
    threshold_videos: list[str] = dataclasses.field(default_factory=list)
    training_videos: dict[str, float] = dataclasses.field(default_factory=dict)

    def __post_init__(self) -> None:
        shape = self.channels, len(self.classes)
        self.detector = (
            PaperDetector(self.settings, *shape)
            if isinstance(self.settings, PaperSettings)
            else DenseDetector(self.settings, *shape)
        )

    def save(self, folder: PathLike) -> None:
        if self.backbone:
            self.backbone.save(Path(folder, FOLDER_IN_MODEL))
        save_weights(Path(folder, WEIGHTS_NAME), self.detector.network)
        content = dataclasses.asdict(self)
        del content["backbone"]
        MODEL_FORMAT.write(Path(folder, MANIFEST_NAME), content)

    @classmethod
    def load(cls, folder: PathLike) -> "Model":
        folder = finished_folder(folder, MANIFEST_NAME, "detector")
        with MODEL_FORMAT.reading(folder / MANIFEST_NAME) as content:
            spec = content["features"] and FeatureSpec.from_json(content["features"])
            model = cls(
                content["preset"],
                make_settings(content["preset"], content["settings"]),
                content["classes"],
                content["channels"],
                spec,
                read_backbone(folder / FOLDER_IN_MODEL) if spec else None,
                Timing(**content["timing"]),
                {label: float(content["thresholds"][label]) for label in content["classes"]},
                list(content.get("threshold_videos", ())),
                dict(content.get("training_videos", {})),
            )
        if model.backbone and model.backbone.digest != spec.weights_digest:
            raise InputError(f"{model.backbone.weights}: is not what the model was trained with.")
        load_weights(Path(folder, WEIGHTS_NAME), model.detector.network)
        return model
