import numpy as np
import pytest

from dtpn_tf.errors import InputError
from dtpn_tf.video.sampling import PyramidSampling, SteadySampling


def test_the_papers_frame_indices():
    sampling = PyramidSampling()
    indices = np.rint(sampling.snippet_times(4096 / 30) * 30).astype(int)
    assert indices.shape == (496, 8)
    assert indices[0].tolist() == [0, 32, 64, 96, 128, 160, 192, 224]
    assert indices[15].tolist() == [3840, 3872, 3904, 3936, 3968, 4000, 4032, 4064]
    assert indices[sampling.rows_of(256)][1].tolist() == [16, 18, 20, 22, 24, 26, 28, 30]


def test_the_five_scales_share_2048_frames():
    times = PyramidSampling().snippet_times(120.7)
    assert (times.size, len(np.unique(times))) == (3968, 2048)


def test_a_video_shorter_than_a_frame_of_the_grid_repeats_its_first():
    assert not PyramidSampling().snippet_times(0.01).any()


def test_scales_are_the_papers():
    assert PyramidSampling((256, 16)).scales == (16, 256)
    with pytest.raises(InputError, match="--scales takes 16"):
        PyramidSampling((24,))


def test_steady_steps_share_their_end_frames():
    times = SteadySampling(5).snippet_times(0.61)
    np.testing.assert_allclose(times, [[0, 0.2], [0.2, 0.4], [0.4, 0.6]], atol=1e-9)


def test_slow_steps_keep_their_frames_close():
    np.testing.assert_allclose(SteadySampling(1).snippet_times(2), [[0.4, 0.6], [1.4, 1.6]])
