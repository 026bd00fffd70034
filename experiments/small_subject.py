"""Rare events of a small subject, on generated half-hour videos from a fixed camera.

The subject is 5% of the frame's width, and events fill 2% of the time. Thresholds come from the
validation video, and the F1 from test videos that nothing was chosen on.
"""

from pathlib import Path

from absl import app, flags

from dtpn_tf.annotations.formats.activitynet import write_annotations
from dtpn_tf.annotations.results import read_detections
from dtpn_tf.evaluation.scores import score
from dtpn_tf.jobs.demo_videos import Scene, draw_videos
from experiments.commands import dtpn

OUTPUT = flags.DEFINE_string("output", None, "The folder for all that is made.", required=True)
SCENE = Scene(1800, 320, 240, ball_share=0.05, pause_seconds=(20, 250), grain=2)


def main(_: list[str]) -> None:
    folder = Path(OUTPUT.value)
    labels = draw_videos(folder / "videos", {"training": 3, "validation": 1, "test": 2}, SCENE)
    inputs = {"annotations": folder / "labels.json", "videos": folder / "videos"}
    write_annotations(inputs["annotations"], labels)
    dtpn("train", model=folder / "model", **inputs)
    dtpn("detect", model=folder / "model", subset="test", output=folder / "found.json", **inputs)

    test = labels.subset("test")
    events = [segment for video in test.videos.values() for segment in video.segments]
    share = sum(end - start for start, end, _ in events) / (SCENE.seconds * len(test.videos))
    f1 = score(test, read_detections(folder / "found.json").detections).events.f1
    print(f"Generated data: {len(events)} test events, {share:.1%} of the time. F1 {f1:.3f}")


if __name__ == "__main__":
    app.run(main)
