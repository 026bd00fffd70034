"""A video's features as the paper's pyramid: (sum of scales, channels), coarsest scale first."""

import numpy as np

from dtpn_tf.features.records import FeatureRecord
from dtpn_tf.features.rows import Features, step_of
from dtpn_tf.video.sampling import PyramidSampling

# A long video is never in memory whole.
PARTS_READ = 16


def stored_pyramid(features: Features) -> PyramidSampling | None:
    sampling = features.spec.sampling if isinstance(features, FeatureRecord) else None
    return sampling if isinstance(sampling, PyramidSampling) else None


def read_pyramid(features: Features, sampling: PyramidSampling) -> np.ndarray:
    """Reads the scales out of a stored pyramid, or averages other features' rows into them."""
    if stored := stored_pyramid(features):
        parts = [stored.rows_of(scale) for scale in sampling.scales]
        return np.concatenate([features.read(rows.start, rows.stop) for rows in parts])
    finest = _segment_means(features, sampling.scales[-1])
    means = [finest.reshape(scale, -1, features.channels).mean(1) for scale in sampling.scales]
    return np.concatenate(means)


def flip_pyramid(pyramid: np.ndarray, sampling: PyramidSampling) -> np.ndarray:
    """Reverses time within each scale."""
    return np.concatenate([pyramid[sampling.rows_of(scale)][::-1] for scale in sampling.scales])


def _segment_means(features: Features, count: int) -> np.ndarray:
    """The mean row in each of `count` equal parts of the video, or the nearest row."""
    times = np.linspace(0, features.duration, count + 1)
    edges = (times - features.timing.offset) / step_of(features)
    starts = np.floor(edges[:-1] + 1e-6).astype(int).clip(0, features.steps - 1)
    stops = np.maximum(np.floor(edges[1:] + 1e-6).astype(int).clip(0, features.steps), starts + 1)
    means = []
    for part in np.array_split(np.stack([starts, stops], axis=1), PARTS_READ):
        first, rows = part[0, 0], features.read(part[0, 0], part[-1, 1])
        means += [rows[start:stop].mean(0, np.float32) for start, stop in part - first]
    return np.stack(means)
