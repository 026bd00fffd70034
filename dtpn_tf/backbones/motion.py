"""An image encoder's features for a steady step: what is there, and how it moves.

They come from the frames at the step's two ends, in operations that every runtime has. Images here
are (batch, planes, size, size), and filters are matrix products: with so few channels, the usual
layout, convolutions and pooling take several times as long.
"""

import keras
import numpy as np
from keras import KerasTensor, ops

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.layers import Block, frame_input, normalise, spatial_mean
from dtpn_tf.backbones.weights import load_weights

ZOOM_SIZE, THUMBNAIL_SIZE = 112, 16
# Changes of brightness below this, out of 1, are taken for noise.
NOISE = 0.01
# The zoom window reaches this many standard deviations of the movement from its centre.
ZOOM_REACH, NARROWEST_ZOOM = 2.2, 0.07


def motion_network(backbone: Backbone, encode: Block) -> keras.Model:
    """Maps uint8 (batch, 2, size, size, 3) to float32 (batch, channels).

    In order, the channels are: the encoder on the first frame; the encoder on the change between
    the frames, zoomed in on the movement; optical flow of the frame and of the zoom; the
    movement's place, size and amount; and a thumbnail.
    """
    frames = frame_input(backbone, 2)
    pixels = ops.transpose(ops.cast(frames, "float32") * (1 / 255), (0, 1, 4, 2, 3))
    before, after = pixels[:, 0], pixels[:, 1]
    change = after - before
    grey = ops.concatenate([_grey(before), _grey(after)], axis=1)
    movement = ops.square(ops.relu(_shrink(_grey(ops.abs(change)), 4) - NOISE)) + 1e-8
    centre, spread = _centre_and_spread(movement)
    zoomed = _zoom(ops.concatenate([change, grey], axis=1), centre, spread)

    def encoded(images: KerasTensor) -> KerasTensor:
        inputs = keras.Input(images.shape[1:])
        encoder = keras.Model(inputs, encode(inputs))
        load_weights(encoder, backbone)
        return spatial_mean(ops.cast(encoder(images), "float32"))

    parts = [
        encoded(normalise(frames[:, 0], backbone)),
        encoded(_as_picture(zoomed[:, :3])),
        *(_flow_summary(_shrink(grey, factor), movement) for factor in (2, 8)),
        *(_flow_summary(_shrink(zoomed[:, 3:], factor), None) for factor in (2, 4)),
        centre,
        spread,
        ops.log(_mean(movement)),
        _grid(grey[:, :1], THUMBNAIL_SIZE),
    ]
    return keras.Model(frames, ops.concatenate(parts, axis=-1))


def _grey(images: KerasTensor) -> KerasTensor:
    return (images[:, :1] + images[:, 1:2] + images[:, 2:]) * (1 / 3)


def _mean(images: KerasTensor) -> KerasTensor:
    return ops.mean(images, axis=(2, 3))


def _along_rows(images: KerasTensor, matrix: np.ndarray) -> KerasTensor:
    rows = ops.matmul(ops.reshape(images, (-1, len(matrix))), matrix.astype("float32"))
    return ops.reshape(rows, (-1, *images.shape[1:3], matrix.shape[1]))


def _along_columns(images: KerasTensor, matrix: np.ndarray) -> KerasTensor:
    return ops.swapaxes(_along_rows(ops.swapaxes(images, 2, 3), matrix), 2, 3)


def _both_ways(images: KerasTensor, matrix: np.ndarray) -> KerasTensor:
    return _along_columns(_along_rows(images, matrix), matrix)


def _shrink(images: KerasTensor, factor: int) -> KerasTensor:
    size = images.shape[-1]
    members = np.arange(size)[:, None] // factor == np.arange(size // factor)
    return _both_ways(images, members / factor)


def _grid(images: KerasTensor, cells: int) -> KerasTensor:
    means = ops.transpose(_shrink(images, images.shape[-1] // cells), (0, 2, 3, 1))
    return ops.reshape(means, (-1, cells * cells * images.shape[1]))


def _weighted_mean(maps: KerasTensor, weights: KerasTensor) -> KerasTensor:
    if weights.shape[-1] > maps.shape[-1]:
        weights = _shrink(weights, weights.shape[-1] // maps.shape[-1])
    else:
        maps = _shrink(maps, maps.shape[-1] // weights.shape[-1])
    return _mean(maps * weights) / _mean(weights)


def _centre_and_spread(movement: KerasTensor) -> tuple[KerasTensor, KerasTensor]:
    """The mean and standard deviation of the movement's (y, x), in shares of the frame."""
    size = movement.shape[-1]
    places = (np.indices((size, size), "float32")[None] + 0.5) / size
    centre, squares = (_mean(movement * each) / _mean(movement) for each in (places, places**2))
    return centre, ops.sqrt(ops.maximum(squares - centre * centre, 1e-6))


def _zoom(images: KerasTensor, centre: KerasTensor, spread: KerasTensor) -> KerasTensor:
    """A square around the movement at `ZOOM_SIZE`, so that a small subject fills the view."""
    planes, size = images.shape[1:3]
    half = ops.clip(ZOOM_REACH * ops.max(spread, axis=1, keepdims=True), NARROWEST_ZOOM, 0.5)
    middle = ops.minimum(ops.maximum(centre, half), 1 - half)
    steps = (np.arange(ZOOM_SIZE, dtype="float32") + 0.5) / ZOOM_SIZE * 2 - 1
    width = ops.expand_dims(ops.maximum(half * (2 * size / ZOOM_SIZE), 1), -1)

    def resample_and_turn(x: KerasTensor, axis: int) -> KerasTensor:
        # Linear interpolation along the rows.
        places = ops.expand_dims((middle[:, axis : axis + 1] + half * steps) * size - 0.5, 1)
        weights = ops.relu(1 - ops.abs(places - np.arange(size, dtype="float32")[:, None]) / width)
        weights = weights / ops.sum(weights, axis=1, keepdims=True)
        rows = ops.matmul(ops.reshape(x, (-1, planes * x.shape[2], size)), weights)
        return ops.swapaxes(ops.reshape(rows, (-1, planes, x.shape[2], ZOOM_SIZE)), 2, 3)

    return resample_and_turn(resample_and_turn(images, 1), 0)


def _as_picture(change: KerasTensor) -> KerasTensor:
    """Brings slight and strong changes to the contrast and the layout that an encoder knows."""
    return ops.transpose(2.5 * change / (ops.abs(change) + 0.12), (0, 2, 3, 1))


def _flow_summary(pair: KerasTensor, weights: KerasTensor | None) -> KerasTensor:
    """The speed to the right, down, left and up: on a 4x4 grid, and overall."""
    flow = _flow(pair)
    speeds = ops.relu(ops.concatenate([flow, -flow], axis=1))
    overall = _mean(speeds) if weights is None else _weighted_mean(speeds, weights)
    return ops.sqrt(ops.concatenate([_grid(speeds, 4), overall], axis=-1))


def _flow(pair: KerasTensor) -> KerasTensor:
    """Lucas-Kanade optical flow, from two grey planes to (x, y) pixels."""
    size = pair.shape[-1]
    both, t = pair[:, :1] + pair[:, 1:], pair[:, 1:] - pair[:, :1]
    slope = (np.eye(size, k=-1) - np.eye(size, k=1)) / 4
    x, y = _along_rows(both, slope), _along_columns(both, slope)
    products = ops.concatenate([x * x, y * y, x * y, x * t, y * t], axis=1)
    window = sum(np.eye(size, k=k) for k in range(-2, 3)) / np.float32(5)
    # The outermost pixels lack a neighbour, and so a slope.
    sums = _both_ways(products, window * np.pad(np.ones((size - 2, 1)), ((1, 1), (0, 0))))
    xx, yy, xy, xt, yt = (sums[:, i : i + 1] for i in range(5))
    # The small extra keeps flat regions, where flow is unknown, at zero.
    xx, yy = xx + 1e-4, yy + 1e-4
    return ops.concatenate([xy * yt - yy * xt, xy * xt - xx * yt], axis=1) / (xx * yy - xy * xy)
