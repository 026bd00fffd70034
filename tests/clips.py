"""Generated clips of a textured disc, whose colour and direction can each decide the class."""

import cv2
import numpy as np

from tests.helpers import write_video

COLOURS = {"red": (40, 40, 255), "blue": (255, 90, 40)}
SIDE, FRAMES = 64, 20


def disc_frames(random, colour, direction, count=FRAMES):
    """A clip to the left is one to the right, played backwards: no frame tells them apart."""
    ground = cv2.resize(random.integers(60, 160, (8, 8, 3), np.uint8), (SIDE, SIDE))
    texture = cv2.resize(random.uniform(0.5, 1, (12, 12)), (SIDE, SIDE))[..., None]
    x, y = random.integers(14, 26), random.integers(20, 44)
    frames = []
    for step in range(count):
        inside = cv2.circle(np.zeros((SIDE, SIDE), np.uint8), (x + step, y), 13, 1, -1)
        disc = np.roll(texture, step, axis=1) * COLOURS[colour]
        frames.append(np.where(inside[..., None], disc, ground).astype(np.uint8))
    return frames if direction == "right" else frames[::-1]


def write_clips(folder, counts=(("training", 6), ("validation", 5))):
    """Writes SUBSET/COLOUR_DIRECTION/N.mp4, and lists with only the direction as the label.

    Each scene comes in all four classes, so that its background gives none away.
    """
    for subset, count in counts:
        lines = []
        for colour in COLOURS:
            for direction in ("left", "right"):
                for number in range(count):
                    random = np.random.default_rng([len(subset), number])
                    name = f"{subset}/{colour}_{direction}/{colour}_{direction}_{number}.mp4"
                    write_video(folder / "clips" / name, disc_frames(random, colour, direction), 25)
                    lines.append(f"clips/{name} {direction}")
        (folder / f"{subset}.txt").write_text("\n".join(lines))
    return folder
