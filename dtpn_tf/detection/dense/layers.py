"""The default network's own layers. All work on (batch, cells, channels)."""

import keras
from keras import KerasTensor, layers, ops

from dtpn_tf.detection.layers import later

SIMILARITY_DISTANCES = (1, 2, 4, 8, 16, 32)
SKETCH_WIDTH = 64


class Convolution(layers.Layer):
    """A temporal convolution without bias. Its kernel is a matrix, as the Muon optimizer needs."""

    def __init__(self, width: int, size: int, name: str, stride: int = 1) -> None:
        super().__init__(name=name)
        self.width, self.size, self.stride = width, size, stride

    def build(self, shape: tuple[int, ...]) -> None:
        self.kernel = self.add_weight((self.size * shape[-1], self.width), name="kernel")

    def call(self, x: KerasTensor) -> KerasTensor:
        kernel = ops.reshape(self.kernel, (self.size, -1, self.width))
        return ops.conv(x, kernel, self.stride, padding="same")

    def compute_output_shape(self, shape: tuple[int | None, ...]) -> tuple[int | None, ...]:
        return shape[0], None, self.width


class SelfSimilarity(layers.Layer):
    """Each cell's cosine with cells after and before it: a sign of boundaries in any scene."""

    def __init__(self, name: str) -> None:
        super().__init__(name=name, dtype="float32")

    def build(self, shape: tuple[int, ...]) -> None:
        # A fixed random projection keeps angles nearly as they are, in far fewer channels.
        size = (shape[-1], min(shape[-1], SKETCH_WIDTH))
        self.sketch = self.add_weight(size, "orthogonal", trainable=False, name="sketch")

    def call(self, x: KerasTensor, inside: KerasTensor) -> KerasTensor:
        x = ops.matmul(x, self.sketch) * inside
        x = x * ops.rsqrt(ops.sum(x * x, axis=-1, keepdims=True) + 1e-6)
        cosines = []
        for distance in SIMILARITY_DISTANCES:
            ahead = ops.sum(x * later(x, distance), axis=-1)
            cosines += [ahead, ops.pad(ahead, ((0, 0), (distance, 0)))[:, :-distance]]
        return ops.stack(cosines, axis=-1)

    def compute_output_shape(self, shape: tuple[int, ...], *_: object) -> tuple[int, ...]:
        return (*shape[:-1], 2 * len(SIMILARITY_DISTANCES))


class RandomScene(layers.Layer):
    """In training, shifts each channel by one amount over a whole crop, as a new scene would.

    The network then cannot learn videos by heart from their looks, and turns to what changes.
    """

    def __init__(self, spread: float) -> None:
        super().__init__()
        self.spread = spread
        self.seed_generator = keras.random.SeedGenerator()

    def call(self, x: KerasTensor, training: bool = False) -> KerasTensor:
        if not training:
            return x
        shape = (ops.shape(x)[0], 1, x.shape[-1])
        return x + keras.random.normal(shape, 0, self.spread, x.dtype, self.seed_generator)


class FirstCells(layers.Layer):
    """As many cells from the start as `like` has."""

    def call(self, cells: KerasTensor, like: KerasTensor) -> KerasTensor:
        return cells[:, : ops.shape(like)[1]]
