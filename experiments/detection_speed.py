"""Time detection with a trained model, on videos or on a folder of features.

usage: python -m experiments.detection_speed --model DIR VIDEO...
       python -m experiments.detection_speed --model DIR --features DIR --annotations FILE
"""

import statistics
import tempfile
from functools import partial
from pathlib import Path

import cv2
from absl import app, flags

from dtpn_tf.annotations.reading import read_annotations
from dtpn_tf.video.decoding import Video
from experiments.commands import dtpn, seconds

MODEL = flags.DEFINE_string("model", None, "The model folder.", required=True)
FEATURES = flags.DEFINE_string("features", None, "Time a loaded model on these features.")
ANNOTATIONS = flags.DEFINE_string("annotations", None, "Its validation videos are timed.")


def decode(path: str) -> None:
    capture = cv2.VideoCapture(path)
    while capture.grab():
        pass


def time_video(path: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        cost = dtpn("detect", path, model=MODEL.value, output=Path(scratch, "found.json"))
    length, floor = Video(path).duration, seconds(partial(decode, path))
    print(
        f"{Path(path).name}, {length:.0f} s: the whole command takes {cost.seconds:.1f} s "
        f"({length / cost.seconds:.1f} times real time) and {cost.peak_gigabytes:.2f} GB. "
        f"Decoding alone takes {floor:.1f} s."
    )


def time_features() -> None:
    from dtpn_tf import Detector
    from dtpn_tf.features.store import open_features

    detector = Detector.load(MODEL.value)
    videos = read_annotations(ANNOTATIONS.value).subset("validation").videos
    durations = {video_id: video.duration for video_id, video in videos.items()}
    stored = list(open_features(FEATURES.value, durations, detector.model.timing).values())
    detector.detect_features(stored[0])
    times = [seconds(partial(detector.detect_features, features)) for features in stored]
    print(f"{1000 * statistics.mean(times):.1f} ms a video, reading and NMS included")


def main(arguments: list[str]) -> None:
    for path in arguments[1:]:
        time_video(path)
    if FEATURES.value:
        time_features()


if __name__ == "__main__":
    app.run(main)
