"""Model folders and records that releases wrote. They must open, and give what they gave."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from dtpn_tf import Classifier, Detector
from dtpn_tf.backbones.catalog import find_backbone

FIXTURES = sorted(path.parent for path in Path(__file__).parents[1].glob("fixtures/*/*/model"))


def test_each_version_has_both_detectors():
    assert {path.name for path in FIXTURES if path.parent.name == "version_1"} == {
        "default",
        "paper",
    }


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_released_model_gives_the_same_from_its_record_and_from_the_video(fixture, tmp_path):
    model = shutil.copytree(fixture / "model", tmp_path / "model")
    # The backbone's weights are not ours to keep in the repository.
    shutil.copy(find_backbone("mobilenet").weights, model / "backbone" / "weights.safetensors")
    detector = Detector.load(model)
    expected = json.loads((fixture / "expected.json").read_text())
    stored = detector.detect_stored(fixture / "features").detections["video"]
    # Decoders differ a little between machines, so the video gets more room.
    for found, room in [
        (stored[:3], 1e-3),
        (detector.detect(fixture.parent / "video.mp4")[:1], 0.1),
    ]:
        assert [row.label for row in found] == [row[2] for row in expected[: len(found)]] != []
        numbers = [[start, end, score] for start, end, _, score in expected[: len(found)]]
        np.testing.assert_allclose([[r.start, r.end, r.score] for r in found], numbers, atol=room)


@pytest.mark.parametrize("fixture", sorted(Path(__file__).parents[1].glob("fixtures/*/classifier")))
def test_a_released_classifier_gives_the_same(fixture, tmp_path):
    model = shutil.copytree(fixture, tmp_path / "model")
    shutil.copy(find_backbone("mobilenet").weights, model / "backbone" / "weights.safetensors")
    label, score = json.loads((fixture / "expected.json").read_text())
    found = Classifier.load(model).predict(fixture.parent / "video.mp4")
    assert found == (label, pytest.approx(score, abs=0.03))
