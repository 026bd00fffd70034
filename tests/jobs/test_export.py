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
    command = [sys.executable, "-c", TENSORFLOW_ALONE, "export", "inputs.npz"]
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
