"""Each preset's settings and backbone."""

import dataclasses
from typing import Any

from dtpn_tf.detection.dense.settings import DenseSettings
from dtpn_tf.detection.paper.settings import PaperSettings
from dtpn_tf.errors import InputError, check_choices

Settings = DenseSettings | PaperSettings

PRESETS: dict[str, type[Settings]] = {"default": DenseSettings, "paper": PaperSettings}
DEFAULT_BACKBONES = {"default": "mobilenet", "paper": "res3d"}


def make_settings(preset: str, overrides: dict[str, Any]) -> Settings:
    check_choices("preset", [preset], list(PRESETS))
    known = {field.name for field in dataclasses.fields(PRESETS[preset])}
    if unknown := sorted(set(overrides) - known):
        raise InputError(f"--{unknown[0]} is not a setting of --preset {preset}.")
    return PRESETS[preset](**overrides)
