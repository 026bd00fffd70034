"""The three losses: presence, class and location."""

from collections.abc import Mapping

from keras import KerasTensor, ops

NEGATIVES_PER_POSITIVE = 3


def paper_losses(
    outputs: Mapping[str, KerasTensor], batch: Mapping[str, KerasTensor]
) -> dict[str, KerasTensor]:
    """`batch` has `labels` (batch, 31), -1 for background, `offsets` and a `weight` a video."""
    positive = ops.cast(batch["labels"] >= 0, "float32")
    presence = ops.binary_crossentropy(positive, outputs["presence"], from_logits=True)
    labels = ops.maximum(batch["labels"], 0)
    naming = ops.sparse_categorical_crossentropy(labels, outputs["classes"], from_logits=True)
    error = ops.abs(outputs["offsets"] - batch["offsets"])
    smooth_l1 = ops.sum(ops.where(error < 1, error**2 / 2, error - 0.5), axis=-1)

    terms = {
        "presence": presence * (positive + hard_negatives(outputs["presence"], positive)),
        "class": naming * positive,
        "location": smooth_l1 * positive,
    }
    return {name: ops.sum(term * batch["weight"][:, None]) for name, term in terms.items()}


def hard_negatives(logits: KerasTensor, positive: KerasTensor) -> KerasTensor:
    """Marks each video's highest-scoring background anchors, (batch, 31).

    A video with no segments still gets some, so that it teaches what background is.
    """
    rank = ops.argsort(ops.argsort(ops.where(positive > 0, 1e9, -logits), axis=1), axis=1)
    wanted = NEGATIVES_PER_POSITIVE * ops.maximum(ops.sum(positive, axis=1, keepdims=True), 1)
    return ops.cast(ops.cast(rank, "float32") < wanted, "float32") * (1 - positive)
