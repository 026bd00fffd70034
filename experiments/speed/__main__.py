"""Time each feature through the command line, the Python API and the SavedModel.

usage: python -m experiments.speed --footage DIR --output DIR [--only extract,detect]

It needs ffmpeg, and for the peers torch, timm and transformers. Inputs are kept in --output.
"""

import os
from pathlib import Path

from absl import app, flags

from experiments.speed.inputs import Inputs
from experiments.speed.timing import HEADER, cells
from experiments.speed.works import WORKS
from experiments.tables import markdown

FOOTAGE = flags.DEFINE_string("footage", None, "Two minutes of .mp4 videos.", required=True)
OUTPUT = flags.DEFINE_string("output", None, "The folder to work in.", required=True)
ONLY = flags.DEFINE_list("only", list(WORKS), "The works to time.")


def main(_: list[str]) -> None:
    inputs = Inputs(Path(FOOTAGE.value).absolute(), Path(OUTPUT.value).absolute())
    os.environ["DTPN_CACHE"] = str(inputs.cache)
    for name in ONLY.value:
        rows = [line for row in WORKS[name](inputs) for line in cells(row)]
        print(f"\n{name}\n\n{markdown(HEADER, rows)}", flush=True)


if __name__ == "__main__":
    app.run(main)
