import keras
import numpy as np
import pytest

from dtpn_tf.detection.paper.network import Reduction, build_network
from dtpn_tf.detection.paper.settings import PaperSettings


def test_the_papers_shapes_and_kernels():
    network = build_network(PaperSettings(), channels=2048, classes=200)
    assert network.input.shape == (None, 496, 2048)
    shapes = {name: output.shape[1:] for name, output in network.output.items()}
    assert shapes == {"presence": (31,), "classes": (31, 200), "offsets": (31, 2)}

    def facts(name):
        layer = network.get_layer(name)
        return layer.kernel_size[0], layer.strides[0], *layer.output.shape[1:]

    assert [facts(f"conv_scale_{scale}") for scale in (16, 32, 64, 128, 256)] == [
        (stride + 1, stride, 16, 64) for stride in (1, 2, 4, 8, 16)
    ]
    assert [facts(f"conv_level_{i}") for i in (1, 2, 3, 4)] == [
        (3, 2, cells, 320) for cells in (8, 4, 2, 1)
    ]
    assert network.get_layer("pool_scale_256").pool_size == (16,)
    assert network.get_layer("with_context_0").output.shape[1:] == (16, 3 * (320 + 5 * 2048))


@pytest.mark.parametrize(
    ("settings", "width"),
    [
        ({"scales": (256,), "branches": ("conv",)}, 320),
        ({"scales": (16, 64, 256), "branches": ("conv",)}, 320),
        ({"branches": ("pool",)}, 5 * 7),
        ({"scales": (16, 32)}, 320 + 2 * 7),
    ],
)
def test_the_ablations_widths(settings, width):
    network = build_network(PaperSettings(contexts=(), **settings), channels=7, classes=2)
    assert network.get_layer("with_context_1").output.shape[1:] == (8, width)


@pytest.mark.parametrize(
    ("contexts", "reached"),
    [((), [5]), (("local",), [4, 5]), (("global",), list(range(16)))],
)
def test_which_cells_a_context_reaches(contexts, reached):
    settings = PaperSettings(scales=(16,), branches=("pool",), contexts=contexts)
    network = build_network(settings, channels=1, classes=1)
    finest = keras.Model(network.input, network.get_layer("with_context_0").output)
    pulse = np.eye(16, dtype="float32")[None, :, 5:6]
    assert np.flatnonzero(np.any(finest(pulse)[0], axis=1)).tolist() == reached


def test_the_top_level_is_its_own_context():
    network = build_network(PaperSettings(scales=(16,), branches=("pool",)), channels=1, classes=1)
    top = keras.Model(network.input, network.get_layer("with_context_4").output)
    assert top(np.arange(16.0).reshape(1, 16, 1)).numpy().tolist() == [[[15, 15, 15]]]


@pytest.mark.parametrize("stride", [1, 2, 16])
def test_a_reduction_is_the_papers_convolution(stride):
    x = np.random.default_rng(0).normal(size=(2, 4 * stride, 3)).astype("float32")
    ours = Reduction(5, stride, "ours")
    plain = keras.layers.Conv1D(5, stride + 1, stride, "same", activation="relu")
    for layer in (ours, plain):
        layer.build(x.shape)
    plain.bias.assign(np.linspace(-1, 1, 5))
    ours.set_weights(plain.get_weights())
    np.testing.assert_allclose(ours(x), plain(x), atol=1e-5)
