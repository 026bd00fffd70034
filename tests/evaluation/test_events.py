import numpy as np
import pytest

from dtpn_tf.evaluation import mistakes
from dtpn_tf.evaluation.scores import score
from dtpn_tf.evaluation.table import tabulate
from dtpn_tf.evaluation.tallies import tally, tally_in_bins
from tests.evaluation.helpers import events, found, truth


def test_event_scores_worked_by_hand():
    labels = truth(v=[(0, 10, "a"), (20, 30, "a"), (40, 44, "b")], w=[])
    results = events(v=[(1, 10, "a", 0.9), (19, 33, "a", 0.8), (50, 52, "a", 0.7)], w=[])
    results["v"] += found(v=[(40, 44, "b", 0.1)])["v"]
    content = score(labels, results).events.to_json()
    assert [content[key] for key in ("precision", "recall", "F1")] == pytest.approx([2 / 3] * 3)
    assert (content["start_error"], content["end_error"]) == (1, 1.5)
    # One a too many and one b too few are two errors, not none.
    assert content["videos"]["v"] == {
        **{"found": 3, "true": 3, "count_error": 2},
        **{"found_seconds": 25, "true_seconds": 24, "time_error": 9},
    }
    assert (content["count_error"], content["time_error"]) == (1, 4.5)
    assert content["classes"]["b"]["precision"] is None


def test_overlapping_events_count_twice_and_their_time_once():
    rows = events(v=[(5, 8, "a", 1), (2, 6, "a", 1), (3, 4, "a", 1), (0, 9, "b", 1)], w=[])
    tallies = tally(tabulate(rows, ["v", "w"], ["a", "b"]), 2, 2)
    assert tallies.count.tolist() == [[3, 1], [0, 0]]
    assert tallies.seconds.tolist() == [[6, 9], [0, 0]]
    np.testing.assert_allclose(tallies.mean_length, [[8 / 3, 9], [np.nan] * 2])
    np.testing.assert_allclose(tallies.first, [[2, 0], [np.nan] * 2])


def test_an_event_counts_where_it_starts_and_shares_its_time():
    rows = events(v=[(8, 23, "a", 1), (9, 11, "a", 1), (24, 25, "a", 1)])
    tallies = tally_in_bins(tabulate(rows, ["v"], ["a"]), np.array([0, 10, 20, 25.0]), 1)
    assert tallies.count.ravel().tolist() == [2, 0, 1]
    assert tallies.seconds.ravel().tolist() == [2, 10, 4]
    np.testing.assert_allclose(tallies.first.ravel(), [8, np.nan, 4])


def test_each_kind_of_mistake():
    labels = truth(v=[(0, 10, "a"), (20, 30, "b"), (40, 140, "a")])
    rows = [(0, 10), (0, 9), (20, 30), (40, 60), (20, 23), (200, 210)]
    scores = score(labels, events(v=[(*span, "a", 1 - i / 10) for i, span in enumerate(rows)]))
    own = scores.events
    kinds = mistakes.false_positive_kinds(own.events, scores.comparison.truth, own.matches)
    assert [[*mistakes.KINDS, "hit"][kind] for kind in kinds] == [
        *("hit", "duplicate", "wrong label", "poor boundaries", "confusion", "background")
    ]
    assert mistakes.confusion_matrix(own).tolist() == [[1, 0, 1], [1, 0, 0], [4, 0, 0]]
    groups = mistakes.misses_by_length(own)
    assert (sum(g.segments for g in groups), sum(g.missed for g in groups)) == (3, 2)


def test_a_video_drawn_twice_scores_as_two_copies_would():
    rows = {"v": [(0, 9, "a", 0.9), (30, 40, "a", 0.6)], "w": [(5, 6, "a", 0.8), (0, 4, "a", 0.5)]}
    spans = {"v": [(0, 10, "a")], "w": [(0, 5, "a"), (10, 15, "a")]}
    [ranking] = score(truth(**spans), found(**rows)).rankings
    copied = score(truth(**spans, x=spans["w"]), found(**rows, x=rows["w"]))
    np.testing.assert_allclose(ranking.average_precision(np.array([[1, 2]])), copied.precision.T)
