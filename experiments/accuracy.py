"""The accuracy table: each set, with the same defaults, over several seeds.

Each set is a folder with annotations.json and videos/; lips has features/ too. Finished runs in
--output are kept, so the command can be stopped and repeated.
"""

from pathlib import Path

import numpy as np
from absl import app, flags

from dtpn_tf import evaluate, read_labels
from dtpn_tf.evaluation.protocols import ACTIVITYNET_TIOU, THUMOS_TIOU
from experiments.commands import dtpn, seconds_a_video
from experiments.tables import markdown

ROWS = ["lips/features", "lips/videos", "workout/videos", "falls/videos"]

for name in ("lips", "workout", "falls"):
    flags.DEFINE_string(name, None, f"The folder of the {name} set.", required=True)
OUTPUT = flags.DEFINE_string("output", None, "The folder for models and results.", required=True)
CHOSEN = flags.DEFINE_list("rows", ROWS, "The rows to run.")
SEEDS = flags.DEFINE_list("seeds", ["0", "1", "2"], "The seeds to run.")


def run(row: str, seed: str) -> list[float]:
    name, source = row.split("/")
    folder, model = Path(flags.FLAGS[name].value), Path(OUTPUT.value, f"{name}_{source}_{seed}")
    labels, found = folder / "annotations.json", model.with_suffix(".json")
    if not found.exists():
        inputs = {"annotations": labels, source: folder / source, "model": model}
        print(f"{row}, seed {seed}: train took {dtpn('train', seed=seed, **inputs).seconds:.0f} s")
        dtpn("detect", subset="validation", output=found, **inputs)
        if source == "features":
            time = seconds_a_video(model, folder / source, read_labels(labels).subset("validation"))
            print(f"{row}, seed {seed}: a loaded model takes {1000 * time:.0f} ms a video")
    return [
        100 * evaluate(labels, found, tiou=tiou).average_map
        for tiou in (THUMOS_TIOU, ACTIVITYNET_TIOU)
    ]


def main(_: list[str]) -> None:
    table = {row: np.array([run(row, seed) for seed in SEEDS.value]) for row in CHOSEN.value}
    rows = [
        [row, *(f"{each.mean():.1f} ({each.min():.1f} to {each.max():.1f})" for each in scores.T)]
        for row, scores in table.items()
    ]
    print(markdown(["Set", "mAP@0.3:0.7", "mAP@0.5:0.95"], rows))


if __name__ == "__main__":
    app.run(main)
