import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from dtpn_tf.cli.main import COMMANDS
from dtpn_tf.features.extraction import Extractor
from tests.helpers import make_record, numbered_frames, write_video

PAPER = "--preset paper --backbone mobilenet --scales 16,32"


@pytest.fixture
def dtpn(drawn, tmp_path, run_dtpn):
    """Runs a command in a folder with `videos` and `labels.json`: (status, stdout, stderr)."""
    shutil.copytree(drawn / "videos", tmp_path / "videos")
    shutil.copy(drawn / "labels.json", tmp_path)
    return run_dtpn


@pytest.fixture
def no_long_work(paper_model, monkeypatch):
    monkeypatch.setattr(Extractor, "extract", lambda *_: pytest.fail("extraction started"))


def read(path):
    return json.loads(path.read_text())


def test_from_features_to_scores(dtpn, paper_model, tmp_path):
    (tmp_path / "paper.flags").write_text(PAPER.replace(" --", "\n--").replace(" ", "="))
    assert dtpn("extract --videos videos --features features --flagfile paper.flags")[0] == 0
    train = "train --annotations labels.json --features features --model model --preset paper"
    assert dtpn(f"{train} --scales 16,32 --epochs 5")[0] == 0
    subset = "--annotations labels.json --subset validation"
    assert dtpn(f"detect --model model --output a.json --features features {subset}")[0] == 0
    assert dtpn(f"detect --model {paper_model} --output b.json --videos videos {subset}")[0] == 0
    assert list(read(tmp_path / "a.json")["results"]) == ["ball_04", "ball_05"]
    assert read(tmp_path / "a.json") == read(tmp_path / "b.json")

    status, out, _ = dtpn("evaluate --annotations labels.json --detections a.json --output s.json")
    scores = read(tmp_path / "s.json")
    assert status == 0
    assert len(scores["mAP"]) == 10
    assert f"Average mAP {100 * scores['average_mAP']:.2f}" in out

    assert "already trained" in dtpn(f"{train} --scales 16,32 --epochs 5")[2]
    assert "different run (other settings)" in dtpn(f"{train} --scales 16 --epochs 5")[2]


def test_detect_prints_the_confident_events(dtpn, default_model, tmp_path):
    status, out, _ = dtpn(f"detect --model {default_model} --output o.json videos/ball_05.mp4")
    rows = read(tmp_path / "o.json")["results"]["ball_05"]
    events = sorted((row["segment"], row["label"]) for row in rows if row["confident"])
    assert status == 0
    assert 0 < len(events) < len(rows)
    assert [line.split("  ")[-1] for line in out.splitlines()[1:-1]] == [e[1] for e in events]


def test_extract_samples_as_train_does_and_the_crop_is_stored(dtpn, default_model, tmp_path):
    extract = "extract --videos videos --annotations labels.json --features features"
    detect = f"detect --model {default_model} --output o.json"
    assert dtpn(f"{extract} --crop 2,2,188,140")[0] == 0
    assert dtpn(f"{detect} --features features")[0] == 0
    assert dtpn(extract)[0] == 0
    assert "crop 2,2,188,140 are needed" in dtpn(f"{detect} --features features")[2]
    write_video(tmp_path / "small.mp4", numbered_frames(3))
    assert "does not fit its 128x32 frames" in dtpn(f"{detect} small.mp4")[2]


def test_a_spreadsheet_is_inspected_and_its_results_come_back_as_labels(
    dtpn, default_model, tmp_path
):
    rows = "Clip;From;To;Behaviour\nball_00.mp4;0;0,5;a\nball_00;1;2;a\nball_00;2;3;A\n"
    (tmp_path / "l.csv").write_text(rows + "ball_01;6;9;a\nlost;1;2;a\n")
    status, out, _ = dtpn("inspect --annotations l.csv --videos videos --output l.json")
    assert status == 0
    for text in ["3 videos", "'A', 'a'", "clipped: 1", "missing: 1 (lost)", "early: 1 (ball_00)"]:
        assert text in out
    assert read(tmp_path / "l.json")["database"]["ball_01"] == {
        "subset": None,
        "duration": 7,
        "annotations": [{"segment": [6, 7], "label": "a"}],
    }
    assert "is also --annotations" in dtpn("inspect --annotations l.json --output l.json")[2]

    detect = f"detect --model {default_model} videos/ball_05.mp4 --output"
    assert dtpn(f"{detect} o.csv")[0] == dtpn(f"{detect} o.json --label_studio")[0] == 0
    assert read(tmp_path / "o.json")[0]["data"]["video"].endswith("?d=videos/ball_05.mp4")
    assert "mAP 100.00" in dtpn("evaluate --annotations o.csv --detections o.json --tiou 0.5")[1]


def test_a_class_of_points_is_never_lost_silently(dtpn, no_long_work, tmp_path):
    (tmp_path / "l.csv").write_text("video,start,end,label\nball_00,1,2,walk\nball_00,3,,peck\n")
    status, _, err = dtpn("train --annotations l.csv --videos videos --model m")
    assert status == 1
    assert "peck would be lost whole" in err


def test_one_bad_video_does_not_stop_the_others(dtpn, paper_model, tmp_path):
    (tmp_path / "bad.mp4").write_text("no video")
    status, _, err = dtpn(
        f"detect --model {paper_model} --output o.json bad.mp4 videos/ball_00.mp4"
    )
    assert status == 1
    assert "bad.mp4: has no video" in err
    assert list(read(tmp_path / "o.json")["results"]) == ["ball_00"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train --annotations none.json --videos videos --model m", "none.json: cannot be read"),
        ("train --annotations labels.json --videos none --model m", "none: no such file"),
        ("train --annotations labels.json --videos videos --model m", "ball_03.mp4: has no video"),
        (
            "train --annotations labels.json --videos videos --model m --train_subset x",
            "subset 'x'",
        ),
        ("train --annotations labels.json --videos videos --model videos", "not an empty folder"),
        ("train --annotations labels.json --model m", "one of --videos and --features"),
        ("train --annotation labels.json", "Did you mean --annotations?"),
        ("train --annotations labels.json --videos videos --model m --epochs 3", "--epochs is not"),
        ("train --annotations labels.json --videos videos --model m --crop 1,2", "--crop takes"),
        ("train --seed soon", "--seed=soon: 'soon' is not a whole number"),
        ("train --rate 0,5", "is not a number such as 0.5"),
        ("train --annotations labels.json --videos videos --model m --threshold nan", "a number"),
        ("detect --model m --videos a --videos=b", "--videos is given 2 times"),
        ("detect --model none videos", "none: no such folder"),
        ("demo --output videos", "not the demo's"),
        ("trian", "Did you mean train?"),
        ("export --model m", "needs --output"),
        ("detect --model videos --output o.json videos", "videos: is not a finished detector"),
        ("detect --model {model} --output o.json none.mp4", "none.mp4: no such file"),
        ("detect --model {model} --output videos videos", "videos: is a folder"),
        ("detect --model {model} --output o.json --features other", "made with resnet18"),
    ],
)
def test_bad_input_gets_one_message_before_long_work(
    dtpn, paper_model, no_long_work, tmp_path, line, message
):
    (tmp_path / "videos" / "ball_03.mp4").write_text("no video")
    make_record(tmp_path / "other" / "v.tfrecord", np.zeros((496, 4)), backbone="resnet18")
    status, out, err = dtpn(line.format(model=paper_model))
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert message in err
    assert not (tmp_path / "m").exists()


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(dtpn, command):
    status, out, _ = dtpn(f"{command} --help")
    assert status == 0
    assert f" dtpn {command}" in out


def test_help_and_evaluate_load_no_tensorflow(drawn, tmp_path):
    (tmp_path / "found.json").write_text('{"results": {"ball_04": [], "ball_05": []}}')
    script = f"""
import sys
from dtpn_tf.cli.main import COMMANDS, main
assert not any(main([name, "--help"]) for name in COMMANDS)
assert not main(["evaluate", "--annotations", r"{drawn}/labels.json", "--detections", sys.argv[1]])
assert not main(["report", "--detections", sys.argv[1], "--output", r"{tmp_path}/report"])
assert "tensorflow" not in sys.modules
"""
    run = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "found.json"], capture_output=True
    )
    assert run.returncode == 0, run.stderr


def test_missing_videos_are_skipped_only_when_asked(dtpn, paper_model, tmp_path):
    (tmp_path / "videos" / "ball_05.mp4").unlink()
    inputs = "--videos videos --annotations labels.json --subset validation"
    assert (
        "has no video file for ball_05"
        in dtpn(f"detect --model {paper_model} --output o.json {inputs}")[2]
    )
    status, _, err = dtpn(f"detect --model {paper_model} --output o.json {inputs} --skip_missing")
    assert status == 0
    assert "having no file in videos: 1 (ball_05)" in err
    assert dtpn(f"report --detections o.json {inputs} --output report")[0] == 0
    assert "segments count as missed: 1 (ball_05)" in (tmp_path / "report/index.html").read_text()
