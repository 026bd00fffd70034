"""The default detector's losses."""

from collections.abc import Mapping

from keras import KerasTensor, ops

COVER_WEIGHT, EDGE_WEIGHT = 0.5, 0.15


def dense_losses(
    outputs: Mapping[str, KerasTensor], batch: Mapping[str, KerasTensor]
) -> dict[str, KerasTensor]:
    """`batch` has the targets, and `weights` (batch, 3) that normalise cells, cover and edges."""
    found, true = outputs["distances"], batch["distances"]
    hull = ops.sum(ops.maximum(found, true), axis=-1)
    iou = ops.sum(ops.minimum(found, true), axis=-1) / hull
    error = found - true
    off_centre = ops.square((error[..., 1] - error[..., 0]) / 2 / hull)

    # A cell's target score is the IoU of its own span, so the ranking prefers exact spans.
    quality = batch["classes"] * ops.stop_gradient(ops.relu(iou))[..., None]
    focus = ops.square(ops.sigmoid(outputs["classes"]) - quality)

    def cross_entropy(target: KerasTensor, name: str) -> KerasTensor:
        return ops.softplus(outputs[name]) - target * outputs[name]

    def total(term: KerasTensor, weight: int) -> KerasTensor:
        per_crop = ops.sum(term, axis=tuple(range(1, len(term.shape))))
        return ops.sum(per_crop * batch["weights"][:, weight])

    return {
        "class": total(cross_entropy(quality, "classes") * focus, 0),
        "location": total((1 - iou + off_centre) * ops.max(batch["classes"], axis=-1), 0),
        "cover": COVER_WEIGHT * total(cross_entropy(batch["cover"], "cover"), 1),
        "edges": EDGE_WEIGHT * total(cross_entropy(batch["edges"], "edges"), 2),
    }
