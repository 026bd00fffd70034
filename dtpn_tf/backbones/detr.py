"""DETR (Carion et al., 2020), an object detector trained on COCO."""

import keras
import numpy as np
from keras import KerasTensor, layers, ops

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.layers import Learned, attention, frame_input, layer_norm, normalise
from dtpn_tf.backbones.resnet import resnet50
from dtpn_tf.backbones.weights import load_weights

WIDTH, HEADS, DEPTH, QUERIES, OUTPUT_CLASSES = 256, 8, 6, 100, 92


def detr_network(backbone: Backbone) -> keras.Model:
    """Maps uint8 (batch, size, size, 3) to (batch, 100, 4 + 92).

    Each of the hundred guesses is a box's centre x and y, width and height, as shares of the
    frame, and then its class probabilities.
    """
    frames = frame_input(backbone)
    maps = resnet50(normalise(frames, backbone))
    maps = layers.Conv2D(WIDTH, 1, name="model.input_projection")(maps)
    places = _sine_positions(maps.shape[1])
    memory = ops.reshape(maps, (-1, places.shape[1], WIDTH))
    for number in range(DEPTH):
        name, placed = f"model.encoder.layers.{number}", memory + places
        memory = _feed_forward(_attend(memory, placed, placed, memory, f"{name}.self_attn"), name)

    queries = Learned(QUERIES, WIDTH, "model.query_position_embeddings.weight")(memory)
    x, keys = queries * 0, memory + places
    for number in range(DEPTH):
        name = f"model.decoder.layers.{number}"
        x = _attend(x, x + queries, x + queries, x, f"{name}.self_attn")
        x = _feed_forward(_attend(x, x + queries, keys, memory, f"{name}.encoder_attn"), name)
    box = x = layer_norm(x, "model.decoder.layernorm")
    for number, (width, activation) in enumerate(
        [(WIDTH, "relu"), (WIDTH, "relu"), (4, "sigmoid")]
    ):
        box = layers.Dense(width, activation, name=f"bbox_predictor.layers.{number}")(box)
    classes = layers.Dense(OUTPUT_CLASSES, "softmax", name="class_labels_classifier")(x)
    network = keras.Model(frames, ops.concatenate([box, classes], axis=-1))
    load_weights(network, backbone)
    return network


def _attend(
    x: KerasTensor, queries: KerasTensor, keys: KerasTensor, values: KerasTensor, name: str
) -> KerasTensor:
    return layer_norm(x + attention(queries, keys, values, name, HEADS), f"{name}_layer_norm")


def _feed_forward(x: KerasTensor, name: str) -> KerasTensor:
    hidden = layers.Dense(8 * WIDTH, "relu", name=f"{name}.fc1")(x)
    return layer_norm(
        x + layers.Dense(WIDTH, name=f"{name}.fc2")(hidden), f"{name}.final_layer_norm"
    )


def _sine_positions(side: int) -> np.ndarray:
    """Returns (1, side * side, 256): waves of the row, then of the column."""
    turns = 2 * np.pi * (np.indices((side, side)).reshape(2, -1).T + 1) / side
    angles = turns[..., None] / 10_000 ** np.linspace(0, 1, WIDTH // 4, endpoint=False)
    return np.stack([np.sin(angles), np.cos(angles)], -1).reshape(1, -1, WIDTH).astype("float32")
