"""Time `dtpn detect --labels` against plain sliding windows of X-CLIP in PyTorch.

Ours is the whole command, first with an empty cache and then again. PyTorch is timed once loaded.

usage: python -m experiments.by_name_speed --labels "push ups,squats" VIDEO...
"""

import os
import tempfile

import numpy as np
import torch
from absl import app, flags

from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.video.decoding import Video
from dtpn_tf.video.resizing import prepare_frame
from dtpn_tf.video.sampling import SteadySampling
from experiments.commands import dtpn, seconds
from experiments.torch_reference import normalised, xclip_reference

LABELS = flags.DEFINE_list("labels", None, "The names to find.", required=True)
EVERY_TWO_SECONDS = SteadySampling(0.5, 8, 0.25)


def main(arguments: list[str]) -> None:
    paths, backbone = arguments[1:], find_backbone("xclip")
    times = {}
    with tempfile.TemporaryDirectory() as os.environ["DTPN_CACHE"]:
        for name in ("dtpn", "dtpn, asked again"):
            times[name] = dtpn("detect", *paths, labels=",".join(LABELS.value)).seconds
    model, tokens = xclip_reference(LABELS.value)

    @torch.inference_mode()
    def slide() -> None:
        for video in map(Video, paths):
            window = []
            for frame, served in video.frames_at(
                EVERY_TWO_SECONDS.snippet_times(video.duration).ravel()
            ):
                window += [prepare_frame(frame, backbone.frame_size)] * (served.stop - served.start)
                if len(window) >= 8:
                    model(pixel_values=normalised(np.stack(window[:8]), backbone)[None], **tokens)
                    del window[:8]

    times["PyTorch"] = seconds(slide)
    length = sum(Video(path).duration for path in paths)
    for name, time in times.items():
        print(f"{name:18}{time:7.1f} s, {time / length:.3f} s for each of {length:.0f} s of video")


if __name__ == "__main__":
    app.run(main)
