"""Cutting a video into pieces of a few seconds, where the picture changes most.

Each piece gets one window. So windows seldom mix two activities, and an event's boundaries are as
exact as these cheap looks, however far apart the windows are.
"""

import math
from typing import NamedTuple

import cv2
import numpy as np

from dtpn_tf.progress import Advance, unseen
from dtpn_tf.video.decoding import Video, check_crop
from dtpn_tf.video.resizing import Crop, prepare_frame

LOOKS_A_SECOND = 8
THUMBNAIL_SIZE = 12
# In looks: what is compared on either side of a moment, and the limits of a piece.
SIDE, SHORTEST, LONGEST = 2, 8, 36
# A change under this many grey levels is noise, even in a video where nothing else happens.
NOISE = 2.0
# A change must be this many times the video's usual one to be worth another window.
PRICE = 4.0


class Pieces(NamedTuple):
    """The (pieces + 1,) `edges` in seconds, and the `changes` there, against the usual change."""

    edges: np.ndarray
    changes: np.ndarray


def find_pieces(video: Video, crop: Crop | None, advance: Advance = unseen) -> Pieces:
    check_crop(video.path, video.size, crop)
    times = (np.arange(math.ceil(video.duration * LOOKS_A_SECOND)) + 0.5) / LOOKS_A_SECOND
    looks = np.empty((len(times), THUMBNAIL_SIZE, THUMBNAIL_SIZE, 3), np.uint8)
    for frame, served in video.frames_at(times):
        small = prepare_frame(crop.cut(frame) if crop else frame, 4 * THUMBNAIL_SIZE)
        looks[served] = cv2.resize(small, looks.shape[1:3], interpolation=cv2.INTER_AREA)
        advance((served.stop - served.start) / len(times))
    # Decoding has settled the duration.
    changes = _changes(looks[: max(round(video.duration * LOOKS_A_SECOND), 1)])
    cuts = _best_cuts(changes)
    return Pieces(np.append(cuts[:-1] / LOOKS_A_SECOND, video.duration), changes[cuts])


def _changes(looks: np.ndarray) -> np.ndarray:
    """Returns a value for the moment before each look, and for the end."""
    changes = np.zeros(len(looks) + 1)
    for at in range(1, len(looks)):
        before, after = looks[max(at - SIDE, 0) : at], looks[at : at + SIDE]
        changes[at] = np.abs(before.mean(axis=0) - after.mean(axis=0)).mean()
    return changes / (np.median(changes) + NOISE)


def _best_cuts(changes: np.ndarray) -> np.ndarray:
    """The cuts with the most change for their price, both ends included."""
    end = len(changes) - 1
    totals, previous = np.full(end + 1, -np.inf), np.zeros(end + 1, int)
    totals[0] = 0
    for at in range(SHORTEST, end + 1):
        first = max(at - LONGEST, 0)
        previous[at] = first + totals[first : at - SHORTEST + 1].argmax()
        totals[at] = totals[previous[at]] + changes[at] - PRICE
    cuts = [end]
    while cuts[-1]:
        cuts.append(previous[cuts[-1]])
    return np.array(cuts[::-1])
