import numpy as np
import pytest

from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.backbones.runtime import (
    Runner,
    backbone_recipe,
    graph_runners,
    lite_runners,
    make_runners,
)
from dtpn_tf.video.sampling import PyramidSampling

FRAMES = np.random.default_rng(0).integers(0, 256, (3, 224, 224, 3), np.uint8)


def codes(runners):
    return np.stack([code for _, code in runners[0].map(enumerate(FRAMES))])


def test_a_runner_keeps_order_and_reads_only_a_little_ahead():
    read = []
    items = ((read.append(i) or i, np.array(i)) for i in range(1000))
    for tag, output in Runner(lambda batch: batch * 2, batch_size=3, workers=2).map(items):
        assert output == 2 * tag
        assert len(read) - tag <= 15
    assert tag == 999


def test_litert_and_the_graph_agree():
    pytest.importorskip("ai_edge_litert")
    recipe = backbone_recipe(find_backbone("mobilenet"), PyramidSampling())
    expected = codes(lite_runners(recipe))
    np.testing.assert_allclose(codes(graph_runners(recipe)), expected, atol=0.02 * expected.max())


@pytest.mark.gpu
def test_a_gpu_extracts_in_large_batches_at_half_precision():
    runners = make_runners(backbone_recipe(find_backbone("mobilenet"), PyramidSampling()))
    assert runners[0].batch_size >= 128
    assert codes(runners).dtype == np.float16
