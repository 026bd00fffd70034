import pytest

from dtpn_tf import InputError, read_labels


@pytest.fixture
def read(tmp_path):
    def read(first, second):
        (tmp_path / "a.csv").write_text(first)
        (tmp_path / "b.csv").write_text(second)
        return read_labels([tmp_path / "a.csv", tmp_path / "b.csv"])

    return read


def test_a_file_without_subsets_adds_training_videos(read):
    labels = read(
        "file,from,to,class,split\none,1,2,walk,val\n", "video,start,end,label\ntwo,3,4,Walk\nx,,,"
    )
    subsets = {name: video.subset for name, video in labels.videos.items()}
    assert subsets == {"one": "validation", "two": "training", "x": "training"}
    assert labels.videos["two"].segments == ((3, 4, "Walk"),)
    assert "'Walk', 'walk'" in labels.notes[-1]


def test_files_without_subsets_get_none(read):
    assert not read(*(f"video,start,end,label\n{name},1,2,a" for name in "xy")).subsets


@pytest.mark.parametrize(
    ("row", "message"),
    [("clips/one.mp4,5,6,a", "both label clips/one"), ("two,6,5,a", r"b\.csv, row 2: ends at 5")],
)
def test_faults_name_their_file(read, row, message):
    with pytest.raises(InputError, match=message):
        read("video,start,end,label\none,1,2,a", f"video,start,end,label\n{row}")
