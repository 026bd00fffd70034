import numpy as np
import pytest

from dtpn_tf.errors import InputError
from dtpn_tf.video.decoding import Video
from dtpn_tf.video.resizing import prepare_frame
from tests.helpers import number_on, numbered_frames, write_video


def numbers_at(video, times):
    numbers = np.full(len(times), -1)
    for frame, served in video.frames_at(np.array(times)):
        numbers[served] = number_on(frame)
    return numbers.tolist()


def test_each_time_gets_the_frame_on_screen(tmp_path):
    video = Video(write_video(tmp_path / "v.mp4", numbered_frames(50), rate=25))
    assert numbers_at(video, [0, 0.038, 0.04, 0.5, 1.0, 1.99, 7]) == [0, 0, 1, 12, 25, 49, 49]
    assert video.duration == 2


def test_a_frame_that_many_times_need_comes_once(tmp_path):
    video = Video(write_video(tmp_path / "v.mp4", numbered_frames(3)))
    assert [served for _, served in video.frames_at(np.arange(9) / 30)] == [
        slice(0, 3),
        slice(3, 6),
        slice(6, 9),
    ]


def test_a_one_frame_video(tmp_path):
    video = Video(write_video(tmp_path / "v.mp4", numbered_frames(8)[7:]))
    assert numbers_at(video, [0, 0.05]) == [7, 7]
    assert video.duration == pytest.approx(0.1)


def test_missing_and_unreadable_files_are_named(tmp_path):
    with pytest.raises(InputError, match=r"v\.mp4: no such file"):
        Video(tmp_path / "v.mp4")
    (tmp_path / "v.mp4").write_text("not a video")
    with pytest.raises(InputError, match=r"v\.mp4: has no video"):
        Video(tmp_path / "v.mp4")


def test_frames_become_rgb_and_fine_stripes_do_not_alias():
    frame = np.zeros((1081, 1921, 3), np.uint8)
    frame[:, ::2, 0] = 200
    prepared = prepare_frame(frame, 224)
    assert prepared.shape == (224, 224, 3)
    assert np.unique(prepared.reshape(-1, 3), axis=0).tolist() == [[0, 0, 100]]
