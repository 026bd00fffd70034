"""The program in a process of its own."""

import os
import signal
import subprocess
import sys

import pytest

PROGRAM = [sys.executable, "-m", "dtpn_tf"]


@pytest.fixture(autouse=True)
def usual_log_level(monkeypatch):
    monkeypatch.delenv("TF_CPP_MIN_LOG_LEVEL")


def test_detection_prints_nothing_of_its_libraries(drawn, default_model):
    line = [*PROGRAM, "detect", "--model", default_model, drawn / "videos"]
    # A copy of the video is not in the cache, so LiteRT starts too.
    copy = drawn / "copy.mp4"
    copy.write_bytes((drawn / "videos" / "ball_00.mp4").read_bytes())
    run = subprocess.run([*line, copy], capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    assert "copy: " in run.stdout


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_stops_training_without_a_traceback(drawn, paper_model, tmp_path):
    flags = ["--preset=paper", "--backbone=mobilenet", "--scales=16,32", "--epochs=100000"]
    inputs = ["--annotations", drawn / "labels.json", "--videos", drawn / "videos"]
    with subprocess.Popen(
        [*PROGRAM, "train", *flags, *inputs, "--model", tmp_path],
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background would pass on its deafness to the signal.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert any(line.startswith("Step 2 ") for line in process.stderr)
        process.send_signal(signal.SIGINT)
        rest = process.stderr.read()
    assert process.returncode == 130
    assert rest.endswith("dtpn: stopped.\n")
    assert "Traceback" not in rest
    assert sorted(file.name for file in tmp_path.iterdir()) == [
        "checkpoint.safetensors",
        "logs",
        "run.json",
    ]


def test_a_closed_pipe_is_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    run = subprocess.run([*PROGRAM, "--help"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (1, b"")
