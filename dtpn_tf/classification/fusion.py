"""From the networks' outputs to a clip's scores, in operations that the export holds.

Each window gives a vector of evidence. Its mean over the clip becomes the clip's descriptor.
"""

from collections.abc import Mapping

import tensorflow as tf

from dtpn_tf.classification.settings import ClassifierSettings
from dtpn_tf.classification.sources import Outputs

Parts = dict[str, tf.Tensor]

# Probabilities only part classes with as many votes.
TIE_BREAK = 1e-4


def evidence(outputs: Mapping[str, Outputs], settings: ClassifierSettings) -> Parts:
    """Maps each source's outputs for some windows to named (windows, values) parts."""
    if settings.method == "probe":
        rows = outputs["probe"]["rows"]
        return {"rows": rows, "squares": rows * rows}
    chances = {name: tf.nn.softmax(own["logits"]) for name, own in outputs.items()}
    if settings.method == "late_fusion":
        return chances
    parts = {name: tf.math.l2_normalize(own["dense"], axis=1) for name, own in outputs.items()}
    if settings.votes:
        [own] = chances.values()
        parts["votes"] = tf.one_hot(tf.argmax(own, axis=1), own.shape[1]) + TIE_BREAK * own
    if settings.method == "cooccurrence":
        maps = outputs["spatial"]["maps"], outputs["temporal"]["maps"]
        parts["pairs"] = cooccurrence(*maps, settings.pooling)
    return parts


def cooccurrence(first: tf.Tensor, second: tf.Tensor, pooling: str) -> tf.Tensor:
    """From two (windows, h, w, channels) maps to (windows, channels²), of unit length."""
    first, second = (
        tf.reshape(x, (-1, x.shape[1] * x.shape[2], x.shape[3])) for x in (first, second)
    )
    if pooling == "sum":
        pooled = tf.matmul(first, second, transpose_a=True)
    else:
        # A location at a time, so that all the outer products are never held at once.
        pooled = tf.foldl(
            lambda most, pair: tf.maximum(most, pair[0][:, :, None] * pair[1][:, None, :]),
            (tf.transpose(first, (1, 0, 2)), tf.transpose(second, (1, 0, 2))),
            first[:, 0, :, None] * second[:, 0, None, :],
            parallel_iterations=1,
        )
    return tf.math.l2_normalize(tf.reshape(pooled, (-1, first.shape[2] * second.shape[2])), axis=1)


def descriptor(means: Parts, settings: ClassifierSettings) -> tf.Tensor:
    """Joins a clip's mean evidence into one vector. Of a single stream, it is the dense layer."""
    if settings.method == "probe":
        # How much a feature varies over the clip tells of the movement.
        variance = tf.maximum(means["squares"] - means["rows"] ** 2, 0)
        return tf.concat([means["rows"], tf.sqrt(variance + 1e-4 * means["squares"])], axis=0)
    parts = [means[name] for name in sorted(means) if name != "votes"]
    if settings.method != "late_fusion":
        parts = [tf.math.l2_normalize(part) for part in parts]
    return tf.concat(parts, axis=0)


def class_scores(means: Parts, described: tf.Tensor, linear: Mapping[str, tf.Tensor]) -> tf.Tensor:
    """Returns (classes,) scores that add up to 1."""
    if "votes" in means:
        return means["votes"] / (1 + TIE_BREAK)
    return tf.nn.softmax(tf.linalg.matvec(linear["weights"], described) + linear["bias"])
