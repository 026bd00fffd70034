"""What is timed in a warm process. Each function takes an input last, and returns the call."""

import csv
import functools
import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

import dtpn_tf
from dtpn_tf.storage.cache import cache_folder
from experiments.speed.inputs import STEPS_A_SECOND

Call = Callable[[], object]
NAMES = ["push ups", "squats", "playing the violin"]


def fresh(suffix: str = "") -> Path:
    """A path that does not exist yet, with no features or clips left in the cache."""
    for name in ("features", "clips", "written"):
        shutil.rmtree(cache_folder() / name, ignore_errors=True)
    (cache_folder() / "written").mkdir(parents=True)
    return cache_folder() / "written" / f"output{suffix}"


def decoding(video: Path) -> Call:
    def decode() -> None:
        capture = cv2.VideoCapture(str(video))
        while capture.grab():
            pass

    return decode


def reading_table(path: Path) -> Call:
    return lambda: list(csv.reader(path.read_text().splitlines()))


def reading_results(folder: Path) -> Call:
    return lambda: json.loads((folder / "found.json").read_bytes())


def reading_features(folder: Path) -> Call:
    return lambda: [len(np.load(file)) for file in folder.glob("*.npy")]


def inspect(table: Path) -> Call:
    return functools.partial(dtpn_tf.inspect, table)


def evaluate(folder: Path) -> Call:
    return lambda: dtpn_tf.evaluate(folder / "labels.json", folder / "found.json").to_json()


def report(folder: Path) -> Call:
    paths = folder / "found.json", fresh()
    return functools.partial(dtpn_tf.write_report, *paths, annotations=folder / "labels.json")


def extract(video: Path) -> Call:
    return functools.partial(dtpn_tf.extract, video, fresh(), rate=STEPS_A_SECOND)


def train(folder: Path) -> Call:
    return functools.partial(dtpn_tf.train, folder / "labels.json", fresh(), features=folder)


def detect(model: Path, video: Path) -> Call:
    return functools.partial(_detector(model).detect, video)


def detect_stored(model: Path, folder: Path) -> Call:
    return functools.partial(_detector(model).detect_stored, folder, {"v0": _duration(folder)})


def by_name(video: Path) -> Call:
    fresh()
    return functools.partial(_name_detector().detect, video)


def export(model: Path) -> Call:
    return functools.partial(_detector(model).export, fresh())


def from_frames(model: Path, exported: Path, video: Path) -> Call:
    return lambda: _signature(exported, "from_frames")(**_detector(model).sample(video))


def from_features(exported: Path, folder: Path) -> Call:
    import tensorflow as tf

    rows, duration = tf.constant(np.load(folder / "v0.npy")), np.float32(_duration(folder))
    return functools.partial(
        _signature(exported, "from_features"), features=rows, duration=duration
    )


def train_classifier(clips: Path) -> Call:
    return functools.partial(dtpn_tf.train_classifier, fresh(), clips=clips)


def predict(model: Path, clips: Path) -> Call:
    return functools.partial(_classifier(model).predict_videos, clips)


def evaluate_classifier(model: Path, clips: Path) -> Call:
    fresh()
    return functools.partial(_classifier(model).evaluate, clips=clips)


def classify(model: Path, exported: Path, clips: Path) -> Call:
    name, sample = _signature(exported, "classify"), _classifier(model).sample
    return lambda: [name(**sample(clip)) for clip in clips.rglob("*.mp4")]


def _duration(folder: Path) -> float | None:
    return dtpn_tf.read_labels(folder / "labels.json").videos["v0"].duration


@functools.cache
def _detector(model: Path) -> Any:
    return dtpn_tf.Detector.load(model)


@functools.cache
def _name_detector() -> Any:
    return dtpn_tf.NameDetector(NAMES)


@functools.cache
def _classifier(model: Path) -> Any:
    return dtpn_tf.Classifier.load(model)


@functools.cache
def _signature(exported: Path, name: str) -> Callable:
    import tensorflow as tf

    loaded = tf.saved_model.load(str(exported))
    return lambda **inputs: loaded.signatures[name](
        **{key: tf.convert_to_tensor(value) for key, value in inputs.items()}
    )
