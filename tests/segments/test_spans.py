import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from dtpn_tf.segments.events import Segment, cut_to
from dtpn_tf.segments.spans import flip, iou, merge

spans = st.tuples(st.integers(0, 500), st.integers(1, 500)).map(lambda s: np.cumsum(s) / 8)


def test_iou_of_known_spans():
    others = np.array([[0, 4], [2, 6], [4, 5], [1, 2], [3, 3]])
    assert iou(np.array([0, 4]), others).tolist() == [1, 1 / 3, 0, 0.25, 0]


@settings(derandomize=True, deadline=None)
@given(spans, spans)
def test_iou_is_symmetric_and_survives_a_flip(first, second):
    assert 0 <= iou(first, second) == iou(second, first) <= 1
    assert iou(flip(first, 200), flip(second, 200)) == iou(first, second)
    assert flip(flip(first, 200), 200).tolist() == first.tolist()


@settings(derandomize=True, deadline=None)
@given(st.lists(spans, max_size=6), spans)
def test_merging_and_cutting_agree_with_counting_eighths(ranges, span):
    def eighths(many):
        return [tick for start, end, *_ in many for tick in range(int(8 * start), int(8 * end))]

    merged = merge(map(tuple, ranges))
    assert eighths(merged) == sorted(set(eighths(ranges)))
    parts = cut_to([Segment(*span, "a")], merged)
    assert eighths(parts) == sorted(set(eighths(ranges)) & set(eighths([span])))
    assert all(part.end > part.start for part in parts)
