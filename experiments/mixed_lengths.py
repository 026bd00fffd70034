"""Events of 3 frames and of several minutes in one set, on generated features at 25 rows a second.

One channel of eight rises during each class, under noise. All settings but the width are chosen
from the data. The score is on test videos that nothing was chosen on.
"""

import tempfile
from pathlib import Path

import numpy as np

from dtpn_tf import evaluate, train
from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.evaluation.protocols import THUMOS_TIOU
from dtpn_tf.segments.events import Segment

RATE, ROWS = 25, 30_000
# For each class, in rows: the range of its lengths, and of the pauses between its events.
CLASSES = {"3 frames": ((3, 4), (200, 2000)), "2 to 5 minutes": ((3000, 7500), (500, 4000))}


def generate(path: Path, subset: str, random: np.random.Generator) -> VideoLabels:
    features, segments = random.normal(0, 0.2, (ROWS, 8)).astype("float32"), []
    for channel, (label, (lengths, pauses)) in enumerate(CLASSES.items()):
        start = int(random.integers(*pauses))
        while (end := start + int(random.integers(*lengths))) < ROWS:
            features[start:end, channel] += 1
            segments.append(Segment(start / RATE, end / RATE, label))
            start = end + int(random.integers(*pauses))
    np.save(path, features)
    return VideoLabels(tuple(segments), subset, ROWS / RATE)


def main() -> None:
    random, subsets = np.random.default_rng(0), ["training"] * 8 + ["test"] * 3
    with tempfile.TemporaryDirectory() as features, tempfile.TemporaryDirectory() as model:
        videos = {
            str(i): generate(Path(features, str(i)), s, random) for i, s in enumerate(subsets)
        }
        labels = Annotations("generated", videos)
        detector = train(labels, model, features=features, monitor_subset="none", width=16)
        durations = dict.fromkeys(labels.subset("test").videos, ROWS / RATE)
        found = detector.detect_stored(features, durations).detections
    scores = evaluate(labels, found, subset="test", tiou=THUMOS_TIOU)
    print(detector.model.settings)
    for label, precision in zip(scores.classes, scores.precision.mean(axis=0), strict=True):
        print(f"Generated data, {label}: AP@0.3:0.7 {100 * precision:.1f}")


if __name__ == "__main__":
    main()
