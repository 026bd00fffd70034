"""Compare each pretrained network with its PyTorch original on real frames.

Needs torch, timm, transformers and pytorchvideo. Exits with 1 above a relative error of 1e-4.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
import transformers
from absl import app, flags

from dtpn_tf.backbones import xclip
from dtpn_tf.backbones.catalog import PRETRAINED, find_backbone
from dtpn_tf.backbones.detr import detr_network
from dtpn_tf.backbones.runtime import backbone_recipe, graph_runners, lite_runners
from dtpn_tf.by_name.matching import LOGIT_SCALE, tokenise
from dtpn_tf.classification.locator import Locator
from dtpn_tf.classification.settings import ClassifierSettings
from dtpn_tf.video.decoding import Video
from dtpn_tf.video.resizing import prepare_frame
from dtpn_tf.video.sampling import PyramidSampling, SteadySampling
from experiments.torch_motion import motion_reference
from experiments.torch_reference import normalised, reference_pair, relative_error, xclip_reference

Errors = Iterator[tuple[str, float]]

VIDEO = flags.DEFINE_string("video", None, "Any video of eight frames or more.", required=True)
BACKBONES = flags.DEFINE_list("backbones", [*PRETRAINED, "detr", "motion"], "Which to compare.")


def backbone_errors(name: str, frames: list[np.ndarray]) -> Errors:
    with tempfile.TemporaryDirectory() as scratch:
        backbone, reference = reference_pair(name, Path(scratch))
        snippet = np.stack([prepare_frame(frame, backbone.frame_size) for frame in frames])
        for runtime in (lite_runners, graph_runners):
            frame_runner, snippet_runner = runtime(backbone_recipe(backbone, PyramidSampling()))
            codes = np.stack([code for _, code in frame_runner.map(enumerate(snippet))])
            ((_, features),) = snippet_runner.map([(0, codes)])
            yield runtime.__name__, relative_error(features, reference(snippet))


@torch.inference_mode()
def xclip_errors(name: str, frames: list[np.ndarray]) -> Errors:
    backbone, texts = find_backbone(name), ["push ups", "a person frying eggs, slowly", "Café"]
    window = np.stack([prepare_frame(frame, backbone.frame_size) for frame in frames])
    model, tokens = xclip_reference(texts)
    expected = model(pixel_values=normalised(window, backbone)[None], **tokens)

    video, prompts = xclip.split_windows(np.asarray(xclip.window_network(backbone)(window[None])))
    # Not by `embed`, whose cache would hide a change to the network.
    ours = tokenise(backbone, texts)
    embedded = np.asarray(xclip.text_network(backbone, ours.shape[1])(ours))
    cosines = xclip.matching_network(backbone, len(texts))([video, prompts, embedded[None]])
    plain_texts = model.text_projection(expected.text_model_output.pooler_output)
    yield "video", relative_error(video[0], expected.mit_output.pooler_output.numpy())
    yield "text", relative_error(embedded, plain_texts.numpy())
    yield "logits", relative_error(LOGIT_SCALE * cosines.numpy(), expected.logits_per_video.numpy())


@torch.inference_mode()
def detr_errors(name: str, frames: list[np.ndarray]) -> Errors:
    backbone = Locator(ClassifierSettings(locate="person")).network
    image = prepare_frame(frames[0], backbone.frame_size)[None]
    model = transformers.DetrForObjectDetection.from_pretrained(backbone.origin).eval()
    expected = model(normalised(image, backbone))
    guesses = np.asarray(detr_network(backbone)(image))
    yield "boxes", relative_error(guesses[..., :4], expected.pred_boxes.numpy())
    yield "classes", relative_error(guesses[..., 4:], expected.logits.softmax(-1).numpy())


def motion_errors(name: str, frames: list[np.ndarray]) -> Errors:
    pairs = np.reshape([prepare_frame(frame, 224) for frame in frames], (-1, 2, 224, 224, 3))
    for runtime in (lite_runners, graph_runners):
        [runner] = runtime(backbone_recipe(find_backbone("mobilenet"), SteadySampling(5)))
        rows = np.stack([row for _, row in runner.map(enumerate(pairs))])
        yield runtime.__name__, relative_error(rows, motion_reference()(pairs))


def main(_: list[str]) -> int:
    video = Video(VIDEO.value)
    frames = [frame for frame, _ in video.frames_at(np.arange(8) / 8 * video.duration)]
    own, errors = {"xclip": xclip_errors, "detr": detr_errors, "motion": motion_errors}, []
    for name in BACKBONES.value:
        compare = own.get(name, backbone_errors)
        for part, error in compare(name, frames):
            errors.append(error)
            print(f"{name:10} {part:14} relative error {error:.1e}")
    return int(max(errors) > 1e-4)


if __name__ == "__main__":
    app.run(main)
