import json

import cv2
import huggingface_hub
import numpy as np
import pytest
from matplotlib.cbook import get_sample_data

from dtpn_tf import InputError, NameDetector
from dtpn_tf.backbones.catalog import PRETRAINED, download, find_backbone
from dtpn_tf.by_name.matching import tokenise
from dtpn_tf.by_name.windows import WindowExtractor
from tests.helpers import write_video

PHRASE = "a portrait of a navy officer in uniform"


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """A portrait from 1.5 to 7 s, between black frames."""
    portrait = cv2.imread(get_sample_data("grace_hopper.jpg", asfileobj=False))
    portrait = cv2.resize(portrait, (224, 224))
    frames = [0 * portrait] * 15 + [portrait] * 55 + [0 * portrait] * 20
    return write_video(tmp_path_factory.mktemp("named") / "video.mp4", frames)


def test_a_phrase_is_found_and_a_second_query_encodes_nothing(
    run_dtpn, video, tmp_path, monkeypatch
):
    status, out, _ = run_dtpn(f"detect --labels '{PHRASE}' --output found.json {video}")
    best = json.loads((tmp_path / "found.json").read_text())["results"]["video"][0]
    assert status == 0 and "video: 1 event" in out
    assert (best["label"], best["segment"]) == (PHRASE, pytest.approx([1.5, 7], abs=0.1))

    for name in ("model.safetensors", "tokenizer.json"):
        (tmp_path / name).symlink_to(download(PRETRAINED["xclip"], name))
    monkeypatch.setattr(WindowExtractor, "extract", lambda *_: pytest.fail("encoded again"))
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: pytest.fail("Hub"))
    found = NameDetector(["surfing"], backbone=tmp_path).detect(video)
    assert found and not any(event.confident for event in found)


def test_without_a_network_the_message_says_what_to_fetch(run_dtpn, video, monkeypatch):
    def offline(*_):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    status, _, err = run_dtpn(f"detect --labels squats {video}")
    assert status == 1 and "model.safetensors and tokenizer.json from https://" in err


def test_other_backbones_and_endless_phrases_are_refused():
    with pytest.raises(InputError, match="needs X-CLIP"):
        NameDetector("squats", backbone="mobilenet")
    with pytest.raises(InputError, match="too long"):
        tokenise(find_backbone("xclip"), ["word " * 80])


def test_tiled_snippets_give_a_row_a_frame(video, tmp_path):
    from dtpn_tf.features.extraction import Extractor

    backbone = find_backbone("xclip")
    record = Extractor(backbone, backbone.steady_sampling(1)).extract(video, tmp_path / "record")
    rows = record.read(0, record.steps).astype(float)
    assert rows.shape == (9, 1024)
    of_window, of_frame = rows[:8, :512], rows[:8, 512:]
    assert not np.ptp(of_window, axis=0).any()
    assert (np.abs(np.diff(of_frame, axis=0)).max(axis=1) > 1).nonzero()[0].tolist() == [0, 6]
