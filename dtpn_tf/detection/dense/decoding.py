"""From the network's outputs for a window to events. Positions are in finest cells."""

from collections.abc import Mapping

import tensorflow as tf

from dtpn_tf.detection.suppression import Events, suppress

LOWEST_SCORE = 0.003
CANDIDATES_PER_CELL, FEWEST_CANDIDATES, MOST_CANDIDATES = 2, 500, 4000
CANDIDATES_PER_EVENT, FEWEST_EVENTS = 4, 100
SOFT_NMS_SIGMA = 0.3
VOTING_IOU = 0.75
# The finest level's share in an event's score, as an exponent.
COVER_SAY = 0.2
# A boundary may move by about this share of its event's length, towards a likely edge.
SNAP_SHARE, SNAP_REACH = 0.1, 16


def candidates(
    outputs: Mapping[str, tf.Tensor], levels: int, own: tf.Tensor, limits: tf.Tensor
) -> Events:
    """The best spans of the cells whose centres lie in `own`, clipped to `limits`."""
    length, classes = tf.shape(outputs["cover"])[0], outputs["classes"].shape[-1]
    sizes = [tf.fill([length // 2**level], 2.0**level) for level in range(levels)]
    centres = tf.concat([tf.cumsum(size) - size / 2 for size in sizes], axis=0)
    reach = outputs["distances"] * tf.concat(sizes, axis=0)[:, None]
    spans = centres[:, None] + reach * [-1.0, 1.0]

    is_own = tf.cast((centres >= own[0]) & (centres < own[1]), tf.float32)
    scores = tf.reshape(tf.sigmoid(outputs["classes"]) * is_own[:, None], [-1])
    most = tf.clip_by_value(CANDIDATES_PER_CELL * length, FEWEST_CANDIDATES, MOST_CANDIDATES)
    best = tf.math.top_k(
        scores, tf.minimum(most, tf.math.count_nonzero(scores > LOWEST_SCORE, dtype=tf.int32))
    )

    spans = _snap(tf.gather(spans, best.indices // classes), tf.sigmoid(outputs["edges"]))
    spans, labels = tf.clip_by_value(spans, limits[0], limits[1]), best.indices % classes
    cover = _mean_cover(spans, labels, tf.sigmoid(outputs["cover"]))
    scores = best.values ** (1 - COVER_SAY) * cover**COVER_SAY
    return Events(spans, labels, scores).take(tf.where(spans[:, 1] - spans[:, 0] > 0.1)[:, 0])


def finalise(near: Events, is_own: tf.Tensor) -> Events:
    """Soft-NMS and voting among a window's candidates and its neighbours'. Returns its own."""
    own_spans = tf.boolean_mask(near.spans, is_own)
    start, end = tf.reduce_min(own_spans[:, 0]), tf.reduce_max(own_spans[:, 1])
    rivals = tf.where((near.spans[:, 1] > start) & (near.spans[:, 0] < end))[:, 0]
    near, is_own = near.take(rivals), tf.gather(is_own, rivals)

    most = tf.maximum(tf.size(near.scores) // CANDIDATES_PER_EVENT, FEWEST_EVENTS)
    rows, scores = suppress(near, most, sigma=SOFT_NMS_SIGMA)
    kept = near.take(rows)._replace(scores=scores)
    kept = kept.take(tf.where(tf.gather(is_own, rows) & (scores > LOWEST_SCORE))[:, 0])
    return kept._replace(spans=_vote(kept, near))


def _snap(spans: tf.Tensor, edges: tf.Tensor) -> tf.Tensor:
    """Corrects coarse cells' boundaries by the finest level's `edges` (length, 2)."""
    spread = SNAP_SHARE * (spans[:, 1:] - spans[:, :1])[..., None]
    nearby = tf.floor(spans)[..., None] + tf.range(-SNAP_REACH, SNAP_REACH + 1, dtype=tf.float32)
    index = tf.clip_by_value(tf.cast(nearby, tf.int32), 0, tf.shape(edges)[0] - 1)
    likelihood = tf.gather(tf.reshape(edges, [-1]), 2 * index + [[0], [1]])
    moves = nearby + 0.5 - spans[..., None]
    weights = tf.nn.softmax(tf.math.log(likelihood + 1e-9) - tf.square(moves / spread) / 2)
    # A short event's own estimate is already finer than a cell.
    return tf.where(spread[..., 0] > 0.5, spans + tf.reduce_sum(weights * moves, axis=-1), spans)


def _mean_cover(spans: tf.Tensor, labels: tf.Tensor, cover: tf.Tensor) -> tf.Tensor:
    """How sure the finest level is of each span's class, on average over the span."""
    length = tf.shape(cover)[0]
    start = tf.clip_by_value(tf.cast(tf.round(spans[:, 0]), tf.int32), 0, length - 1)
    stop = tf.clip_by_value(tf.cast(tf.round(spans[:, 1]), tf.int32), start + 1, length)
    totals = tf.pad(tf.cumsum(cover), [[1, 0], [0, 0]])
    before, after = (tf.gather_nd(totals, tf.stack([at, labels], axis=1)) for at in (start, stop))
    return tf.clip_by_value((after - before) / tf.cast(stop - start, tf.float32), 0.0, 1.0)


def _vote(kept: Events, voters: Events) -> tf.Tensor:
    """Each kept span becomes the mean, by score, of the candidates that agree with it."""
    starts, ends = kept.spans[:, :1], kept.spans[:, 1:]
    shared = tf.minimum(ends, voters.spans[:, 1]) - tf.maximum(starts, voters.spans[:, 0])
    hull = tf.maximum(ends, voters.spans[:, 1]) - tf.minimum(starts, voters.spans[:, 0])
    agree = (shared >= VOTING_IOU * hull) & tf.equal(kept.labels[:, None], voters.labels)
    weights = tf.cast(agree, tf.float32) * voters.scores
    return tf.matmul(weights, voters.spans) / tf.reduce_sum(weights, axis=1, keepdims=True)
