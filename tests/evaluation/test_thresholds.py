import pytest

from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.evaluation.thresholds import UNTUNED_THRESHOLD, choose_thresholds
from dtpn_tf.segments.events import Detection, Segment


def labels(**counts):
    rows = tuple(Segment(i, i + 1, label) for label in counts for i in range(counts[label]))
    return Annotations("labels", {"v": VideoLabels(rows)})


def rows(label, count, score, first=0):
    return [Detection(i, i + 1, label, score) for i in range(first, first + count)]


def test_a_large_class_gets_its_own_threshold_and_the_rest_share_one():
    found = rows("many", 40, 0.3) + rows("many", 40, 0.1, first=100)
    found += rows("few", 2, 0.9) + rows("few", 200, 0.5, first=100)
    thresholds = choose_thresholds(labels(many=40, few=2), {"v": found}, ["few", "many", "unseen"])
    assert thresholds == pytest.approx({"many": 0.2, "few": 0.2, "unseen": 0.2})
    found += rows("few", 2000, 0.4, first=500)
    thresholds = choose_thresholds(labels(many=40, few=2), {"v": found}, ["few", "many", "unseen"])
    assert thresholds == pytest.approx({"many": 0.2, "few": 0.7, "unseen": 0.7})


def test_without_a_hit_nothing_is_tuned():
    assert choose_thresholds(labels(a=1), {"v": []}, ["a"]) == {"a": UNTUNED_THRESHOLD}
