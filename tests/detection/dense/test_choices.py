import numpy as np
import pytest

from dtpn_tf.detection.dense.choices import choose_rate, complete
from dtpn_tf.detection.dense.settings import DenseSettings
from dtpn_tf.detection.dense.targets import LONGEST_IN_CELLS
from dtpn_tf.detection.examples import Example
from dtpn_tf.segments.events import Segment
from tests.helpers import make_npy


def segments(**lengths):
    return [Segment(0, length, label) for label in lengths for length in lengths[label]]


@pytest.mark.parametrize(
    ("lengths", "rate"),
    [
        ({"blink": [0.1]}, 30),
        ({"fall": [1.0]}, 15),
        ({"walk": [60.0] * 99, "trip": [1.0]}, 15),
        ({"cook": [300.0]}, 1),
        ({}, 5),
    ],
)
def test_the_rate_follows_the_briefest_class(lengths, rate):
    assert choose_rate(segments(**lengths), frame_rate=30) == rate


def chosen(tmp_path, settings, **lengths):
    features = make_npy(tmp_path / "v.npy", np.zeros((10_000, 1)), step=0.04)
    return complete(settings, [Example.of(features, segments(**lengths), sorted(lengths))])


def test_levels_and_crops_reach_a_rare_long_class(tmp_path):
    settings = chosen(tmp_path, DenseSettings(), blink=[0.12] * 200, sleep=[180])
    assert settings.rows_per_cell == 1
    assert LONGEST_IN_CELLS * 2 ** (settings.levels - 1) > 4500
    assert settings.crop_length > 4500


def test_needlessly_fine_rows_are_pooled(tmp_path):
    assert chosen(tmp_path, DenseSettings(), sleep=[128]).rows_per_cell == 100


def test_given_settings_stand(tmp_path):
    given = DenseSettings(rows_per_cell=2, levels=3, crop_length=32, batch_size=5, steps=7)
    assert chosen(tmp_path, given, a=[1]) == given
