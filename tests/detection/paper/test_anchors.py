import numpy as np

from dtpn_tf.detection.paper.anchors import ANCHORS, decode, encode, match
from dtpn_tf.segments.spans import flip, lengths


def matched_anchors(*spans):
    matched = match(np.array(spans).reshape(-1, 2))
    return {tuple(ANCHORS[i]): int(matched[i]) for i in np.flatnonzero(matched >= 0)}


def test_the_31_anchors():
    assert (1 / lengths(ANCHORS)).tolist() == [16] * 16 + [8] * 8 + [4] * 4 + [2] * 2 + [1]
    assert ANCHORS[[0, 15, 16, 29, 30]].tolist() == [
        [0, 1 / 16],
        [15 / 16, 1],
        [0, 1 / 8],
        [0.5, 1],
        [0, 1],
    ]


def test_anchors_above_half_an_overlap_match():
    assert matched_anchors((0, 0.7)) == {(0, 0.5): 0, (0, 1): 0}
    assert matched_anchors((0, 0.5)) == {(0, 0.5): 0}
    assert matched_anchors() == {}


def test_a_short_span_still_gets_its_best_anchor():
    assert matched_anchors((0.5, 1), (0.07, 0.08)) == {(0.5, 1): 0, (1 / 16, 2 / 16): 1}


def test_encoding_and_decoding_undo_each_other():
    spans = np.sort(np.random.default_rng(0).random((31, 2)))
    np.testing.assert_allclose(decode(encode(spans).astype("float32")), spans, atol=1e-5)
    assert not encode(ANCHORS).any()


def test_flipped_spans_match_flipped_anchors():
    spans = np.array([[0.03, 0.2], [0.4, 0.93]])
    mirrored = {tuple(flip(np.array(k), 1)): v for k, v in matched_anchors(*spans).items()}
    assert matched_anchors(*flip(spans, 1)) == mirrored
