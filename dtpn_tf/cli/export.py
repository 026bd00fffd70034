"""Write a detector or a classifier as a SavedModel, which needs only TensorFlow to run.

example: dtpn export --model model/ --output exported/
"""

from pathlib import Path

from dtpn_tf.cli import options

REQUIRED = ("model", "output")


def define(flags: options.Flags) -> None:
    options.text(flags, "model", "The model folder.")
    options.text(flags, "output", "The folder to write.")


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.classification.model import MANIFEST_NAME
    from dtpn_tf.jobs.classification import Classifier
    from dtpn_tf.jobs.detection import Detector

    kind = Classifier if Path(flags.model, MANIFEST_NAME).exists() else Detector
    kind.load(flags.model).export(flags.output)
    print(f"The SavedModel is in {flags.output}")
    return 0
