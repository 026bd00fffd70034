import os

import numpy as np
import pytest

from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.backbones.runtime import Runner
from dtpn_tf.features import extraction
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.features.store import extract_missing
from dtpn_tf.video.decoding import Video
from dtpn_tf.video.sampling import PyramidSampling
from tests.helpers import number_on, numbered_frames, write_video


class NumberReader(Extractor):
    """Its features are the numbers on a snippet's frames."""

    def __init__(self, sampling):
        super().__init__(find_backbone("mobilenet"), sampling)
        self.seen = []
        self.runners = Runner(self.read, 3, 2), Runner(lambda codes: codes, 5, 2)

    def read(self, frames):
        numbers = [number_on(frame) for frame in frames]
        self.seen += numbers
        return np.array(numbers)


@pytest.fixture
def video(tmp_path):
    return write_video(tmp_path / "v.mp4", numbered_frames(512), rate=30)


def test_each_snippet_gets_its_frames_and_each_frame_is_worked_on_once(video, tmp_path):
    extractor = NumberReader(PyramidSampling((16, 32)))
    rows = extractor.extract(video, tmp_path / "v.tfrecord").read(0, 48)
    assert rows[:16].ravel().tolist() == list(range(0, 512, 4))
    assert rows[16:].ravel().tolist() == list(range(0, 512, 2))
    assert sorted(extractor.seen) == list(range(0, 512, 2))


def test_a_wrong_promise_of_length_does_not_reach_the_features(video, tmp_path, monkeypatch):
    class Boastful(Video):
        def __init__(self, path):
            super().__init__(path)
            self.duration = 100

    monkeypatch.setattr(extraction, "Video", Boastful)
    record = NumberReader(PyramidSampling((16,))).extract(video, tmp_path / "v.tfrecord")
    assert record.duration == pytest.approx(512 / 30)
    assert record.read(0, 16).ravel().tolist() == list(range(0, 512, 4))


def test_only_a_changed_file_or_changed_settings_are_redone(video, tmp_path):
    def frames_worked_on(*scales):
        extractor = NumberReader(PyramidSampling(scales))
        extract_missing(extractor, {"v": video}, {}, tmp_path / "features")
        return len(extractor.seen)

    assert [frames_worked_on(16), frames_worked_on(16)] == [128, 0]
    os.utime(video, (1, 1))
    assert [frames_worked_on(16), frames_worked_on(16)] == [128, 0]
    assert frames_worked_on(32) == 256
