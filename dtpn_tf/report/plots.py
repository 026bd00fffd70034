"""Pictures drawn with matplotlib."""

import contextlib
import warnings
from collections.abc import Iterator, Sequence

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from dtpn_tf.segments.events import Detection, Segment

MOST_TIMELINE_CLASSES = 12


@contextlib.contextmanager
def drawing(width: float, height: float) -> Iterator[Figure]:
    """In this block, a dollar sign in a label is no formula, and a missing letter no warning."""
    with matplotlib.rc_context({"text.parse_math": False}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure((width, height), layout="constrained")


def timeline_picture(
    duration: float, truth: Sequence[Segment], found: Sequence[Detection]
) -> np.ndarray:
    """Returns (height, width, 3) uint8: for the video's first classes, truth above detections."""
    sure = sorted(row for row in found if row.score >= 0.1)
    labels = [row.label for row in truth] + [row.label for row in sure]
    labels = list(dict.fromkeys(labels))[:MOST_TIMELINE_CLASSES]
    with drawing(9, 0.9 + 0.3 * max(len(labels), 1)) as figure:
        axes = figure.subplots()
        for lane, label in enumerate(labels):
            true = [(row.start, row.end - row.start) for row in truth if row.label == label]
            axes.broken_barh(true, (lane - 0.4, 0.38), color="tab:blue")
            own = [row for row in sure if row.label == label]
            greens = [(0.1, 0.6, 0.2, min(row.score, 1)) for row in own]
            spans = [(row.start, row.end - row.start) for row in own]
            axes.broken_barh(spans, (lane, 0.38), facecolors=greens)
        axes.set_yticks(range(len(labels)), [label[:30] for label in labels])
        axes.set(xlim=(0, duration), ylim=(max(len(labels), 1) - 0.5, -0.5))
        axes.set_xlabel("seconds; labels in blue, detections in green, paler with lower scores")
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        return np.asarray(canvas.buffer_rgba())[..., :3]
