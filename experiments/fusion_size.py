"""Time and memory of the co-occurrence SVM at VB100's size, on generated descriptors."""

import tempfile
import tracemalloc

import numpy as np

from dtpn_tf.classification.linear import fit_linear
from experiments.commands import seconds

CLIPS, CLASSES, WIDTH = 1416, 100, 256 * 256 + 2 * 512


def main() -> None:
    random, labels = np.random.default_rng(0), np.arange(CLIPS) % CLASSES
    centres = random.random((CLASSES, WIDTH), np.float32)
    with tempfile.TemporaryFile() as file:
        descriptors = np.memmap(file, "float32", "w+", shape=(CLIPS, WIDTH))
        for row, label in zip(descriptors, labels, strict=True):
            row[:] = centres[label] + 2 * random.random(WIDTH, np.float32)
            row /= np.linalg.norm(row)
        tracemalloc.start()
        time = seconds(lambda: fit_linear(descriptors, labels, probe=False))
    print(f"{time:.0f} s, and {tracemalloc.get_traced_memory()[1] / 1e9:.2f} GB of arrays at most")


if __name__ == "__main__":
    main()
