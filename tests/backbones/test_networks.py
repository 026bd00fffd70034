import numpy as np
import pytest

from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.backbones.networks import build_networks
from dtpn_tf.video.sampling import PyramidSampling

# The width, and the largest channels that timm and transformers give for `pattern(224)`.
ORIGINALS = {
    "mobilenet": (960, {598: 6.491, 305: 6.3227, 509: 3.99}),
    "resnet18": (512, {73: 2.3185, 385: 1.7342, 450: 1.4675}),
    "resnet50": (2048, {2014: 2.2662, 372: 1.9586, 833: 1.9512}),
    "dinov2": (384, {345: 5.9652, 342: 5.964, 202: 5.6407}),
}


def pattern(size):
    y, x = np.mgrid[:size, :size]
    return np.stack([x, y, x * y % 256], axis=-1).astype(np.uint8)[None]


@pytest.mark.parametrize("name", ORIGINALS)
def test_encoders_match_their_originals(name):
    width, channels = ORIGINALS[name]
    code = np.asarray(build_networks(find_backbone(name), PyramidSampling())[0](pattern(224)))[0]
    assert code.shape == (width,)
    np.testing.assert_allclose(code[list(channels)], list(channels.values()), rtol=2e-3)


@pytest.fixture(scope="module")
def res3d():
    return build_networks(find_backbone("res3d"), PyramidSampling())


def test_res3d_maps_8_frames_of_256_pixels_to_2048(res3d):
    per_frame, across_frames = res3d
    assert per_frame.input.shape == (None, 256, 256, 3)
    assert across_frames.input.shape == (None, 8, 32, 32, 512)
    assert across_frames.output.shape == (None, 2048)
    spanning = [x.name for x in across_frames.layers if getattr(x, "kernel_size", 0) == (3, 1)]
    assert spanning == [f"layer3.{i}.conv1" for i in range(6)] + [
        f"layer4.{i}.conv1" for i in range(3)
    ]


def test_an_inflated_kernel_is_the_image_kernel_between_zeros(res3d):
    flat = (
        build_networks(find_backbone("resnet50"), PyramidSampling())[0]
        .get_layer("layer4.1.conv1")
        .get_weights()[0]
    )
    inflated = res3d[1].get_layer("layer4.1.conv1").get_weights()[0]
    np.testing.assert_array_equal(inflated, np.concatenate([0 * flat, flat, 0 * flat]))
