"""Drawing a small labelled set of videos."""

from pathlib import Path

import cv2
import numpy as np

from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.segments.events import Segment
from dtpn_tf.storage.files import writing

RATE, WIDTH, HEIGHT = 10, 192, 144
# No single frame tells the first two apart.
CLASSES = ("circle clockwise", "circle anticlockwise", "swell")


def draw_videos(folder: Path, training: int, validation: int, seconds: float) -> Annotations:
    """Writes videos of a ball that drifts about, and now and then does something."""
    videos = {}
    for number in range(training + validation):
        random = np.random.default_rng(number)
        segments = _plan(random, seconds, first_class=number)
        _draw(folder / f"ball_{number:02d}.mp4", random, segments, seconds)
        subset = "training" if number < training else "validation"
        videos[f"ball_{number:02d}"] = VideoLabels(segments, subset, seconds)
    return Annotations(str(folder), videos)


def _plan(random: np.random.Generator, seconds: float, first_class: int) -> tuple[Segment, ...]:
    segments: list[Segment] = []
    start = random.uniform(0.5, 2.5)
    while (end := start + random.uniform(1.5, 4)) < seconds:
        label = random.choice(CLASSES) if segments else CLASSES[first_class % len(CLASSES)]
        segments.append(Segment(round(start, 1), round(end, 1), str(label)))
        start = end + random.uniform(1, 3)
    return tuple(segments)


def _draw(
    path: Path, random: np.random.Generator, segments: tuple[Segment, ...], seconds: float
) -> None:
    patches = random.integers(30, 120, (4, 5, 3), np.uint8)
    scenery = cv2.resize(patches, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    colour, phases = random.integers(170, 256, 3).tolist(), random.uniform(0, 2 * np.pi, 3)
    angle = phases[2]
    with writing(path):
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), RATE, (WIDTH, HEIGHT))
    for time in np.arange(round(seconds * RATE)) / RATE:
        radius = 14.0
        for start, end, label in segments:
            if start <= time < end and label == "swell":
                radius += 9 * abs(np.sin(np.pi * (time - start) / (end - start) * 3))
            elif start <= time < end:
                angle += (1 if label == "circle clockwise" else -1) * 5 / RATE
        drift = np.sin(0.3 * time + phases[:2]) * (35, 20)
        x, y = drift + np.array([WIDTH / 2 + 22 * np.cos(angle), HEIGHT / 2 + 22 * np.sin(angle)])
        frame = scenery.copy()
        # Four bits of sub-pixel position keep slow movement smooth.
        cv2.circle(frame, (int(16 * x), int(16 * y)), int(16 * radius), colour, -1, cv2.LINE_AA, 4)
        writer.write(frame)
    writer.release()
