"""The model folder: all that detection needs."""

import dataclasses
from pathlib import Path
from typing import Any

from dtpn_tf.backbones.catalog import Backbone, find_backbone
from dtpn_tf.detection.paper.detector import PaperDetector
from dtpn_tf.detection.presets import Settings, make_settings
from dtpn_tf.errors import InputError
from dtpn_tf.features.spec import FeatureSpec
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.manifest import Format
from dtpn_tf.training.state import load_weights, save_weights

MODEL_FORMAT = Format("dtpn-tf model", 1)
MANIFEST_NAME = "model.json"
WEIGHTS_NAME = "detector.safetensors"
BACKBONE_NAME = "backbone"


@dataclasses.dataclass
class Model:
    """A detector, with what its inputs and outputs mean."""

    preset: str
    settings: Settings
    classes: list[str]
    channels: int
    features: FeatureSpec
    backbone: Backbone

    def __post_init__(self) -> None:
        self.detector = PaperDetector(self.settings, self.channels, len(self.classes))

    def describe(self) -> dict[str, Any]:
        return {
            "preset": self.preset,
            "settings": dataclasses.asdict(self.settings),
            "classes": self.classes,
            "channels": self.channels,
            "features": self.features.to_json(),
        }

    def save(self, folder: PathLike) -> None:
        self.backbone.save(Path(folder, BACKBONE_NAME))
        save_weights(Path(folder, WEIGHTS_NAME), self.detector.network)
        MODEL_FORMAT.write(Path(folder, MANIFEST_NAME), self.describe())

    @classmethod
    def load(cls, folder: PathLike) -> "Model":
        manifest = Path(folder, MANIFEST_NAME)
        if not manifest.is_file():
            raise InputError(
                f"{folder}: is not a finished model, as it has no {MANIFEST_NAME}. "
                "If training was stopped, the same command goes on with it."
            )
        content = MODEL_FORMAT.read(manifest)
        try:
            model = cls(
                content["preset"],
                make_settings(content["preset"], content["settings"]),
                content["classes"],
                content["channels"],
                FeatureSpec.from_json(content["features"]),
                find_backbone(Path(folder, BACKBONE_NAME)),
            )
        except (KeyError, TypeError) as error:
            raise InputError(f"{manifest}: is damaged ({error!r}).") from error
        if model.backbone.digest != model.features.weights_digest:
            raise InputError(f"{model.backbone.weights}: is not what the model was trained with.")
        load_weights(Path(folder, WEIGHTS_NAME), model.detector.network)
        return model
