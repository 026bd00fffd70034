"""The default network: pyramidal input, convolution and pooling branches, and both contexts."""

import keras
from keras import KerasTensor, layers, ops

from dtpn_tf.detection.dense.layers import (
    Convolution,
    FirstCells,
    RandomScene,
    SelfSimilarity,
)
from dtpn_tf.detection.dense.settings import Layout
from dtpn_tf.detection.layers import Standardise, later, stretch

STEM_BLOCKS = 2
INPUT_SHIFT, EMBEDDING_SHIFT = 0.3, 0.5
# Wide features repeat themselves and can spare half their channels; narrow ones cannot.
MOST_DROPOUT, CHANNELS_FOR_MOST_DROPOUT = 0.5, 1024
# Most cells are background, and the first steps should not be spent on learning that.
PRIOR_LOGIT = -4.0
# The layers at either end, whose kernels do not map like to like.
END_LAYERS = ("input", "classes", "distances", "cover", "edges")


def build_network(layout: Layout, channels: int, classes: int) -> keras.Model:
    """Takes `features` (batch, rows, channels) and `inside` (batch, rows), 0 outside any video.

    Returns float32 logits `classes` (batch, cells, classes) and `distances` (batch, cells, 2) for
    the cells of all levels, and logits `cover` and `edges` for those of the finest.
    """
    features = keras.Input((None, channels), name="features")
    inside = keras.Input((None,), name="inside")
    embedded = _embed(features, inside, layout)
    levels = _with_contexts(_hierarchy(embedded, layout), layout.width)

    head = Convolution(layout.width, 3, "head")
    hidden = ops.relu(_normalise(ops.concatenate([head(x) for x in levels], axis=1), "head"))
    finest = FirstCells()(hidden, embedded)
    outputs = {
        "classes": _predict(hidden, classes, PRIOR_LOGIT, "classes"),
        "distances": 2 * ops.softplus(_predict(hidden, 2, 1.0, "distances")),
        "cover": _predict(finest, classes, PRIOR_LOGIT + 1, "cover"),
        "edges": _predict(finest, 2, PRIOR_LOGIT + 1, "edges"),
    }
    return keras.Model({"features": features, "inside": inside}, outputs)


def _embed(features: KerasTensor, inside: KerasTensor, layout: Layout) -> KerasTensor:
    """Each finest cell's features, with how they change and how alike its neighbours are."""
    x, inside = Standardise()(features), ops.expand_dims(inside, -1)
    if layout.rows_per_cell > 1:
        x = layers.AveragePooling1D(layout.rows_per_cell, dtype="float32")(x * inside)
        inside = layers.AveragePooling1D(layout.rows_per_cell)(inside)
    similarity = SelfSimilarity("similarity")(x, inside)
    dropout = MOST_DROPOUT * min(x.shape[-1] / CHANNELS_FOR_MOST_DROPOUT, 1)
    x = RandomScene(INPUT_SHIFT)(layers.SpatialDropout1D(dropout)(x))
    x = layers.Multiply()([_project(x, layout.width, "input"), inside])
    change = layers.Multiply()([later(x, 1) - x, inside * later(inside, 1)])
    clues = _normalise(layers.Concatenate()([inside, similarity, change]), "clues")
    return RandomScene(EMBEDDING_SHIFT)(_normalise(x, "input")) + _project(
        clues, layout.width, "clues"
    )


def _hierarchy(embedded: KerasTensor, layout: Layout) -> list[KerasTensor]:
    """Each level sums both branches from the level below, and the input at its own scale."""
    x = embedded
    for number in range(STEM_BLOCKS):
        x = _block(x, f"stem_{number}")
    levels = [x]
    for level in range(1, layout.levels):
        embedded = layers.AveragePooling1D(2)(embedded)
        convolved = Convolution(layout.width, 2, f"down_{level}", stride=2)(x)
        x = ops.relu(_normalise(convolved, f"down_{level}")) + layers.MaxPooling1D(2)(x) + embedded
        x = _block(x, f"level_{level}")
        levels.append(x)
    return levels


def _with_contexts(levels: list[KerasTensor], width: int) -> list[KerasTensor]:
    """From the top down, so a level's local context already holds its own."""
    top = _project(levels[-1], width, "global")
    enriched: list[KerasTensor] = []
    for level, x in reversed(list(enumerate(levels))):
        x = x + stretch(top, 2 ** len(enriched))
        if enriched:
            x = x + stretch(_project(enriched[0], width, f"local_{level}"), 2)
        enriched.insert(0, _normalise(x, f"context_{level}"))
    return enriched


def _block(x: KerasTensor, name: str) -> KerasTensor:
    return x + ops.relu(_normalise(Convolution(x.shape[-1], 3, name)(x), name))


def _project(x: KerasTensor, width: int, name: str) -> KerasTensor:
    return layers.Dense(width, use_bias=False, name=name)(x)


def _normalise(x: KerasTensor, name: str) -> KerasTensor:
    return layers.BatchNormalization(momentum=0.97, synchronized=True, name=f"{name}_norm")(x)


def _predict(x: KerasTensor, width: int, bias: float, name: str) -> KerasTensor:
    small, prior = keras.initializers.RandomUniform(-0.01, 0.01), keras.initializers.Constant(bias)
    layer = layers.Dense(width, kernel_initializer=small, bias_initializer=prior, name=name)
    return ops.cast(layer(x), "float32")
