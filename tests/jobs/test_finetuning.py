import json

import numpy as np

from dtpn_tf import Detector, train
from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.jobs import finetuning
from dtpn_tf.storage.arrays import read_arrays


def test_the_backbone_learns_from_training_videos_and_goes_into_the_model(
    drawn, tmp_path, monkeypatch
):
    seen, fit_classifier = [], finetuning.fit_classifier

    def watched(clips, *others, **framing):
        seen.extend(clips)
        return fit_classifier(clips, *others, **framing)

    monkeypatch.setattr(finetuning, "fit_classifier", watched)
    settings = {"finetune": True, "finetune_steps": 3, "steps": 3, "crop": (60, 40, 64, 64)}
    train(drawn / "labels.json", tmp_path, videos=drawn / "videos", rate=2, **settings)
    run = json.loads((tmp_path / "run.json").read_text())
    assert {clip.video for clip in seen} == set(run["training videos"])
    detector = Detector.load(tmp_path)
    assert {clip.label for clip in seen} == {"", *detector.classes}

    tuned = detector.model.backbone
    assert (tuned.size, tuned.frames, detector.model.channels) == (64, 15, 960)
    before, after = (read_arrays(own.weights) for own in (find_backbone("mobilenet"), tuned))
    assert not np.array_equal(before["blocks.6.0.conv.weight"], after["blocks.6.0.conv.weight"])
    assert detector.detect(drawn / "videos" / "ball_05.mp4")
