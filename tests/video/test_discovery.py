import pytest

from dtpn_tf.errors import InputError
from dtpn_tf.video.discovery import find_files, match_files


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).touch()


def test_ids_are_names_unless_names_repeat(tmp_path):
    touch(tmp_path, "a/one.MP4", "a/day 1.v2.mov", "b/one.mp4", "notes.txt", "._one.mp4")
    assert sorted(find_files([tmp_path])) == ["a/one", "b/one", "day 1.v2"]


def test_a_label_that_fits_two_files_names_both(tmp_path):
    touch(tmp_path, "a/one.mp4", "b/one.mp4")
    files = find_files([tmp_path])
    assert match_files(["b/one"], files, tmp_path) == {"b/one": tmp_path / "b/one.mp4"}
    with pytest.raises(InputError, match=r"a.one\.mp4.*b.one\.mp4"):
        match_files(["one"], files, tmp_path)


def test_two_files_never_share_an_id(tmp_path):
    touch(tmp_path, "one.mp4", "one.avi")
    with pytest.raises(InputError, match="would both have the id 'one'"):
        find_files([tmp_path])


def test_all_missing_videos_are_named_at_once(tmp_path):
    touch(tmp_path, "one.mp4")
    with pytest.raises(InputError, match="no video file for two, three"):
        match_files(["one", "two", "three"], find_files([tmp_path]), tmp_path)
