"""Drawing labelled videos of a ball that drifts about, and now and then does something."""

import dataclasses
from pathlib import Path

import cv2
import numpy as np

from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.segments.events import Segment
from dtpn_tf.storage.files import writing

RATE = 10
# No single frame tells the first two apart.
CLASSES = ("circle clockwise", "circle anticlockwise", "swell")
EVENT_SECONDS = (1.5, 4.0)
GRAIN_FRAMES = 7


@dataclasses.dataclass(frozen=True)
class Scene:
    seconds: float = 15.0
    width: int = 192
    height: int = 144
    ball_share: float = 0.15  # of the frame's width
    pause_seconds: tuple[float, float] = (1.0, 3.0)
    grain: float = 0.0  # the camera's noise, in grey levels


def draw_videos(folder: Path, subsets: dict[str, int], scene: Scene) -> Annotations:
    """Writes so many videos for each subset, the same every time."""
    videos = {}
    for number, subset in enumerate(name for name in subsets for _ in range(subsets[name])):
        random, name = np.random.default_rng(number), f"ball_{number:02d}"
        segments = _plan(random, scene, first_class=number)
        _draw(folder / f"{name}.mp4", random, segments, scene)
        videos[name] = VideoLabels(segments, subset, scene.seconds)
    return Annotations(str(folder), videos)


def _plan(random: np.random.Generator, scene: Scene, first_class: int) -> tuple[Segment, ...]:
    segments: list[Segment] = []
    start = random.uniform(*scene.pause_seconds) - 0.5
    while (end := start + random.uniform(*EVENT_SECONDS)) < scene.seconds:
        label = random.choice(CLASSES) if segments else CLASSES[first_class % len(CLASSES)]
        segments.append(Segment(round(start, 1), round(end, 1), str(label)))
        start = end + random.uniform(*scene.pause_seconds)
    return tuple(segments)


def _draw(
    path: Path, random: np.random.Generator, segments: tuple[Segment, ...], scene: Scene
) -> None:
    size = (scene.width, scene.height)
    scenery = cv2.resize(random.uniform(30, 120, (4, 5, 3)), size, interpolation=cv2.INTER_CUBIC)
    grainy = random.normal(scenery, scene.grain, (GRAIN_FRAMES, *scenery.shape))
    backgrounds = grainy.clip(0, 255).astype(np.uint8)
    colour = random.integers(170, 256, 3).tolist()
    with writing(path):
        writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), RATE, size)
    # Four bits of sub-pixel position keep slow movement smooth.
    for number, (x, y, radius) in enumerate(
        (16 * _ball(random, segments, scene)).astype(int).tolist()
    ):
        frame = backgrounds[number % GRAIN_FRAMES].copy()
        cv2.circle(frame, (x, y), radius, colour, -1, cv2.LINE_AA, 4)
        writer.write(frame)
    writer.release()


def _ball(random: np.random.Generator, segments: tuple[Segment, ...], scene: Scene) -> np.ndarray:
    """Returns (frames, 3): x, y and radius in pixels."""
    times = np.arange(round(scene.seconds * RATE)) / RATE
    radius = scene.ball_share * scene.width / 2
    turning, swelling = np.zeros_like(times), np.zeros_like(times)
    for start, end, label in segments:
        during = (times >= start) & (times < end)
        if label == "swell":
            swelling[during] = np.abs(np.sin(3 * np.pi * (times[during] - start) / (end - start)))
        else:
            turning[during] = 5 if label == "circle clockwise" else -5
    phases = random.uniform(0, 2 * np.pi, 3)
    angles = phases[2] + turning.cumsum() / RATE
    middle = np.array([scene.width, scene.height]) / 2
    room = middle - 3.3 * radius
    # Whatever the ball's size, it drifts by about one radius a second at most.
    drift = room * np.sin(times[:, None] * 0.7 * radius / room + phases[:2])
    centres = middle + drift + 1.6 * radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.column_stack([centres, radius * (1 + 0.65 * swelling)])
