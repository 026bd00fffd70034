"""Copies of clips as a still camera, or a panning and shaking one, would have seen them."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from dtpn_tf.batch import in_threads
from dtpn_tf.classification.clips import Clip
from dtpn_tf.storage.files import write_csv, writing
from dtpn_tf.video.decoding import Video

# Both cameras see this share of the frame's width and height, so only the motion differs.
FIELD = 0.8
# The camera's path is a slow pan plus a shake: (turns a second, share of the room to move in).
WAVES = ((0.3, 0.8), (1.5, 0.2))


def write_study(training: Sequence[Clip], test: Sequence[Clip], folder: Path) -> Path:
    """Every second training clip moves, and each test clip comes both ways.

    Returns the table of the test clips' cameras.
    """
    table = folder / "cameras.csv"
    if table.exists():
        return table
    copies = {
        f"training/{clip.label}/{number}.mp4": (clip, number if number % 2 else None)
        for number, clip in enumerate(training)
    }
    cameras = {}
    for number, clip in enumerate(test, start=len(training)):
        for camera, seed in (("static", None), ("moving", number)):
            copies[f"validation/{clip.label}/{number}_{camera}.mp4"] = clip, seed
            cameras[f"{number}_{camera}"] = camera
    jobs = {name: (clip.path, folder / name, seed) for name, (clip, seed) in copies.items()}
    in_threads(jobs, lambda job: refilm(*job), {}, "Adding camera motion")
    write_csv(table, [("video", "camera"), *cameras.items()])
    return table


def refilm(source: Path, target: Path, seed: int | None) -> None:
    """Without a `seed`, the camera stands still."""
    video = Video(source)
    times = np.arange(0, video.duration - video.frame_interval / 2, video.frame_interval)
    size = [2 * round(FIELD * side / 2) for side in video.size]
    path = np.zeros((len(times), 2))
    if seed is not None:
        random = np.random.default_rng(seed)
        for rate, share in WAVES:
            turns = np.outer(times, rate * random.uniform(0.7, 1.3, 2)) + random.random(2)
            path += share * np.sin(2 * np.pi * turns)
    centres = (np.array(video.size) + path * np.subtract(video.size, size)) / 2
    with writing(target):
        codec = cv2.VideoWriter.fourcc(*"mp4v")
        writer = cv2.VideoWriter(str(target), codec, round(1 / video.frame_interval, 2), size)
        for frame, served in video.frames_at(times):
            for centre in centres[served].tolist():
                writer.write(cv2.getRectSubPix(frame, size, centre))
        writer.release()
