"""Fitting a linear classifier to descriptors on disk, in memory that their width does not set."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import RidgeClassifier
from sklearn.svm import LinearSVC

# The matrix of all pairs of clips must fit in memory.
MOST_CLIPS_WITH_WIDE_DESCRIPTORS = 10_000
VALUES_AT_ONCE = 1 << 23
# Both models' scores are about ±1. Times this, their softmax spans most of 0 to 1.
MARGIN_SHARPNESS = 4
PROBE_PENALTY = 0.2


def fit_linear(descriptors: np.ndarray, labels: np.ndarray, probe: bool) -> dict[str, np.ndarray]:
    """Returns `weights` (classes, width) and `bias` (classes,), for scores before a softmax.

    A `probe` is ridge regression on standardised values; the rest get a linear SVM.
    """
    clips, width = descriptors.shape
    step = max(VALUES_AT_ONCE // clips, 1)
    mean, scale = np.zeros(width), np.ones(width)
    if probe:
        for at in range(0, width, step):
            block = descriptors[:, at : at + step].astype(float)
            mean[at : at + step], scale[at : at + step] = block.mean(axis=0), block.std(axis=0)
        scale = np.maximum(scale, max(0.1 * np.median(scale), 1e-6)) * width**0.5

    def blocks() -> Iterator[np.ndarray]:
        for at in range(0, width, step):
            part = slice(at, at + step)
            yield (descriptors[:, part] - mean[part]) / scale[part]

    if width <= clips:
        weights, bias = _fit(np.hstack(list(blocks())), labels, probe)
    else:
        # The best weights lie in the span of the clips, so coordinates there give the same model.
        strengths, axes = np.linalg.eigh(sum(block @ block.T for block in blocks()))
        kept = strengths > 1e-9 * max(strengths.max(), 1e-9)
        kept[-1] = True
        lengths, axes = np.sqrt(np.maximum(strengths[kept], 1e-18)), axes[:, kept]
        in_span, bias = _fit(axes * lengths, labels, probe)
        by_clip = (in_span / lengths) @ axes.T
        weights = np.hstack([by_clip @ block for block in blocks()])
    weights = weights / scale
    return {"weights": weights.astype("float32"), "bias": (bias - weights @ mean).astype("float32")}


def _fit(rows: np.ndarray, labels: np.ndarray, probe: bool) -> tuple[np.ndarray, np.ndarray]:
    if probe:
        model = RidgeClassifier(PROBE_PENALTY, class_weight="balanced")
    else:
        model = LinearSVC(class_weight="balanced", random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(rows, labels)
    weights = MARGIN_SHARPNESS * np.atleast_2d(model.coef_)
    bias = MARGIN_SHARPNESS * np.atleast_1d(model.intercept_)
    if len(bias) == 1:
        # Of two classes, scikit-learn scores only the second.
        return np.vstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
    return weights, bias
