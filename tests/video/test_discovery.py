import pytest

from dtpn_tf.errors import InputError
from dtpn_tf.video.discovery import find_files, match_files, need_files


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
    with pytest.raises(InputError, match="a/one, b/one"):
        match_files(["one"], files, tmp_path)


def test_two_files_never_share_an_id(tmp_path):
    touch(tmp_path, "one.mp4", "one.avi")
    with pytest.raises(InputError, match="would both have the id 'one'"):
        find_files([tmp_path])


def test_all_missing_videos_are_named_at_once(tmp_path):
    touch(tmp_path, "one.mp4")
    with pytest.raises(InputError, match="no video file for two, three"):
        need_files(["one", "two", "three"], find_files([tmp_path]), tmp_path)


@pytest.mark.parametrize(
    ("label", "file"),
    [("Ab-1", "v_Ab-1.mp4"), ("raw/clip", "clip.mp4"), ("caf\u00e9 1.b", "cafe\u0301 1.b.mov")],
)
def test_prefixes_folders_and_accents_need_not_agree(tmp_path, label, file):
    touch(tmp_path, file, "other.mp4")
    assert need_files([label], find_files([tmp_path]), tmp_path) == {label: tmp_path / file}


def test_one_file_never_serves_two_videos(tmp_path):
    touch(tmp_path, "a/one.mp4")
    with pytest.raises(InputError, match="fits several videos: a/one, b/one"):
        match_files(["a/one", "b/one"], find_files([tmp_path]), tmp_path)
