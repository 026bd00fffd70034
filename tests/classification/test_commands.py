import csv
import json
import shutil

import numpy as np
import pytest

from dtpn_tf import Classifier, Detector
from dtpn_tf.classification.locator import Locator
from dtpn_tf.classification.settings import ClassifierSettings
from dtpn_tf.video.decoding import Video
from tests.clips import disc_frames
from tests.helpers import write_video

# The tests that share trained models run in one process.
pytestmark = pytest.mark.xdist_group("discs")


def test_evaluate_writes_scores_by_group_and_plots(run_dtpn, trained, discs, tmp_path):
    rows = [f"{clip.name},{clip.name.split('_')[0]}" for clip in discs.glob("clips/val*/*/*")]
    (tmp_path / "groups.csv").write_text("\n".join(["video,colour", *rows]))
    inputs = f"--model {trained('temporal')} --clips {discs}/clips --groups groups.csv"
    status, out, _ = run_dtpn(f"classify evaluate {inputs} --output scores")
    scores = json.loads((tmp_path / "scores/scores.json").read_text())
    assert status == 0 and f"Accuracy {100 * scores['accuracy']:.1f} on 20 clips" in out
    assert {k: v["clips"] for k, v in scores["groups"]["colour"].items()} == {"blue": 10, "red": 10}
    assert np.trace(scores["confusion"]["counts"]) == 20 * scores["accuracy"]
    assert {file.name for file in tmp_path.glob("scores/*.png")} == {"confusion.png", "tsne.png"}


@pytest.mark.parametrize("method", ["conv3d", "cooccurrence", "probe"])
def test_predict_takes_short_clips_and_names_unreadable_ones(run_dtpn, trained, tmp_path, method):
    for count in (1, 3):
        frames = disc_frames(np.random.default_rng(1), "red", "left", count)
        write_video(tmp_path / f"new/short_{count}.mp4", frames, 25)
    (tmp_path / "new/broken.mp4").write_text("no video")
    status, _, err = run_dtpn(f"classify predict --model {trained(method)} --output out.csv new")
    header, *rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert status == 1 and "broken.mp4: has no video" in err
    assert header == ["video", "label", "score"]
    assert [row[0] for row in rows] == ["short_1", "short_3"]
    assert all(row[1].startswith("red") for row in rows)


def test_train_refuses_bad_input_before_it_starts(run_dtpn, discs, tmp_path):
    shutil.copytree(discs / "clips/training/red_left", tmp_path / "clips/red")
    line = "classify train --clips clips --model model"
    assert "two classes or more, and all are red" in run_dtpn(line)[2]
    shutil.copytree(discs / "clips/training/blue_left", tmp_path / "clips/blue")
    assert "such as bird" in run_dtpn(f"{line} --backbone mobilenet --locate brid")[2]
    (tmp_path / "clips/blue/broken.mp4").write_text("no video")
    assert "broken.mp4: has no video" in run_dtpn(line)[2]
    assert not (tmp_path / "model").exists()


def test_boxes_choose_what_is_seen(trained, tmp_path):
    random = np.random.default_rng(2)
    halves = zip(
        disc_frames(random, "red", "left"), disc_frames(random, "blue", "left"), strict=True
    )
    clip = write_video(tmp_path / "both.mp4", [np.hstack(pair) for pair in halves], 25)
    classifier = Classifier.load(trained("spatial"))
    for x, colour in [(4, "red"), (68, "blue")]:
        (tmp_path / "boxes.csv").write_text(f"video,x,y,width,height\nboth,{x},4,56,56\n")
        assert classifier.predict(clip, tmp_path / "boxes.csv").label.startswith(colour)


def test_the_locator_finds_a_person_and_else_takes_the_whole_frame(tmp_path):
    import cv2
    from matplotlib.cbook import get_sample_data

    portrait = cv2.imread(get_sample_data("grace_hopper.jpg", asfileobj=False))
    empty = np.full((240, 480, 3), 200, np.uint8)
    shown = empty.copy()
    shown[80:, 320:456] = cv2.resize(portrait, (136, 160))
    video = Video(write_video(tmp_path / "v.mp4", [shown] * 10 + [empty] * 10))
    locator = Locator(ClassifierSettings(locate="person", locator_size=320, locator_frames=1))
    found, nothing = locator.tracks(video, [(0, 1), (1, 2)])
    np.testing.assert_allclose(found.boxes[0], [320, 85, 136, 155], atol=20)
    assert nothing.crop_at(1.5, 480, 240) == (0, 0, 480, 240)


def test_detect_renames_events_in_place(run_dtpn, default_model, trained, drawn, tmp_path):
    video, classifier = drawn / "videos/ball_05.mp4", trained("spatial")
    line = f"detect --model {default_model} --classifier {classifier} --output out.json {video}"
    assert run_dtpn(line)[0] == 0
    rows = json.loads((tmp_path / "out.json").read_text())["results"]["ball_05"]
    assert {row["label"] for row in rows} <= set(Classifier.load(classifier).classes)
    best = Detector.load(default_model).detect(video)[0]
    assert (*rows[0]["segment"], rows[0]["score"]) == (best.start, best.end, best.score)


def test_a_trained_stream_is_a_backbone(run_dtpn, trained, drawn, tmp_path):
    from dtpn_tf.backbones.catalog import find_backbone
    from dtpn_tf.features.records import FeatureRecord

    inputs = f"--videos {drawn}/videos/ball_00.mp4 --backbone {trained('spatial')} --rate 1"
    assert run_dtpn(f"extract {inputs} --features features")[0] == 0
    record = FeatureRecord(tmp_path / "features/ball_00.tfrecord")
    assert record.spec.weights_digest == find_backbone(trained("spatial")).digest
    assert record.steps == 7 and np.ptp(record.read(0, 7), axis=0).any()
