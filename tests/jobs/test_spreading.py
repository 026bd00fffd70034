import json
import shutil

import numpy as np
import pytest

from dtpn_tf import Detector, extract
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.features.records import FeatureRecord
from dtpn_tf.jobs import extraction
from dtpn_tf.jobs.spreading import Spread

TWO_PROCESSES = "--runner FnApiRunner --direct_num_workers=2 --direct_running_mode=multi_processing"


@pytest.fixture
def videos(drawn, tmp_path):
    shutil.copytree(drawn / "videos", tmp_path / "videos")
    (tmp_path / "videos/broken.mp4").write_text("no video")
    return tmp_path / "videos"


def rows_in(folder):
    records = {path.stem: FeatureRecord(path) for path in folder.glob("*.tfrecord")}
    return {name: record.read(0, record.steps) for name, record in records.items()}


def test_two_beam_processes_extract_what_a_local_run_does(run_dtpn, videos, tmp_path):
    extract(videos, tmp_path / "local", rate=1)
    status, _, _ = run_dtpn(f"extract --videos videos --features beam --rate 1 {TWO_PROCESSES}")
    assert status == 1 and len(rows_in(tmp_path / "beam")) == 6
    np.testing.assert_equal(rows_in(tmp_path / "beam"), rows_in(tmp_path / "local"))
    assert "broken.mp4: has no video" in (tmp_path / "beam/failed.csv").read_text()
    assert not list(tmp_path.glob("beam/.*"))


def test_a_worker_starts_once_and_a_retry_does_no_harm(drawn, tmp_path, monkeypatch):
    made, start = tmp_path / "extractors", Extractor.__init__

    def counted(self, *arguments):
        with made.open("a") as file:
            file.write("x")
        start(self, *arguments)

    monkeypatch.setattr(Extractor, "__init__", counted)
    threads = ["--direct_num_workers=2", "--direct_running_mode=multi_threading"]
    job = {"rate": 1, "runner": "FnApiRunner", "beam_options": threads}
    assert extraction.extract(drawn / "videos", tmp_path / "features", **job) == {}
    assert made.read_text() == "x"
    first = {path: path.stat().st_mtime_ns for path in tmp_path.glob("features/*")}
    assert extraction.extract(drawn / "videos", tmp_path / "features", **job) == {}
    assert {path: path.stat().st_mtime_ns for path in tmp_path.glob("features/*")} == first


def test_detection_on_beam_equals_a_local_run(run_dtpn, paper_model, videos, tmp_path):
    paths = "videos/ball_05.mp4 videos/broken.mp4"
    line = f"detect --model {paper_model} --threshold 0.1 --output found.json {paths}"
    assert run_dtpn(f"{line} --runner=FnApiRunner")[0] == 1
    local = Detector.load(paper_model, 0.1).detect_videos(videos / "ball_05.mp4")
    expected = json.loads(local.write(tmp_path / "local.json").read_text())
    assert json.loads((tmp_path / "found.json").read_text()) == expected
    assert "broken" in (tmp_path / "found_failed.csv").read_text()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--runner FnApiRunner --direct_num_worker=2", "nor Beam has the flag --direct_num_worker"),
        ("--runner FnApiRunner --direct_num_workers=two", "invalid int value"),
        ("--runner Nonsense", "Unexpected pipeline runner"),
        ("--direct_num_workers=2", "has no flag --direct_num_workers"),
        ("--shard 16/16", "0/N to N-1/N"),
    ],
)
def test_wrong_flags_are_refused(run_dtpn, videos, flags, message):
    status, _, err = run_dtpn(f"extract --videos videos --features features {flags}")
    assert status == 1 and message in err


def test_shards_part_the_videos_and_new_ones_move_no_others():
    videos = {f"video_{number}": number for number in range(200)}
    parts = [Spread(f"{index}/4").own(videos) for index in range(4)]
    assert sorted(number for part in parts for number in part.values()) == list(range(200))
    assert min(map(len, parts)) > 30
    assert Spread("1/4").own({"a": 0, **videos}).items() >= parts[1].items()


def test_shards_together_extract_everything(run_dtpn, videos, tmp_path):
    line = "extract --videos videos --features features --rate 1"
    assert sorted(run_dtpn(f"{line} --shard {index}/2")[0] for index in (0, 1)) == [0, 1]
    assert len(rows_in(tmp_path / "features")) == 6
    assert len(list(tmp_path.glob("features/failed_?_of_2.csv"))) == 1
