import json
import subprocess
import sys

import numpy as np
import pytest

from dtpn_tf import Detector

TENSORFLOW_ALONE = """
import json, sys
sys.modules["dtpn_tf"] = None
import numpy as np, tensorflow as tf
model, inputs = tf.saved_model.load(sys.argv[1]), np.load(sys.argv[2])
results = []
for name, keys in [("from_frames", ["frames", "snippets"]), ("from_features", ["features"])]:
    found = model.signatures[name](**{key: tf.constant(inputs[key]) for key in [*keys, "duration"]})
    found["labels"] = [label.decode() for label in found["labels"].numpy()]
    results.append({key: np.array(value).tolist() for key, value in found.items()})
# Beside a longer video, the first is padded, and must come out as it does alone.
rows, duration = inputs["features"], inputs["duration"]
longer = rows if sys.argv[3] == "paper_model" else np.concatenate([rows, rows[::-1]])
padded = np.concatenate([rows, 9 + longer[len(rows):]])
found = model.signatures["serving_default"](
    features=tf.constant([padded, longer]),
    lengths=tf.constant([len(rows), len(longer)]),
    durations=tf.constant([float(duration), 2 * float(duration)]),
)
count = found["counts"][0]
np.testing.assert_allclose(found["segments"][0, :count], results[1]["segments"], atol=1e-5)
assert found["labels"].shape == (2, max(found["counts"]))
assert np.max(found["segments"][1]) > duration
print(json.dumps(results))
"""


@pytest.mark.parametrize("model", ["paper_model", "default_model"])
def test_tensorflow_alone_gets_what_detect_gets(model, request, drawn, tmp_path):
    detector = Detector.load(request.getfixturevalue(model))
    video = drawn / "videos" / "ball_05.mp4"
    detector.export(tmp_path / "export")
    record = detector._extractor.extract(video, tmp_path / "v.tfrecord")
    features = record.read(0, record.steps).astype("float32")
    np.savez(tmp_path / "inputs.npz", features=features, **detector.sample(video))
    command = [sys.executable, "-c", TENSORFLOW_ALONE, "export/1", "inputs.npz", model]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr

    expected = detector.detect(video)
    from_frames, from_features = json.loads(run.stdout)
    assert len(from_features["scores"]) == len(expected) > 5
    # Two runtimes may round a feature differently, and so swap near ties far down the list.
    for found, count in [(from_features, len(expected)), (from_frames, 5)]:
        best = expected[:count]
        assert found["confident"][:count] == [row.confident for row in best]
        assert found["labels"][:count] == [row.label for row in best]
        np.testing.assert_allclose(found["segments"][:count], [row[:2] for row in best], atol=2e-3)
        np.testing.assert_allclose(found["scores"][:count], [row.score for row in best], atol=1e-3)


def test_each_export_adds_a_version(tmp_path):
    import keras
    import tensorflow as tf

    from dtpn_tf.serving.saved_model import Signature, write_saved_model

    network = keras.Sequential([keras.Input((1,)), keras.layers.Dense(1)])
    signatures = {"run": Signature(lambda x: {"y": network(x)}, [tf.TensorSpec((None, 1))])}
    (tmp_path / "9").mkdir()
    (tmp_path / "9" / "fingerprint.pb").touch()
    for _ in range(2):
        write_saved_model(tmp_path.as_uri(), [network], signatures)
    assert {path.parent.name for path in tmp_path.glob("*/saved_model.pb")} == {"10", "11"}
    assert set(tf.saved_model.load(tmp_path / "11").signatures) == {"run", "serving_default"}
