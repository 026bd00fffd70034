import cv2
import numpy as np
import pytest

from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.backbones.networks import build_networks
from dtpn_tf.backbones.precision import precision
from dtpn_tf.video.sampling import SteadySampling

LOOK, ZOOMED_CHANGE = slice(0, 960), slice(960, 1920)
# The overall speeds in the zoom, at the coarser of its two scales.
RIGHT, DOWN, LEFT, UP = range(2188, 2192)
CENTRE = slice(2192, 2194)


def ball(x, y, radius=6):
    return cv2.circle(np.full((224, 224, 3), 60, np.uint8), (x, y), radius, (250, 250, 250), -1)


@pytest.fixture(scope="module", params=["float32", "mixed_float16"])
def features(request):
    with precision(request.param):
        network = build_networks(find_backbone("mobilenet"), SteadySampling(5)).snippet
    return lambda before, after: np.asarray(network(np.array([[before, after]])))[0]


def test_the_direction_of_a_small_subject_is_seen(features):
    falling, rising = features(ball(50, 160), ball(50, 162)), features(ball(50, 162), ball(50, 160))
    assert falling[DOWN] > 2 * falling[UP]
    assert rising[UP] > 2 * rising[DOWN]
    np.testing.assert_allclose(falling[CENTRE], [161.5 / 224, 50.5 / 224], atol=0.01)


def test_the_zoom_follows_the_subject(features):
    here, there = features(ball(48, 48), ball(50, 48)), features(ball(160, 120), ball(162, 120))
    backwards = features(ball(50, 48), ball(48, 48))
    distance = np.abs(here - there)[ZOOMED_CHANGE].mean()
    assert distance < np.abs(here - backwards)[ZOOMED_CHANGE].mean() / 5


def test_still_and_black_frames_give_finite_features(features):
    black = np.zeros((224, 224, 3), np.uint8)
    assert np.isfinite(features(black, black)).all()
    assert not features(ball(50, 50), ball(50, 50))[[RIGHT, DOWN, LEFT, UP]].any()
