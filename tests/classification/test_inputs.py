import numpy as np
import pytest

from dtpn_tf import InputError
from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.classification import linear
from dtpn_tf.classification.clips import background_clips, read_clips
from dtpn_tf.classification.tables import read_boxes, read_groups
from dtpn_tf.classification.tracks import Track
from dtpn_tf.classification.windows import window_times
from dtpn_tf.segments.events import Segment


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def test_an_empty_class_folder_is_named_and_is_no_class(tmp_path, caplog):
    touch(tmp_path, "a/1.mp4", "b/deeper/2.avi", "empty/notes.txt")
    assert [clip.label for clip in read_clips(tmp_path, "training")] == ["a", "b"]
    assert "are no class: empty" in caplog.text


def test_a_list_may_have_spaces_in_paths_and_labels(tmp_path):
    touch(tmp_path, "a b/1.avi", "2.MP4")
    (tmp_path / "list.txt").write_text("a b\\1.avi Elegant Tern\r\n\r\n2.MP4\t7\r\n")
    clips = read_clips(tmp_path / "list.txt", "training")
    assert [(clip.video, clip.label) for clip in clips] == [
        ("a b/1.avi", "Elegant Tern"),
        ("2.MP4", "7"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [("1.mp4", "line 1 is not"), ("1.mp4 a\n1.mp4 b", "second label"), ("2.mp4 a", "has no 2.mp4")],
)
def test_a_bad_list_is_refused(tmp_path, text, message):
    touch(tmp_path, "1.mp4")
    (tmp_path / "list.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_clips(tmp_path / "list.txt", "training")


def test_background_is_the_watched_time_between_segments():
    segments = Segment(1, 4, "a"), Segment(2, 3, "b"), Segment(6, 7, "a")
    video = VideoLabels(segments=segments, duration=10, watched=((0, 8),))
    clips = background_clips(Annotations("", {"v": video}), {"v": None})
    assert [(clip.start, clip.end) for clip in clips] == [(0, 1), (4, 6), (7, 8)]


def test_windows_keep_to_the_rate_the_limit_and_the_clip():
    np.testing.assert_allclose(window_times((0, 1), 5, 0, 0), [0.1, 0.3, 0.5, 0.7, 0.9])
    np.testing.assert_allclose(window_times((0, 2), 5, 2, 0), [0.5, 1.5])
    np.testing.assert_allclose(window_times((1, 1.04), 5, 12, 0.25), [1.02])
    assert len({window_times((0, 9), 5, 1, 0, seed)[0] for seed in "abcdef"}) > 2


def test_a_track_drops_a_jump_and_bridges_a_gap():
    boxes = np.tile([40.0, 20, 20, 40], (5, 1))
    boxes[1], boxes[3] = [0, 0, 5, 5], np.nan
    track = Track(np.arange(5.0), boxes).steadied()
    assert {track.crop_at(time, 200, 100) for time in range(5)} == {(27, 17, 46, 46)}
    assert Track.whole_frame().steadied().crop_at(1, 200, 100) == (0, 0, 200, 100)


def test_boxes_and_groups_are_read_as_spreadsheets_save_them(tmp_path):
    table = tmp_path / "table.csv"
    table.write_text("Video;Time;X;Y;Width;Height\na.mp4;1,5;1;2;3;4\na.mp4;0;5;6;7;8\n")
    boxes = read_boxes(table, ["birds/a.mp4", "birds/b.mp4"])
    assert {name: rows.tolist() for name, rows in boxes.items()} == {
        "birds/a.mp4": [[0, 5, 6, 7, 8], [1.5, 1, 2, 3, 4]]
    }
    table.write_text("video,camera\na,static\nb,moving\n")
    assert read_groups(table, ["x/a.mp4"]) == {"camera": {"x/a.mp4": "static"}}
    table.write_text("video,camera\na,static\nA,moving\n")
    with pytest.raises(InputError, match="spells A in more than one way"):
        read_groups(table, ["a.mp4"])
    table.write_text("video,x,y,width,height\na,1,2,0,4\n")
    with pytest.raises(InputError, match="row 2"):
        read_boxes(table, ["a.mp4"])


@pytest.mark.parametrize("classes", [2, 3])
def test_wide_descriptors_in_blocks_give_the_model_of_a_plain_fit(classes, monkeypatch):
    random = np.random.default_rng(0)
    labels = np.arange(30) % classes
    descriptors = (random.normal(size=(30, 200)) + labels[:, None]).astype("float32") / 20
    weights, bias = linear._fit(descriptors, labels, probe=False)
    monkeypatch.setattr(linear, "VALUES_AT_ONCE", 30 * 16)
    model = linear.fit_linear(descriptors, labels, probe=False)
    np.testing.assert_allclose(model["weights"], weights, atol=5e-3)
    np.testing.assert_allclose(model["bias"], bias, atol=5e-3)
