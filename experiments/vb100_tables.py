"""The two tables of Ge et al. (2016) on any set of clips, beside the paper's VB100 figures.

Each row is a flagfile in experiments/vb100. Finished runs in --output are kept, so the command can
be stopped and repeated.
"""

import sys
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from absl import app, flags

from dtpn_tf.classification.clips import read_clips
from dtpn_tf.storage.files import read_json, write_json
from experiments.camera_motion import write_study
from experiments.commands import dtpn_here, seconds
from experiments.tables import markdown

TRAIN = flags.DEFINE_string("train", None, "Class folders, or a list of clips.", required=True)
TEST = flags.DEFINE_string("test", None, "The same for testing.", required=True)
VIDEOS = flags.DEFINE_string("videos", None, "The folder that the lists' paths start from.")
CAMERAS = flags.DEFINE_string(
    "cameras",
    None,
    "A table of the test videos, whose 'camera' column is static or moving. Without it, camera "
    "motion is added to copies of the clips.",
)
LOCATE = flags.DEFINE_string("locate", "bird", "The COCO class of the subject.")
SCALE = flags.DEFINE_enum("scale", "laptop", ["laptop", "full"], "See the scale_*.flags files.")
OUTPUT = flags.DEFINE_string("output", None, "The folder for models and results.", required=True)

FLAGFILES = Path(__file__).with_name("vb100")
# Accuracy in percent, where the paper's text gives it.
METHODS = {
    "spatial_one_frame": None,
    "spatial": None,
    "temporal": None,
    "conv3d": 38.6,
    "late_fusion": 37.5,
    "early_fusion": 38.9,
    "cooccurrence": 41.1,
    "cooccurrence_max": None,
    "cooccurrence_located": 53.6,
    "probe": None,
}
STATIC_AND_MOVING = {
    "spatial": (57.6, 47.8),
    "temporal": (32.2, 33.3),
    "temporal_raw": (28.9, 23.7),
    "cooccurrence": (61.1, 53.7),
}
FUSIONS = ("late_fusion", "early_fusion", "cooccurrence", "cooccurrence_max")


class Study(NamedTuple):
    folder: Path
    train: object
    test: object
    videos: str | None = None
    cameras: object = None


def run(row: str, study: Study) -> dict[str, Any]:
    """Returns the row's scores, with the seconds that training took."""
    model, scores = study.folder / row, study.folder / f"{row}.json"
    if not scores.exists():
        print(f"{study.folder.name}: {row}", file=sys.stderr)
        shared = {"model": model, "videos": study.videos}
        train = partial(
            dtpn_here,
            "classify train",
            *(f"--flagfile={FLAGFILES / name}.flags" for name in (f"scale_{SCALE.value}", row)),
            *([f"--locate={LOCATE.value}"] if row == "cooccurrence_located" else []),
            streams=f"{study.folder}/spatial,{study.folder}/temporal" if row in FUSIONS else None,
            clips=study.train,
            **shared,
        )
        taken, plots = seconds(train), study.folder / f"{row}_scores"
        dtpn_here(
            "classify evaluate", clips=study.test, groups=study.cameras, output=plots, **shared
        )
        write_json(scores, {**read_json(plots / "scores.json"), "seconds": taken})
    return read_json(scores)


def method_table(study: Study) -> str:
    rows = []
    for row, published in METHODS.items():
        scores = run(row, study)
        ours = f"{100 * scores['accuracy']:.1f}", f"{scores['seconds']:.0f} s"
        rows.append([f"`{row}`", *ours, str(published or "")])
    return markdown(["Flagfile", "Accuracy", "Training", "The paper, on VB100"], rows)


def camera_table(study: Study) -> str:
    rows = []
    for row, published in STATIC_AND_MOVING.items():
        by_camera = run(row, study)["groups"]["camera"]
        ours = [f"{100 * by_camera[kind]['accuracy']:.1f}" for kind in ("static", "moving")]
        rows.append([f"`{row}`", *ours, " / ".join(map(str, published))])
    return markdown(["Flagfile", "Static", "Moving", "The paper, on VB100"], rows)


def main(_: list[str]) -> None:
    output = Path(OUTPUT.value)
    study = Study(output / "methods", TRAIN.value, TEST.value, VIDEOS.value, CAMERAS.value)
    print(f"### Table I: methods\n\n{method_table(study)}\n", flush=True)
    if not CAMERAS.value:
        training = read_clips(TRAIN.value, "training", VIDEOS.value)
        test = read_clips(TEST.value, "validation", VIDEOS.value)
        clips = output / "camera_clips"
        study = Study(output / "camera", clips, clips, None, write_study(training, test, clips))
    print(f"### Table II: camera motion{'' if CAMERAS.value else ', generated'}\n")
    print(camera_table(study))


if __name__ == "__main__":
    app.run(main)
