"""The default detector, trained through the public API on made-up features."""

import numpy as np
import pytest

from dtpn_tf import Detector, train
from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.detection.dense import windows
from dtpn_tf.evaluation.scores import score
from dtpn_tf.segments.events import Segment
from tests.helpers import make_npy

CLASSES = ["blink", "walk", "wave"]
STEP = 0.1


def story(random, rows):
    """Walks, some with a wave on the very same span, and 3-row blinks inside and between them."""
    spans, start = [], random.integers(5, 30)
    while (end := start + random.integers(20, 60)) < rows - 30:
        spans += [(start, end, label) for label in CLASSES[1 : random.integers(2, 4)]]
        blink = random.integers(start, end + 8)
        spans.append((blink, blink + 3, "blink"))
        start = end + random.integers(15, 30)
    features = random.normal(0, 0.1, (rows, 6)).astype("float32")
    for start, end, label in spans:
        features[start:end, CLASSES.index(label)] += 1
    return features, tuple(Segment(start * STEP, end * STEP, label) for start, end, label in spans)


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder, random, videos = tmp_path_factory.mktemp("dense"), np.random.default_rng(0), {}
    for number, rows in enumerate([300] * 10 + [40, 30, 300, 300]):
        features, segments = story(random, rows)
        make_npy(folder / "features" / f"{number}.npy", features)
        subset = "training" if number < 12 else "validation"
        videos[str(number)] = VideoLabels(segments, subset, rows * STEP)
    labels = Annotations("made up", videos)
    train(labels, folder / "model", features=folder / "features", width=32, steps=250)
    return folder / "model"


def confident(detections):
    return sorted((row for row in detections if row.confident), key=lambda r: (r.label, r.start))


def test_overlaps_shared_spans_and_brief_events_are_found_across_windows(model, tmp_path):
    features, segments = story(np.random.default_rng(1), 5000)
    found = Detector.load(model).detect_features(make_npy(tmp_path / "v.npy", features))
    assert score(Annotations("", {"v": VideoLabels(segments)}), {"v": found}).events.f1 > 0.97
    assert [row.score for row in found] == sorted((row.score for row in found), reverse=True)


def test_no_event_is_lost_or_doubled_where_windows_meet(model, tmp_path, monkeypatch):
    features = make_npy(tmp_path / "v.npy", story(np.random.default_rng(2), 1500)[0])
    results = []
    for length in (128, 4096):
        monkeypatch.setattr(windows, "SHORTEST_WINDOW", length)
        results.append(confident(Detector.load(model).detect_features(features)))
    many, one = results
    assert [row.label for row in many] == [row.label for row in one]
    np.testing.assert_allclose([row[:2] for row in many], [row[:2] for row in one], atol=0.05)


def test_only_a_window_of_rows_is_read_at_a_time(model, tmp_path, monkeypatch):
    features, sizes = make_npy(tmp_path / "v.npy", np.zeros((20_000, 6))), []
    read = features.read
    monkeypatch.setattr(features, "read", lambda a, b: sizes.append(b - a) or read(a, b))
    Detector.load(model).detect_features(features)
    assert max(sizes) < 1500
    assert 20_000 < sum(sizes) < 26_000


@pytest.mark.parametrize("rows", [1, 2, 200, 1012, 1013])
def test_background_of_any_length_has_no_confident_event(model, tmp_path, rows):
    noise = np.random.default_rng(3).normal(0, 0.1, (rows, 6))
    found = Detector.load(model).detect_features(make_npy(tmp_path / "v.npy", noise))
    assert not confident(found)
    assert all(0 <= row.start < row.end <= rows * STEP for row in found)


def test_a_threshold_overrides_the_chosen_ones(model, tmp_path):
    features = make_npy(tmp_path / "v.npy", story(np.random.default_rng(4), 200)[0])
    assert confident(Detector.load(model).detect_features(features))
    assert not confident(Detector.load(model, threshold=1).detect_features(features))
