"""X-CLIP B/32 (Ni et al., 2022): a video tower, a text tower, and prompts that join them."""

from typing import NamedTuple

import keras
import numpy as np
from keras import KerasTensor, layers, ops

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.layers import Learned, attend, attention, frame_input, layer_norm, normalise
from dtpn_tf.backbones.weights import load_weights

FRAMES, PATCH, PATCHES = 8, 32, 49
DEPTH, PROMPT_DEPTH, HEAD_WIDTH = 12, 2, 64
VISION_WIDTH, WIDTH = 768, 512
VOCABULARY, MOST_TOKENS = 49_408, 77


class Seen(NamedTuple):
    """What the video tower gives for a batch of windows.

    Attributes:
        video: (batch, 1, 512), to compare with texts.
        frames: (batch, 8, 512), each frame's own embedding.
        prompts: (batch, 49, 512), which adapt the texts to the window.
    """

    video: KerasTensor
    frames: KerasTensor
    prompts: KerasTensor


def feature_network(backbone: Backbone, row_a_frame: bool) -> keras.Model:
    """Maps uint8 (batch, 8, 224, 224, 3) to (batch, 8, 1024), or to the mean of those rows.

    A row is the window's embedding, which tells what happens, and the frame's, which tells when.
    """
    windows = frame_input(backbone, FRAMES)
    seen = _video_tower(normalise(windows, backbone))
    rows = ops.concatenate([ops.tile(seen.video, (1, FRAMES, 1)), seen.frames], axis=-1)
    return _loaded(windows, rows if row_a_frame else ops.mean(rows, axis=1), backbone)


def window_network(backbone: Backbone) -> keras.Model:
    """Maps the same input to `video` and `prompts`, as one row that `split_windows` takes apart."""
    windows = frame_input(backbone, FRAMES)
    seen = _video_tower(normalise(windows, backbone))
    parts = ops.concatenate([seen.video, seen.prompts], axis=1)
    return _loaded(windows, ops.reshape(parts, (-1, parts.shape[1] * WIDTH)), backbone)


def split_windows(rows: np.ndarray) -> list[np.ndarray]:
    return np.split(rows.astype("float32").reshape(len(rows), -1, WIDTH), [1], axis=1)


def text_network(backbone: Backbone, length: int) -> keras.Model:
    """Maps int32 (texts, length) tokens to (texts, 512)."""
    tokens = keras.Input((length,), dtype="int32")
    name = "text_model.embeddings"
    x = layers.Embedding(VOCABULARY, WIDTH, "zeros", name=f"{name}.token_embedding")(tokens)
    x = x + Learned(MOST_TOKENS, WIDTH, f"{name}.position_embedding.weight")(x)[:, :length]
    only_earlier = np.triu(np.full((length, length), -np.inf, "float32"), 1)
    for number in range(DEPTH):
        name = f"text_model.encoder.layers.{number}"
        x = _feed_forward(_self_attend(x, name, only_earlier), name)
    # The end-of-text token has the highest number, and has seen all the others.
    ends = ops.take_along_axis(x, ops.reshape(ops.argmax(tokens, axis=1), (-1, 1, 1)), axis=1)
    ends = layer_norm(ends[:, 0], "text_model.final_layer_norm")
    return _loaded(tokens, _project(ends, "text_projection"), backbone)


def matching_network(backbone: Backbone, count: int) -> keras.Model:
    """Maps a batch's `video`, `prompts` and (batch, count, 512) texts to (batch, count) cosines."""
    inputs = video, prompts, texts = [keras.Input((n, WIDTH)) for n in (1, PATCHES, count)]
    x, visual = texts, layer_norm(prompts, "prompts_generator.layernorm")
    for number in range(PROMPT_DEPTH):
        name = f"prompts_generator.decoder.{number}"
        parts = zip("qkv", (layer_norm(x, f"{name}.norm1"), visual, visual), strict=True)
        q, k, v = (_project(own, f"{name}.cross_attn.{part}_proj") for part, own in parts)
        mixed = attend(q, k, v, WIDTH // HEAD_WIDTH)
        x = x + layers.Dense(WIDTH, name=f"{name}.cross_attn.proj")(mixed)
        x = _feed_forward(x, name, ("norm3", "mlp.0", "mlp.3"))
    adapted = texts + Learned(1, WIDTH, "prompts_generator.alpha")(x) * x
    cosines = ops.sum(ops.normalize(adapted) * ops.normalize(video), axis=-1)
    return _loaded(inputs, cosines, backbone)


def _video_tower(windows: KerasTensor) -> Seen:
    name = "vision_model.embeddings"
    embed = layers.Conv2D(
        VISION_WIDTH, PATCH, PATCH, use_bias=False, name=f"{name}.patch_embedding"
    )
    x = embed(ops.reshape(windows, (-1, *windows.shape[2:])))
    x = ops.reshape(x, (-1, PATCHES, VISION_WIDTH))
    x = ops.concatenate([Learned(1, VISION_WIDTH, f"{name}.class_embedding")(x), x], axis=1)
    x = x + Learned(1 + PATCHES, VISION_WIDTH, f"{name}.position_embedding.weight")(x)
    x = layer_norm(x, "vision_model.pre_layernorm")
    for number in range(DEPTH):
        x = _across_frames(x, f"vision_model.encoder.layers.{number}")

    frames = _project(layer_norm(x[:, 0], "vision_model.post_layernorm"), "visual_projection")
    frames = ops.reshape(frames, (-1, FRAMES, WIDTH))
    placed = frames + Learned(FRAMES, WIDTH, "mit.position_embedding")(frames)
    mixed = _feed_forward(_self_attend(placed, "mit.encoder.layers.0"), "mit.encoder.layers.0")

    patches = layer_norm(x[:, 1:], "prompts_visual_layernorm")
    patches = ops.mean(ops.reshape(patches, (-1, FRAMES, PATCHES, VISION_WIDTH)), axis=1)
    projection = Learned(VISION_WIDTH, WIDTH, "prompts_visual_projection")(patches)
    video = ops.mean(mixed + frames, axis=1, keepdims=True)
    return Seen(video, frames, ops.matmul(patches, projection))


def _across_frames(x: KerasTensor, name: str) -> KerasTensor:
    """A window's frames exchange messages, and each attends to its own as one more token."""
    message = layers.Dense(VISION_WIDTH, name=f"{name}.message_fc")(x[:, 0])
    message = ops.reshape(message, (-1, FRAMES, VISION_WIDTH))
    normed = layer_norm(message, f"{name}.message_ln")
    heads = VISION_WIDTH // HEAD_WIDTH
    message = message + attention(normed, normed, normed, f"{name}.message_attn", heads)
    x = ops.concatenate([x, ops.reshape(message, (-1, 1, VISION_WIDTH))], axis=1)
    return _feed_forward(_self_attend(x, name)[:, :-1], name)


def _self_attend(x: KerasTensor, name: str, bias: np.ndarray | None = None) -> KerasTensor:
    normed, heads = layer_norm(x, f"{name}.layer_norm1"), x.shape[-1] // HEAD_WIDTH
    return x + attention(normed, normed, normed, f"{name}.self_attn", heads, bias)


def _feed_forward(
    x: KerasTensor, name: str, parts: tuple[str, ...] = ("layer_norm2", "mlp.fc1", "mlp.fc2")
) -> KerasTensor:
    norm, widen, narrow = (f"{name}.{part}" for part in parts)
    hidden = layers.Dense(4 * x.shape[-1], name=widen)(layer_norm(x, norm))
    # CLIP's own approximation of GELU.
    return x + layers.Dense(x.shape[-1], name=narrow)(hidden * ops.sigmoid(1.702 * hidden))


def _project(x: KerasTensor, name: str) -> KerasTensor:
    return layers.Dense(WIDTH, use_bias=False, name=name)(x)


def _loaded(inputs: KerasTensor, outputs: KerasTensor, backbone: Backbone) -> keras.Model:
    network = keras.Model(inputs, outputs)
    load_weights(network, backbone)
    return network
