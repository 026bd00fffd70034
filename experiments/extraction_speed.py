"""Time the paper's feature extraction beside the plain way in PyTorch, on the same video.

The plain way decodes the frames, then runs the same network on each snippet. Both sides are
warmed up first. Needs torch, timm and pytorchvideo.
"""

import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from absl import app, flags

from dtpn_tf.features.extraction import Extractor
from dtpn_tf.video.resizing import prepare_frame
from dtpn_tf.video.sampling import PAPER_SCALES, PyramidSampling
from experiments.torch_reference import SnippetNetwork, reference_pair, relative_error

VIDEO = flags.DEFINE_string("video", None, "A video with a constant frame rate.", required=True)
BACKBONE = flags.DEFINE_string("backbone", "mobilenet", "res3d is timed with random weights.")
SCALES = flags.DEFINE_list("scales", list(map(str, PAPER_SCALES)), "The scales to extract.")


def plain_way(
    path: str, sampling: PyramidSampling, size: int, network: SnippetNetwork
) -> np.ndarray:
    capture = cv2.VideoCapture(path)
    rate, count = capture.get(cv2.CAP_PROP_FPS), int(capture.get(cv2.CAP_PROP_FRAME_COUNT))
    snippets = ((sampling.snippet_times(count / rate) + 1e-3) * rate).astype(int)
    wanted, frames = set(snippets.flat), {}
    for index in range(count):
        capture.grab()
        if index in wanted:
            frames[index] = prepare_frame(capture.retrieve()[1], size)
    return np.stack([network(np.stack([frames[i] for i in snippet])) for snippet in snippets])


def main(_: list[str]) -> int:
    sampling = PyramidSampling(tuple(map(int, SCALES.value)))
    with tempfile.TemporaryDirectory() as scratch:
        backbone, reference = reference_pair(BACKBONE.value, Path(scratch))
        extractor = Extractor(backbone, sampling)
        blank = np.zeros((8, backbone.frame_size, backbone.frame_size, 3), np.uint8)
        reference(blank)
        list(extractor.runners[0].map(enumerate(blank)))

        start = time.perf_counter()
        record = extractor.extract(Path(VIDEO.value), Path(scratch, "video.tfrecord"))
        middle = time.perf_counter()
        expected = plain_way(VIDEO.value, sampling, backbone.frame_size, reference)
        ours, plain = middle - start, time.perf_counter() - middle
        error = relative_error(record.read(0, record.steps), expected)

    print(f"{BACKBONE.value}, {sampling}, {record.duration:.0f} s of video")
    print(f"dtpn {ours:.1f} s, PyTorch {plain:.1f} s: {plain / ours:.2f} times as fast")
    print(f"relative error {error:.1e}")
    return int(error > 1e-3)


if __name__ == "__main__":
    app.run(main)
