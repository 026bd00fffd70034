import struct

import numpy as np
import pytest

from dtpn_tf.errors import InputError
from dtpn_tf.video import decoding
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


def test_a_cut_off_file_yields_what_decodes_and_says_how_much(tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (100, 32, 32, 3), np.uint8)
    path = write_video(tmp_path / "v.avi", noise)
    assert Video(path).shortfall is None
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    video = Video(path)
    assert 2 < video.measure() < 5.5
    assert f"only {video.duration:.1f} s can be decoded, of the 10.0 s" in video.shortfall


def rewrite_box(path, name, offset, content):
    data = bytearray(path.read_bytes())
    at = data.rindex(name) + offset
    data[at : at + len(content)] = content
    path.write_bytes(data)


def test_rotated_video_comes_upright(tmp_path):
    frame = np.zeros((32, 64, 3), np.uint8)
    frame[:, :32] = 255
    path = write_video(tmp_path / "v.mp4", [frame] * 2)
    # The track's matrix as a phone writes it for a quarter turn clockwise.
    rewrite_box(path, b"tkhd", 44, struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0))
    [(shown, _)] = Video(path).frames_at(np.zeros(1))
    assert shown.shape == (64, 32, 3)
    assert shown[:30].min() > 200 > 50 > shown[34:].max()


def test_times_are_true_under_a_variable_frame_rate(tmp_path):
    path = write_video(tmp_path / "v.mkv", numbered_frames(6))
    data = path.read_bytes()
    # A Matroska block starts with its track and its milliseconds. The last three come 1 s late.
    for time in (500, 400, 300):
        old, new = (b"\x81" + struct.pack(">h", t) for t in (time, time + 1000))
        assert data.count(old) == 1
        data = data.replace(old, new)
    path.write_bytes(data)
    video = Video(path)
    assert numbers_at(video, [0.15, 0.9, 1.29, 1.3, 1.45]) == [1, 2, 2, 3, 4]
    assert video.duration == pytest.approx(1.6)


def test_a_long_video_is_measured_from_its_end(tmp_path):
    assert Video(write_video(tmp_path / "é 1.2.mp4", numbered_frames(301))).measure() == 30.1


def test_limits_on_frames_and_length(tmp_path, monkeypatch):
    path = write_video(tmp_path / "v.mp4", numbered_frames(50))
    monkeypatch.setattr(decoding, "MOST_HOURS", 0.001)
    with pytest.raises(InputError, match="longer than the limit"):
        Video(path)
    monkeypatch.setattr(decoding, "MOST_PIXELS", 1000)
    with pytest.raises(InputError, match="frames above the limit"):
        Video(path)
