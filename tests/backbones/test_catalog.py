import dataclasses
import logging

import huggingface_hub
import pytest

from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.backbones.networks import build_networks
from dtpn_tf.errors import InputError
from dtpn_tf.storage.arrays import read_arrays, write_arrays
from dtpn_tf.video.sampling import PyramidSampling


def test_a_folder_keeps_weights_and_preprocessing(tmp_path):
    usual = find_backbone("mobilenet")
    own = dataclasses.replace(usual, mean=(0.5, 0.5, 0.5))
    own.save(tmp_path)
    assert find_backbone(tmp_path).digest == own.digest != usual.digest


def test_a_missing_weight_is_never_left_random(tmp_path):
    find_backbone("mobilenet").save(tmp_path)
    arrays = read_arrays(tmp_path / "weights.safetensors")
    del arrays["bn1.running_var"]
    write_arrays(tmp_path / "weights.safetensors", arrays)
    with pytest.raises(InputError, match=r"has no 'bn1\.running_var'"):
        build_networks(find_backbone(tmp_path), PyramidSampling())


def test_a_failed_download_is_an_error(monkeypatch):
    def offline(*arguments):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *arguments: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(InputError, match=r"resnet18.*could not be downloaded"):
        find_backbone("resnet18")


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match=r"mobilnet.*mobilenet, resnet18"):
        find_backbone("mobilnet")


def test_res3d_says_where_its_weights_are_from(caplog):
    with caplog.at_level(logging.INFO, "dtpn_tf"):
        find_backbone("res3d")
    assert "ImageNet ResNet-50 weights, inflated" in caplog.text
