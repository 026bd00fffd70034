"""Time `dtpn evaluate` and `dtpn report` on a result file, against loading it as JSON."""

import json
import statistics
import tempfile
from pathlib import Path

from absl import app, flags

from experiments.commands import dtpn, seconds

ANNOTATIONS = flags.DEFINE_string("annotations", None, "The labels.", required=True)
DETECTIONS = flags.DEFINE_string("detections", None, "A large .json file.", required=True)
REPEATS = 3


def main(_: list[str]) -> None:
    inputs = {"annotations": ANNOTATIONS.value, "detections": DETECTIONS.value}
    with tempfile.TemporaryDirectory() as scratch:
        works = {
            "json.load": lambda: json.loads(Path(DETECTIONS.value).read_bytes()),
            "evaluate": lambda: dtpn("evaluate", **inputs),
            "evaluate --intervals": lambda: dtpn("evaluate", intervals=True, **inputs),
            "report": lambda: dtpn("report", output=scratch, **inputs),
        }
        times = {
            name: statistics.median(seconds(work) for _ in range(REPEATS))
            for name, work in works.items()
        }
    for name, time in times.items():
        print(f"{name:22}{time:6.2f} s{time / times['json.load']:6.2f} times json.load")


if __name__ == "__main__":
    app.run(main)
