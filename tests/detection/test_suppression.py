import math

import pytest
import tensorflow as tf

from dtpn_tf.detection.suppression import Events, suppress

EVENTS = Events(
    tf.constant([[0.0, 10], [0, 8], [0, 10], [20, 30]]),
    tf.constant([0, 0, 1, 0]),
    tf.constant([0.9, 0.8, 0.7, 0.95]),
)


def test_only_overlaps_within_a_class_are_dropped():
    assert suppress(EVENTS, 10, iou_threshold=0.5)[0].numpy().tolist() == [3, 0, 2]
    assert suppress(EVENTS, 2, iou_threshold=0.5)[0].numpy().tolist() == [3, 0]


def test_soft_suppression_fades_by_the_overlap():
    rows, scores = suppress(EVENTS, 10, sigma=0.5)
    assert rows.numpy().tolist() == [3, 0, 2, 1]
    assert float(scores[-1]) == pytest.approx(0.8 * math.exp(-(0.8**2) / 0.5), rel=1e-5)
