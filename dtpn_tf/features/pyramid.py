"""A video's features as the paper's pyramid: (sum of scales, channels), coarsest scale first."""

import numpy as np

from dtpn_tf.features.records import FeatureRecord
from dtpn_tf.video.sampling import PyramidSampling


def read_pyramid(features: FeatureRecord, sampling: PyramidSampling) -> np.ndarray:
    """Reads the scales of `sampling` out of those that are stored."""
    parts = [features.spec.sampling.rows_of(scale) for scale in sampling.scales]
    return np.concatenate([features.read(rows.start, rows.stop) for rows in parts])


def flip_pyramid(pyramid: np.ndarray, sampling: PyramidSampling) -> np.ndarray:
    """Reverses time within each scale."""
    return np.concatenate([pyramid[sampling.rows_of(scale)][::-1] for scale in sampling.scales])
