"""Write a detector or a classifier as a SavedModel, which needs only TensorFlow to run.

example: dtpn export --model model/ --output exported/
"""

from dtpn_tf.cli import options
from dtpn_tf.storage.remote import as_urls, listed

REQUIRED = ("model", "output")


def define(flags: options.Flags) -> None:
    options.text(flags, "model", "The model folder.")
    options.text(flags, "output", "The folder to add a numbered version to.")


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf import Classifier, Detector
    from dtpn_tf.classification.model import MANIFEST_NAME

    kind = Classifier if (listed(flags.model) / MANIFEST_NAME).exists() else Detector
    print(f"The SavedModel is in {as_urls(str(kind.load(flags.model).export(flags.output)))}")
    return 0
