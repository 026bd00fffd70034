"""Pictures drawn with matplotlib."""

import contextlib
import io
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


def confusion_png(classes: Sequence[str], counts: np.ndarray) -> bytes:
    side = min(3 + 0.4 * len(classes), 22)
    names = [name[:30] for name in classes]
    with drawing(side, side) as figure:
        axes = figure.subplots()
        shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
        axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
        size = float(np.clip(500 / len(classes), 4, 10))
        axes.set_xticks(range(len(names)), names, rotation=90, fontsize=size)
        axes.set_yticks(range(len(names)), names, fontsize=size)
        axes.set(xlabel="predicted", ylabel="true")
        for row, column in zip(*counts.nonzero(), strict=True):
            colour = "white" if shares[row, column] > 0.5 else "black"
            text = str(counts[row, column])
            axes.text(column, row, text, ha="center", va="center", color=colour, fontsize=size)
        return _png(figure)


def tsne_png(labels: Sequence[str], descriptors: np.ndarray) -> bytes:
    """Clips that the model finds alike lie close together. It needs two clips or more."""
    from sklearn.manifold import TSNE

    perplexity = min(30, max((len(labels) - 1) / 3, 1))
    spread = descriptors.std(axis=0)
    # Without it, a few large features would decide all distances.
    scaled = (descriptors - descriptors.mean(axis=0)) / (spread + spread.mean() + 1e-12)
    x, y = TSNE(perplexity=perplexity, init="random", random_state=0).fit_transform(scaled).T
    classes, numbers = np.unique(labels, return_inverse=True)
    with drawing(9 + 1.5 * (len(classes) // 34), 7) as figure:
        axes = figure.subplots()
        marks = [
            axes.scatter(
                x[numbers == n],
                y[numbers == n],
                color=f"C{n % 10}",
                marker="osD^v<>P*X"[n // 10 % 10],
            )
            for n in range(len(classes))
        ]
        axes.set(xticks=[], yticks=[], title="t-SNE of the clips, by true class")
        names, columns = [name[:30] for name in classes], len(classes) // 34 + 1
        figure.legend(marks, names, loc="outside right upper", ncols=columns, fontsize=8)
        return _png(figure)


def _png(figure: Figure) -> bytes:
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=110)
    return content.getvalue()
