import dataclasses
import json

import numpy as np
import pytest

from dtpn_tf import Detector, InputError, evaluate
from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.results import ResultFile, write_detections
from tests.evaluation.helpers import events, found, truth
from tests.helpers import write_video


def test_thumos_drops_repeats_and_ambiguous_and_activitynet_keeps_them():
    labels = truth(v=[(0, 10, "a"), (0, 10.0005, "a"), (5, 5, "a"), (20, 30, "Ambiguous")])
    results = found(v=[(0, 10, "a", 1)])
    thumos = evaluate(labels, results, protocol="thumos")
    assert (thumos.average_map, thumos.classes, len(thumos.thresholds)) == (1, ["a"], 5)
    assert evaluate(labels, results).average_map == pytest.approx(1 / 6)
    assert str(evaluate(labels, results, tiou=[0.5]).protocol).startswith("custom, tIoU 0.5,")


def test_all_that_does_not_meet_is_counted():
    spans = [(0, 1, "a")]
    videos = truth(v=[*spans, (2, 3, "b")], empty=spans, absent=spans, out=spans, t=[(0, 1, "c")])
    subsets = {
        name: dataclasses.replace(video, subset="training" if name == "t" else "validation")
        for name, video in videos.videos.items()
    }
    rows = [(0, 1, "a", 1), (0, 1, "typo", 1), (5, 6, "typo", 1), (7, 8, "c", 1)]
    results = events(v=rows, empty=[], t=[(0, 1, "a", 1)], stranger=[(0, 1, "a", 1)])
    scores = evaluate(Annotations("labels", subsets), results, exclude=["out.mp4", "nobody"])
    assert scores.to_json()["coverage"] == {
        "excluded_videos": ["out"],
        "absent_videos": ["absent"],
        "empty_videos": ["empty"],
        "other_subset_videos": ["t"],
        "unknown_videos": ["stranger"],
        "unknown_labels": {"typo": 2},
        "undetected_classes": ["b"],
        "unlabelled_classes": ["c"],
    }
    assert scores.precision[0].tolist() == pytest.approx([1 / 3, 0])
    assert scores.events.summary()["precision"] == 0.5
    assert "Classes with no detections, which score 0: 1 (b)." in scores.notes
    assert "Excluded, but not in the labels: 1 (nobody)." in scores.notes


@pytest.mark.parametrize(("name", "text"), [("l.txt", "\ufeffv_w\r\n\r\n"), ("l.json", '["w"]')])
def test_videos_to_exclude_can_come_from_a_file(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    labels, results = truth(v=[(0, 1, "a")], w=[(0, 1, "a")]), found(v=[(0, 1, "a", 1)])
    assert evaluate(labels, results, exclude=[tmp_path / name]).average_map == 1


@pytest.mark.parametrize(
    "row", [(2, 1, "a", 1), (float("nan"), 1, "a", 1), (0, 1, "a", float("nan"))]
)
def test_nan_and_reversed_detections_are_refused(tmp_path, row):
    entry = {"segment": row[:2], "label": row[2], "score": row[3]}
    (tmp_path / "found.json").write_text(json.dumps({"results": {"v": [entry]}}))
    for source in (tmp_path / "found.json", found(v=[row])):
        with pytest.raises(InputError, match=r"'v'.* reversed or not finite"):
            evaluate(truth(v=[(0, 1, "a")]), source)


def test_another_tools_results_get_a_stated_threshold(tmp_path):
    rows = [{"segment": [i, i + 1], "label": "a", "score": i / 10} for i in range(10)]
    (tmp_path / "found.json").write_text(json.dumps({"results": {"v": rows}}))
    for threshold, count, said in [(None, 5, "0.5 or more"), (0.8, 2, "0.8 or more")]:
        scores = evaluate(truth(v=[(0, 1, "a")]), tmp_path / "found.json", threshold=threshold)
        assert scores.events.summary()["found"] == count
        assert [said in note for note in scores.notes] == [True]


def test_intervals_narrow_with_more_videos():
    def interval(count):
        labels = truth(**{f"v{i}": [(0, 1, "a")] for i in range(count)})
        results = events(**{f"v{i}": [(i % 2, i % 2 + 1, "a", 1)] for i in range(count)})
        return evaluate(labels, results, intervals=True).intervals["recall"]

    # A share of 0.5 in n cases has a 95% interval of about 1 / sqrt(n) to each side.
    assert interval(25) == pytest.approx([0.32, 0.72], abs=0.05)
    assert interval(400) == pytest.approx([0.45, 0.55], abs=0.01)


def test_the_videos_that_chose_the_thresholds_are_marked(drawn, paper_model, tmp_path):
    labels = drawn / "labels.json"
    path = Detector.load(paper_model).detect_videos(drawn / "videos").write(tmp_path / "o.json")
    assert evaluate(labels, path).caveat.startswith("2 of these 2 videos chose the thresholds")
    assert not evaluate(labels, path, subset="training").caveat
    assert not evaluate(labels, path, threshold=0.5).caveat


def test_the_interval_holds_the_score_with_many_small_classes():
    random, labels, rows = np.random.default_rng(0), {}, {}
    for i in range(600):
        labels[f"v{i}"] = [(0, 1, str(i % 60))]
        rows[f"v{i}"] = [(start, start + 1, str(i % 60), random.random()) for start in range(4)]
    scores = evaluate(truth(**labels), found(**rows), tiou=[0.5], intervals=True)
    low, high = scores.intervals["average_mAP"]
    assert low < scores.average_map < high < low + 0.1


def test_videos_that_trained_the_model_are_scored_only_when_asked_or_alone(tmp_path):
    labels = truth(learned=[(0, 1, "a")], new=[(0, 1, "a")])
    rows = found(learned=[(0, 1, "a", 1)], new=[(5, 6, "a", 0.5)])
    file = write_detections(tmp_path / "found.json", ResultFile(rows, training_videos=["learned"]))
    fair = evaluate(labels, file, threshold=0.1)
    assert (fair.comparison.videos, fair.average_map) == (["new"], 0)
    assert "trained the model, not scored: 1" in fair.notes[-1]
    for scores, expected in [
        (evaluate(labels, file, subset="all"), 0.5),
        (evaluate(labels.only(["learned"]), file), 1),
    ]:
        assert scores.average_map == expected
        assert "score too well: 1" in scores.notes[-1]


def test_results_name_the_videos_that_trained_the_model(drawn, default_model, tmp_path):
    namesake = write_video(tmp_path / "ball_00.mp4", [np.zeros((144, 192, 3), np.uint8)] * 20)
    videos = [namesake, *(drawn / "videos" / f"ball_0{number}.mp4" for number in (3, 4))]
    assert Detector.load(default_model).detect_videos(videos).training_videos == ["ball_03"]
