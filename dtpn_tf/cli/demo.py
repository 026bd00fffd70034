"""Draw a small labelled set of videos, train on most of them, and report on the rest.

example: dtpn demo
"""

from pathlib import Path

from dtpn_tf.cli import options
from dtpn_tf.cli.evaluate import summary
from dtpn_tf.quiet import import_quietly

REQUIRED = ("output",)


def define(flags: options.Flags) -> None:
    options.text(flags, "output", "The folder for everything that the demo makes.", "dtpn_demo")


def run(flags: options.Flags, paths: list[str]) -> int:
    scores = import_quietly("dtpn_tf.jobs.demo").demo(flags.output)
    print(
        f"On drawn videos that the model did not learn from:\n{summary(scores, scores.to_json())}"
    )
    print(f"\nThe videos, labels, model and detections are in {flags.output}")
    print(f"Open {Path(flags.output, 'report', 'index.html').absolute().as_uri()}")
    return 0
