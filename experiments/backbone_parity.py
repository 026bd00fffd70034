"""Compare each backbone, in both runtimes, with its PyTorch original on real frames.

Needs torch, timm, transformers and pytorchvideo. Exits with 1 above a relative error of 1e-4.
"""

import tempfile
from pathlib import Path

import numpy as np
from absl import app, flags

from dtpn_tf.backbones.catalog import PRETRAINED
from dtpn_tf.backbones.runtime import graph_runners, lite_runners
from dtpn_tf.video.decoding import Video
from dtpn_tf.video.resizing import prepare_frame
from dtpn_tf.video.sampling import PyramidSampling
from experiments.torch_reference import reference_pair, relative_error

VIDEO = flags.DEFINE_string("video", None, "Any video of eight frames or more.", required=True)
BACKBONES = flags.DEFINE_list("backbones", list(PRETRAINED), "Which to compare.")


def main(_: list[str]) -> int:
    video = Video(VIDEO.value)
    frames = [frame for frame, _ in video.frames_at(np.arange(8) / 8 * video.duration)]
    errors = []
    for name in BACKBONES.value:
        with tempfile.TemporaryDirectory() as scratch:
            backbone, reference = reference_pair(name, Path(scratch))
            snippet = np.stack([prepare_frame(frame, backbone.frame_size) for frame in frames])
            expected = reference(snippet)
            for runtime in (lite_runners, graph_runners):
                frame_runner, snippet_runner = runtime(backbone, PyramidSampling())
                codes = np.stack([code for _, code in frame_runner.map(enumerate(snippet))])
                ((_, features),) = snippet_runner.map([(0, codes)])
                errors.append(relative_error(features, expected))
                print(f"{name:10} {runtime.__name__:14} relative error {errors[-1]:.1e}")
    return int(max(errors) > 1e-4)


if __name__ == "__main__":
    app.run(main)
