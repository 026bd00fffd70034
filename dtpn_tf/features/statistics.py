"""The mean and spread of each channel, by which a detector standardises its input."""

from collections.abc import Collection

import numpy as np

from dtpn_tf.features.rows import Features
from dtpn_tf.progress import counted


def channel_statistics(features: Collection[Features]) -> tuple[np.ndarray, np.ndarray]:
    """Returns the (channels,) mean and standard deviation, from one pass over all rows."""
    count, total, squares = 0, np.zeros(1), np.zeros(1)
    for video in counted(features, "Reading features"):
        for block in video.blocks():
            rows = block.astype(np.float64)
            count += len(rows)
            total, squares = total + rows.sum(axis=0), squares + np.square(rows).sum(axis=0)
    mean = total / count
    deviation = np.sqrt(np.maximum(squares / count - mean**2, 0))
    # A channel that hardly moves in training must not explode when it moves later.
    floor = max(0.01 * float(np.median(deviation)), 1e-6 * float(deviation.max()), 1e-12)
    return mean, np.maximum(deviation, floor)
