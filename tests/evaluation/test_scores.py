import itertools

import numpy as np
import pytest

from dtpn_tf.evaluation.scores import score
from dtpn_tf.evaluation.table import Table, close_pairs
from dtpn_tf.segments.spans import iou
from tests.evaluation.helpers import found, truth


def test_average_precision_worked_by_hand():
    labels = truth(v=[(0, 10, "a"), (20, 30, "a"), (40, 50, "a"), (0, 5, "b")])
    # A hit, its duplicate, a stray, then a hit with IoU 0.6. Class b is never found.
    rows = [(0, 10, "a", 0.9), (0, 10, "a", 0.8), (60, 70, "a", 0.7), (20, 26, "a", 0.6)]
    precision = score(labels, found(v=rows), (0.5, 0.7)).precision
    np.testing.assert_allclose(precision, [[(1 + 2 / 4) / 3, 0], [1 / 3, 0]])


def test_a_detection_falls_back_on_a_free_segment():
    labels = truth(v=[(0, 10, "a"), (2, 12, "a")])
    assert score(labels, found(v=[(0, 10, "a", 0.9), (0, 10, "a", 0.8)]), [0.5]).average_map == 1


def test_a_detection_in_a_background_video_is_a_false_positive():
    results = found(v=[(0, 10, "a", 0.5)], quiet=[(0, 10, "a", 0.9)])
    assert score(truth(v=[(0, 10, "a")], quiet=[]), results).average_map == 0.5


def test_tied_scores_give_one_result_in_any_order():
    rows = [(0, 10, "a", 0.5), (30, 40, "a", 0.5), (1, 10, "a", 0.5)]
    labels = truth(v=[(0, 10, "a")])
    assert len({score(labels, found(v=r)).average_map for r in itertools.permutations(rows)}) == 1


def test_recall_ignores_labels_and_grows_with_proposals():
    rows = [(200 + i, 201 + i, "other", 0.5) for i in range(98)]
    rows += [(0, 10, "other", 0.9), (20, 30, "other", 0.1)]
    content = score(truth(v=[(0, 10, "a"), (20, 30, "a")]), found(v=rows)).to_json()
    assert (content["AR@1"], content["AR@10"], content["AR@100"]) == (0.5, 0.5, 1)
    assert content["AUC"] == pytest.approx((98 * 0.5 + 0.75) / 100)


def test_no_detections_score_zero():
    content = score(truth(v=[(0, 1, "a")]), {"v": []}).to_json()
    assert content["average_mAP"] == content["AUC"] == 0


@pytest.mark.parametrize("same_label", [True, False])
def test_the_search_for_pairs_misses_none(same_label):
    random = np.random.default_rng(0)
    first, second = (
        Table(
            *random.integers(0, 3, (2, 200)), np.sort(random.integers(0, 30, (200, 2))), *[None] * 2
        )
        for _ in range(2)
    )
    expected = iou(first.spans[:, None], second.spans) >= 0.25
    expected &= first.videos[:, None] == second.videos
    expected &= (first.labels[:, None] == second.labels) | (not same_label)
    rows, columns, _ = close_pairs(first, second, 0.25, same_label)
    assert sorted(zip(rows, columns, strict=True)) == list(zip(*np.nonzero(expected), strict=True))
