"""Two worker processes, over loopback."""

import json
import os
import socket
import subprocess
import sys

import numpy as np
import pytest

from dtpn_tf import Detector, train
from tests.helpers import make_npy

# Runs dtpn. The second worker notes its writes, and may be killed in the middle of an epoch.
WORKER = """
import os, signal, sys
from dtpn_tf.cli.main import main
from dtpn_tf.detection.paper.batches import PaperBatches
from dtpn_tf.storage import remote
index, kill_at, batch_at = int(sys.argv[1]), int(sys.argv[2]), PaperBatches.__call__

def perhaps_killed(self, step):
    if index and step == kill_at:
        os.kill(os.getpid(), signal.SIGKILL)
    return batch_at(self, step)

PaperBatches.__call__ = perhaps_killed
if index:
    remote.upload = lambda content, path: print("wrote", path)
sys.exit(main(sys.argv[3:]))
"""


def run_workers(arguments, kill_at=-1):
    listeners = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
    cluster = {"worker": [f"127.0.0.1:{own.getsockname()[1]}" for own in listeners]}
    workers = []
    for index, listener in enumerate(listeners):
        listener.close()
        config = json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}})
        workers.append(
            subprocess.Popen(
                [sys.executable, "-c", WORKER, str(index), str(kill_at), *arguments],
                env={**os.environ, "TF_CONFIG": config},
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        )
    try:
        return [(own.communicate(timeout=240)[0], own.returncode) for own in workers]
    finally:
        for own in workers:
            own.kill()


@pytest.fixture
def job(tmp_path):
    """Seven videos, so that an epoch's last batch of four is not full."""
    random, database = np.random.default_rng(0), {}
    for number in range(7):
        make_npy(tmp_path / f"features/{number}.npy", random.normal(size=(32, 6)))
        rows = [
            {"segment": [start, start + 2], "label": "ab"[start % 2]} for start in range(number)
        ]
        database[number] = {"duration": 10, "subset": "training", "annotations": rows}
    (tmp_path / "labels.json").write_text(json.dumps({"database": database}))
    paths = {"annotations": tmp_path / "labels.json", "features": tmp_path / "features"}
    return {**paths, "monitor_subset": "none"}


def as_flags(job):
    return ["train", *(f"--{name}={value}" for name, value in job.items())]


def test_workers_resume_after_a_kill_and_end_as_one_machine_does(job, tmp_path):
    job |= {"preset": "paper", "epochs": 10}
    flags = [*as_flags(job), "--scales=16", f"--model={tmp_path / 'two'}"]
    (chief, chief_status), (_, killed_status) = run_workers(flags, kill_at=15)
    assert (chief_status, killed_status) == (1, -9) and "A worker has stopped" in chief, chief

    (chief, chief_status), (other, other_status) = run_workers(flags)
    assert (chief_status, other_status) == (0, 0), chief + other
    assert "Going on from step" in chief and "wrote" not in other
    assert len(list(tmp_path.glob("two/logs/*"))) == 2
    one = train(model=tmp_path / "one", scales=(16,), **job)
    weights = (
        own.model.detector.network.get_weights() for own in (one, Detector.load(tmp_path / "two"))
    )
    for alone, together in zip(*weights, strict=True):
        np.testing.assert_allclose(together, alone, atol=5e-5)


def test_the_default_detector_trains_on_two_workers(job, tmp_path):
    del job["monitor_subset"]
    job |= {"steps": 5, "width": 8, "levels": 2, "model": tmp_path / "model"}
    outcomes = run_workers(as_flags(job))
    assert [status for _, status in outcomes] == [0, 0], outcomes
    bias = Detector.load(tmp_path / "model").model.detector.network.get_layer("classes").bias
    assert np.abs(bias.numpy() + 4).min() > 1e-3
