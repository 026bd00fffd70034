"""Name clips with a trained classifier.

example: dtpn classify predict --model model/ --output names.csv clip.mp4 more_clips/
"""

from dtpn_tf.cli import labels, options
from dtpn_tf.cli.text import table
from dtpn_tf.errors import InputError

REQUIRED = ("model", "output")
TAKES_PATHS = True


def define(flags: options.Flags) -> None:
    options.text(flags, "model", "The classifier's folder.")
    options.text(flags, "output", "The .csv file to write: video, label, score.")
    options.define_boxes(flags)


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.storage.files import check_writable

    if not paths:
        raise InputError("Name the clips, or folders of them, after the flags.")
    if not flags.output.lower().endswith(".csv"):
        raise InputError(f"{flags.output}: must end in .csv.")
    labels.check_output(flags)
    check_writable(flags.output)
    from dtpn_tf import Classifier

    found = Classifier.load(flags.model).predict_videos(paths, flags.boxes)
    found.write(flags.output)
    rows = [(name, label, f"{score:.2f}") for name, (label, score) in found.labels.items()]
    print(
        *table([("video", "label", "score"), *rows]), f"The results are in {flags.output}", sep="\n"
    )
    return 1 if found.failures else 0
