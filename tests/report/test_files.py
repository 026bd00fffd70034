import csv

import pytest

from dtpn_tf import InputError, write_report
from dtpn_tf.annotations.results import ResultFile
from dtpn_tf.report.previews import source_for
from dtpn_tf.video.decoding import Video
from tests.evaluation.helpers import events, found, truth
from tests.helpers import numbered_frames, write_video


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [",".join(row) for row in csv.reader(file)][1:]


def test_summaries_have_zero_rows_and_only_confident_events(tmp_path):
    rows = {"v": events(v=[(8, 14, "=a", 1)])["v"] + found(v=[(0, 1, "=a", 0.1)])["v"], "w": []}
    results = ResultFile(rows, {"v": 15, "w": 5}, thresholds={"=a": 0.5, "never": 0.5})
    write_report(results, tmp_path, bin_seconds=10)
    assert rows_of(tmp_path / "summary.csv") == [
        *("v,'=a,1,6.0,6.0,8.0", "v,never,0,0.0,,", "w,'=a,0,0.0,,", "w,never,0,0.0,,")
    ]
    assert rows_of(tmp_path / "summary_by_bin.csv")[::2] == [
        *("v,0.0,10.0,'=a,1,2.0,6.0,8.0", "v,10.0,15.0,'=a,0,4.0,,", "w,0.0,5.0,'=a,0,0.0,,")
    ]
    write_report(results, tmp_path)
    assert not (tmp_path / "summary_by_bin.csv").exists()


def test_a_video_without_results_is_not_a_video_without_events(tmp_path):
    labels = truth(v=[(0, 1, "a")], absent=[(0, 1, "a")])
    write_report(events(v=[]), tmp_path, annotations=labels)
    assert rows_of(tmp_path / "summary.csv") == ["v,a,0,0.0,,"]


def test_someone_elses_files_and_endless_tables_are_refused(tmp_path):
    results = events(v=[(0, 1000, "a", 1)])
    with pytest.raises(InputError, match="longer --bin_seconds"):
        write_report(results, tmp_path, bin_seconds=1e-6)
    (tmp_path / "summary.csv").write_text("mine")
    with pytest.raises(InputError, match="not a report's"):
        write_report(results, tmp_path)
    assert (tmp_path / "summary.csv").read_text() == "mine"


def test_a_preview_is_made_once_and_a_playable_file_is_linked(tmp_path):
    video = write_video(tmp_path / "v.mp4", numbered_frames(50), rate=25)
    address, duration = source_for(video, tmp_path / "out")
    preview = tmp_path / "out" / address
    made = preview.stat().st_mtime_ns
    assert Video(preview).duration == duration == 2
    assert source_for(video, tmp_path / "out")[0] == address
    assert preview.stat().st_mtime_ns == made
    assert source_for(preview.rename(tmp_path / "a b.webm"), tmp_path / "out")[0] == "../a%20b.webm"


def test_a_broken_video_does_not_stop_the_report(tmp_path):
    (tmp_path / "v.mp4").write_text("no video")
    report = write_report(events(v=[]), tmp_path / "out", videos=tmp_path)
    assert list(report.failures) == ["v"]
    assert report.page.exists()
