"""Each preset's settings and backbone."""

from typing import Any

from dtpn_tf.detection.dense.settings import DenseSettings
from dtpn_tf.detection.paper.settings import PaperSettings
from dtpn_tf.errors import check_choices, check_settings

Settings = DenseSettings | PaperSettings

PRESETS: dict[str, type[Settings]] = {"default": DenseSettings, "paper": PaperSettings}
DEFAULT_BACKBONES = {"default": "mobilenet", "paper": "res3d"}


def make_settings(preset: str, overrides: dict[str, Any]) -> Settings:
    check_choices("preset", [preset], list(PRESETS))
    check_settings(overrides, PRESETS[preset], f"--preset {preset}")
    return PRESETS[preset](**overrides)
