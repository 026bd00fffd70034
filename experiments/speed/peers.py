"""The same work in eager PyTorch. Each function takes a video, and returns the call to time."""

import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.video.decoding import Video
from dtpn_tf.video.resizing import prepare_frame
from dtpn_tf.video.sampling import SteadySampling
from experiments.speed.calls import NAMES, Call
from experiments.speed.inputs import STEPS_A_SECOND

# The fastest of 1, 4, 8, 16 and 32.
STEPS_AT_ONCE = 8
EVERY_TWO_SECONDS = SteadySampling(0.5, 8, 0.25)


def motion_features(video: Path) -> Call:
    from experiments.torch_motion import motion_reference

    network, sampling = motion_reference(), SteadySampling(STEPS_A_SECOND)
    return lambda: [network(batch) for batch in _snippets(video, sampling, STEPS_AT_ONCE)]


def sliding_windows(video: Path) -> Call:
    import torch

    from experiments.torch_reference import normalised

    (model, tokens), backbone = _xclip(), find_backbone("xclip")

    @torch.inference_mode()
    def slide() -> None:
        for [window] in _snippets(video, EVERY_TWO_SECONDS, 1):
            model(pixel_values=normalised(window, backbone)[None], **tokens)

    return slide


@functools.cache
def _xclip() -> tuple:
    from experiments.torch_reference import xclip_reference

    return xclip_reference(NAMES)


def _snippets(path: Path, sampling: SteadySampling, count: int) -> Iterator[np.ndarray]:
    """Yields (count, frames, 224, 224, 3), and fewer at the end."""
    video, frames = Video(path), []
    shape, needed = (-1, sampling.frames, 224, 224, 3), count * sampling.frames
    for frame, served in video.frames_at(np.sort(sampling.snippet_times(video.duration), None)):
        frames += [prepare_frame(frame, 224)] * (served.stop - served.start)
        while len(frames) >= needed:
            yield np.reshape(frames[:needed], shape)
            del frames[:needed]
    if frames:
        yield np.reshape(frames, shape)
