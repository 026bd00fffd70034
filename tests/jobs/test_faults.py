"""Real faults: killed processes, a disk that takes no more, and two writers at once."""

import json
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest

from dtpn_tf import Detector, InputError, extract, train
from dtpn_tf.features.records import FeatureRecord
from dtpn_tf.features.rows import verify
from tests.helpers import make_npy

resource = pytest.importorskip("resource")

# Kills itself when the n-th file with a given ending is half written.
KILLED = """
import json, os, pathlib, signal, sys
import dtpn_tf
job, arguments, ending, count = json.loads(sys.argv[1])
replace = pathlib.Path.replace

def replace_or_die(scratch, target):
    global count
    count -= str(target).endswith(ending)
    if count == 0:
        os.truncate(scratch, scratch.stat().st_size // 2)
        os.kill(os.getpid(), signal.SIGKILL)
    return replace(scratch, target)

pathlib.Path.replace = replace_or_die
getattr(dtpn_tf, job)(**arguments)
"""
PAPER = {"preset": "paper", "backbone": "mobilenet", "scales": [16]}


@pytest.fixture
def start(pytestconfig):
    def start(job, arguments, ending="never", count=1):
        command = [
            sys.executable,
            "-c",
            KILLED,
            json.dumps([job, arguments, ending, count], default=str),
        ]
        return subprocess.Popen(command, cwd=pytestconfig.rootpath)

    return start


@pytest.fixture
def training(tmp_path):
    make_npy(tmp_path / "features" / "v.npy", np.random.default_rng(0).normal(size=(300, 80)))
    (tmp_path / "l.csv").write_text("video,start,end,label\nv,3,5,a\nv,12,13,b\n")
    inputs = {"annotations": tmp_path / "l.csv", "features": tmp_path / "features"}
    return {**inputs, "feature_stride": 1, "feature_fps": 10, "steps": 10, "width": 8, "levels": 2}


@pytest.fixture
def disk_that_takes():
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    yield lambda size=before[0]: resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_training_killed_at_a_checkpoint_and_at_saving_ends_as_an_unbroken_run(
    start, training, tmp_path
):
    broken = {**training, "model": tmp_path / "broken"}
    for ending, count in [("checkpoint.safetensors", 3), ("detector.safetensors", 1)]:
        assert start("train", broken, ending, count).wait() == -signal.SIGKILL
        with pytest.raises(InputError, match="not a finished detector"):
            Detector.load(broken["model"])
    train(**broken)
    train(**training, model=tmp_path / "whole")
    first, second = (tmp_path / name / "detector.safetensors" for name in ("broken", "whole"))
    assert first.read_bytes() == second.read_bytes()


def test_extraction_killed_beside_another_leaves_only_whole_records(start, drawn, tmp_path):
    job = {"videos": drawn / "videos", "features": tmp_path / "shared", **PAPER}
    # The two differ in their settings, so each overwrites the other's records.
    killed, other = start("extract", job, ".tfrecord", 3), start("extract", {**job, "scales": [32]})
    assert (killed.wait(), other.wait()) == (-signal.SIGKILL, 0)
    records = [FeatureRecord(path) for path in job["features"].glob("*.tfrecord")]
    assert len(records) == 6
    for record in records:
        verify(record)
    assert extract(**job) == {}
    assert [FeatureRecord(record.path).steps for record in records] == [16] * 6


def test_a_full_disk_stops_extraction_and_the_same_call_goes_on(
    paper_model, drawn, tmp_path, disk_that_takes
):
    # The rows of one video fit, and their record does not.
    disk_that_takes(16 * 960 * 2 + 100)
    with pytest.raises(InputError, match=r"ball_00\.tfrecord: cannot be written"):
        extract(drawn / "videos", tmp_path, **PAPER)
    disk_that_takes()
    assert not list(tmp_path.iterdir())
    assert extract(drawn / "videos", tmp_path, **PAPER) == {}
    assert len(list(tmp_path.iterdir())) == 6


def test_a_full_disk_stops_training_and_the_same_call_goes_on(training, tmp_path, disk_that_takes):
    disk_that_takes(20_000)
    with pytest.raises(InputError, match=r"checkpoint\.safetensors: cannot be written"):
        train(**training, model=tmp_path / "m")
    disk_that_takes()
    assert train(**training, model=tmp_path / "m").classes == ["a", "b"]


def test_a_model_folder_of_a_newer_version_or_with_a_pickle_is_refused(paper_model, tmp_path):
    folder = shutil.copytree(paper_model, tmp_path / "m")
    (folder / "detector.safetensors").write_bytes(f"cos\nmkdir\n(V{tmp_path}/ran\ntR.".encode())
    with pytest.raises(InputError, match=r"detector\.safetensors: is damaged"):
        Detector.load(folder)
    assert not (tmp_path / "ran").exists()
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps({**manifest, "format_version": 99}))
    with pytest.raises(InputError, match=r"version 99.*Upgrade"):
        Detector.load(folder)
