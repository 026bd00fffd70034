"""Each method on generated clips. Their classes are a colour and a direction."""

import subprocess
import sys

import numpy as np
import pytest

from dtpn_tf import Classifier, InputError, train_classifier
from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.classification.fusion import cooccurrence
from dtpn_tf.jobs import classifier_training

# The tests that share trained models run in one process.
pytestmark = pytest.mark.xdist_group("discs")


def accuracies(model, discs):
    """Of the whole class, of its colour and of its direction."""
    scores = Classifier.load(model).evaluate(clips=discs / "clips").scores
    true, predicted = (
        np.array([name.split("_") for name in names]) for names in (scores.true, scores.predicted)
    )
    return scores.accuracy, *(true == predicted).mean(axis=0)


def test_spatial_sees_only_colour_and_temporal_sees_direction(trained, discs):
    _, colour, direction = accuracies(trained("spatial"), discs)
    assert colour >= 0.9 and 0.25 <= direction <= 0.75
    assert accuracies(trained("temporal"), discs)[2] >= 0.9


@pytest.mark.parametrize("method", ["late_fusion", "early_fusion", "cooccurrence"])
def test_a_fusion_beats_each_stream_without_training_them_again(
    trained, discs, method, monkeypatch
):
    best = max(accuracies(trained(stream), discs)[0] for stream in ("spatial", "temporal"))
    monkeypatch.setattr(classifier_training, "tune", lambda *_: pytest.fail("trained again"))
    assert accuracies(trained(method), discs)[0] > best


@pytest.mark.parametrize("method", ["conv3d", "probe"])
def test_one_network_can_see_both_cues(trained, discs, method):
    assert accuracies(trained(method), discs)[0] >= 0.8


@pytest.mark.parametrize("pooling", ["sum", "max"])
def test_cooccurrence_pools_the_outer_products(pooling):
    first, second = np.random.default_rng(0).random((2, 3, 2, 2, 4), np.float32)
    pooled = getattr(np, pooling)(first[..., :, None] * second[..., None, :], axis=(1, 2))
    expected = pooled.reshape(3, 16) / np.linalg.norm(pooled, axis=(1, 2))[:, None]
    np.testing.assert_allclose(cooccurrence(first, second, pooling), expected, rtol=1e-5)


def test_all_layers_learn_only_when_asked(trained, discs, tmp_path):
    from dtpn_tf.storage.arrays import read_arrays

    settings = {"method": "spatial", "size": 64, "steps": 2, "batch_size": 4, "tune": "all"}
    train_classifier(tmp_path, clips=discs / "training.txt", **settings)
    start, last, whole = (
        read_arrays(find_backbone(name).weights)
        for name in ("mobilenet", trained("spatial"), tmp_path)
    )
    first_layer, last_layer = "conv_stem.weight", "blocks.6.0.conv.weight"
    assert np.array_equal(start[first_layer], last[first_layer])
    assert not np.array_equal(start[last_layer], last[last_layer])
    assert not np.array_equal(start[first_layer], whole[first_layer])


def test_streams_must_fit_the_fusion(trained, discs, tmp_path):
    fusion = {"method": "late_fusion", "streams": [trained("spatial")]}
    with pytest.raises(InputError, match="other classes"):
        train_classifier(tmp_path, clips=discs / "training.txt", **fusion)
    with pytest.raises(InputError, match="--size 64, not 112"):
        train_classifier(tmp_path, clips=discs / "clips", size=112, **fusion)


USE_EXPORT = """
import sys, numpy as np, tensorflow as tf
inputs = {name: tf.constant(value) for name, value in np.load(sys.argv[2]).items()}
found = tf.saved_model.load(sys.argv[1]).signatures["serving_default"](**inputs)
print(found["label"].numpy().decode(), found["score"].numpy())
assert "dtpn_tf" not in sys.modules
"""


@pytest.mark.parametrize("method", ["cooccurrence", "conv3d", "probe"])
def test_tensorflow_alone_gets_what_predict_gets(trained, discs, tmp_path, method):
    classifier, clip = Classifier.load(trained(method)), next(discs.glob("clips/val*/*/*.mp4"))
    classifier.export(tmp_path / "export")
    np.savez(tmp_path / "inputs.npz", **classifier.sample(clip))
    line = [sys.executable, "-c", USE_EXPORT, tmp_path / "export/1", tmp_path / "inputs.npz"]
    label, score = subprocess.check_output(line, text=True).split()
    assert (label, pytest.approx(float(score), abs=5e-3)) == classifier.predict(clip)
    suffixes = {file.suffix for file in trained(method).rglob("*.*") if "logs" not in file.parts}
    assert suffixes == {".json", ".safetensors"}
