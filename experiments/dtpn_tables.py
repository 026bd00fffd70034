"""The DTPN paper's Tables 1 to 5 on any labelled set, beside the paper's ActivityNet figures.

Each row is a flagfile in experiments/dtpn. Finished runs in --output are kept, and an unfinished
one goes on from its checkpoint, so the command can be stopped and repeated.
"""

import sys
from pathlib import Path

import numpy as np
from absl import app, flags

from dtpn_tf import evaluate, extract, read_labels
from dtpn_tf.annotations.labels import Annotations
from experiments.commands import dtpn_here, seconds_a_video
from experiments.tables import markdown, mean_and_spread

ANNOTATIONS = flags.DEFINE_string("annotations", None, "With both subsets.", required=True)
VIDEOS = flags.DEFINE_string("videos", None, "The folder of videos.")
FEATURES = flags.DEFINE_string("features", None, "Records or .npy files, in place of --videos.")
BACKBONE = flags.DEFINE_string("backbone", None, "As for dtpn train. (default with videos: res3d)")
OUTPUT = flags.DEFINE_string("output", None, "The folder for models and results.", required=True)
SEEDS = flags.DEFINE_list("seeds", ["0", "1", "2"], "The seeds to run.")
flags.mark_flags_as_mutual_exclusive(["videos", "features"], required=True)

FLAGFILES = Path(__file__).with_name("dtpn")
# Zhang, Dai and Wang (2018): mAP at tIoU 0.5, 0.75 and 0.95, and the average over 0.5:0.95.
PUBLISHED = {
    "dtpn": (41.44, 25.49, 3.26, 25.72),
    "no_context": (38.89, 23.82, 3.25, 24.07),
    "scale_256": (36.75, 22.09, 1.94, 22.18),
    "scale_128": (36.93, 21.93, 2.86, 22.32),
    "scale_64": (35.47, 21.39, 2.56, 21.63),
    "scale_32": (35.62, 21.78, 2.57, 21.66),
    "scale_16": (33.64, 20.69, 1.82, 20.63),
    "scales_256_128": (None, None, None, 22.52),
    "scales_32_16": (None, None, None, 22.01),
    "scales_256_64_16": (None, None, None, 23.11),
    "conv": (27.12, 14.70, 1.34, 15.12),
    "pool": (29.77, 17.24, 2.16, 17.12),
    "local_context": (40.01, 24.50, 3.24, 24.70),
    "global_context": (40.17, 24.20, 3.54, 24.62),
}
TABLES = {
    "Table 1: DTPN": ["dtpn"],
    "Table 2: one scale": [*(f"scale_{scale}" for scale in (256, 128, 64, 32, 16)), "no_context"],
    "Table 3: some scales": ["scales_256_128", "scales_32_16", "scales_256_64_16", "no_context"],
    "Table 4: branches": ["conv", "pool", "no_context"],
    "Table 5: contexts": ["no_context", "local_context", "global_context", "dtpn"],
}
HEADER = ["Flagfile", "0.5", "0.75", "0.95", "Average", "The paper's four, on ActivityNet"]


def run(row: str, seed: str, features: Path, labels: Annotations) -> list[float]:
    model = Path(OUTPUT.value, f"{row}_{seed}")
    found = model.with_suffix(".json")
    inputs = {"annotations": ANNOTATIONS.value, "features": features, "skip_missing": True}
    recipe = {"flagfile": FLAGFILES / f"{row}.flags", "backbone": BACKBONE.value, "seed": seed}
    # Of a finished model, train only checks that it is this run's.
    dtpn_here("train", model=model, monitor_subset="none", **recipe, **inputs)
    if not found.exists():
        dtpn_here("detect", model=model, subset="validation", output=found, **inputs)
    by_threshold = 100 * evaluate(labels, found).precision.mean(axis=1)
    return [*by_threshold[[0, 5, 9]], by_threshold.mean()]


def conditions(features: Path, present: Annotations) -> str:
    """What a reader must know before comparing a table with the paper's."""
    from dtpn_tf.detection.folder import Model

    backbone = Model.load(Path(OUTPUT.value, f"dtpn_{SEEDS.value[0]}")).backbone
    weights = backbone.origin if backbone else f"not known (features in {features.name})"
    listed = read_labels(ANNOTATIONS.value)
    missing = ", ".join(
        f"{len(listed.subset(name).videos) - len(present.subset(name).videos)} of "
        f"{len(listed.subset(name).videos)} in {name}"
        for name in ("training", "validation")
    )
    return f"Weights: {weights}. Videos missing and left out: {missing}. Seeds: {len(SEEDS.value)}."


def main(_: list[str]) -> None:
    features = Path(FEATURES.value or Path(OUTPUT.value, "features"))
    if VIDEOS.value:
        wanted = read_labels(ANNOTATIONS.value, VIDEOS.value, skip_missing=True)
        extract(VIDEOS.value, features, annotations=wanted, preset="paper", backbone=BACKBONE.value)
    labels = read_labels(ANNOTATIONS.value, features, keep_empty=True, skip_missing=True)
    scores = {row: [] for row in PUBLISHED}
    for seed in SEEDS.value:
        for row in PUBLISHED:
            print(f"{row}, seed {seed}", file=sys.stderr)
            scores[row].append(run(row, seed, features, labels))

    stated = conditions(features, labels)
    for title, rows in TABLES.items():
        cells = [
            [
                f"`{row}`",
                *map(mean_and_spread, np.transpose(scores[row])),
                " / ".join("-" if value is None else f"{value:.2f}" for value in PUBLISHED[row]),
            ]
            for row in rows
        ]
        print(f"### {title}\n\n{stated}\n\n{markdown(HEADER, cells)}\n")
    print("Only Res3D with Kinetics weights, on ActivityNet 1.3, compares with the paper's 25.72.")
    model = Path(OUTPUT.value, f"dtpn_{SEEDS.value[0]}")
    time = seconds_a_video(model, features, labels.subset("validation"))
    print(f"Table 6: {time:.3f} s a video, from features. The paper has 0.5 s on a GTX 1080 Ti.")


if __name__ == "__main__":
    app.run(main)
