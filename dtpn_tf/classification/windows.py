"""When a clip is looked at: the middles of its windows."""

import math
import zlib

import numpy as np

from dtpn_tf.classification.clips import Clip
from dtpn_tf.errors import InputError


def span_in(clip: Clip, duration: float) -> tuple[float, float]:
    if clip.start > duration:
        raise InputError(f"{clip.path}: ends at {duration:g} s, before the segment {clip}.")
    return clip.start, duration if clip.end is None else min(clip.end, duration)


def window_times(
    span: tuple[float, float], rate: float, most: int, reach: float, seed: str = ""
) -> np.ndarray:
    """Times on one grid for the whole video, so that overlapping clips share windows.

    A window has frames up to `reach` seconds from its middle, and stays inside where it can.
    """
    start, end = span
    margin = min(reach, (end - start) / 4)
    first, stop = (math.ceil(time * rate - 0.5) for time in (start + margin, end - margin))
    count = stop - first
    if count <= 0:
        return np.array([(start + end) / 2])
    if most == 1:
        steps = np.array([zlib.crc32(seed.encode(errors="replace")) % count])
    else:
        taken = min(count, most or count)
        steps = (np.arange(taken) + 0.5) * count // taken
    return (first + steps + 0.5) / rate
