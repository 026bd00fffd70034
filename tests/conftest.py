import logging
import os
import shlex

import pytest

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DTPN_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        from dtpn_tf.backbones.precision import has_gpu

        if not has_gpu():
            pytest.skip("TensorFlow sees no GPU")


@pytest.fixture(scope="session")
def drawn(tmp_path_factory):
    """A folder with `videos` and `labels.json`: four videos to train on and two to monitor."""
    from dtpn_tf.annotations.formats.activitynet import write_annotations
    from dtpn_tf.jobs.demo_videos import Scene, draw_videos

    folder = tmp_path_factory.mktemp("drawn")
    write_annotations(
        folder / "labels.json",
        draw_videos(folder / "videos", {"training": 4, "validation": 2}, Scene(seconds=7)),
    )
    return folder


@pytest.fixture
def run_dtpn(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder: (status, stdout, stderr)."""
    from dtpn_tf.cli.main import main

    monkeypatch.chdir(tmp_path)
    # The program sets up its own logging, which must not outlast the test.
    monkeypatch.setattr(logging.getLogger("dtpn_tf"), "handlers", [])
    monkeypatch.setattr(logging.getLogger("dtpn_tf"), "propagate", True)
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


@pytest.fixture(scope="session")
def paper_model(drawn):
    from dtpn_tf import train

    train(
        drawn / "labels.json",
        drawn / "paper",
        videos=drawn / "videos",
        preset="paper",
        backbone="mobilenet",
        scales=(16, 32),
        epochs=5,
    )
    return drawn / "paper"


@pytest.fixture(scope="session")
def default_model(drawn):
    from dtpn_tf import train

    videos, crop = drawn / "videos", (2, 2, 188, 140)
    train(
        drawn / "labels.json", drawn / "default", videos=videos, crop=crop, steps=40, batch_size=2
    )
    return drawn / "default"
