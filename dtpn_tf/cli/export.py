"""Write a model as a SavedModel, which needs only TensorFlow to run.

example: dtpn export --model model/ --output exported/
"""

from dtpn_tf.cli import options

REQUIRED = ("model", "output")


def define(flags: options.Flags) -> None:
    options.text(flags, "model", "The model folder.")
    options.text(flags, "output", "The folder to write.")


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.jobs.detection import Detector

    Detector.load(flags.model).export(flags.output)
    print(f"The SavedModel is in {flags.output}")
    return 0
