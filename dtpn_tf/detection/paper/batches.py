"""Training batches: each video once an epoch, flipped in time at random."""

import math
from collections.abc import Sequence

import numpy as np

from dtpn_tf.detection.examples import Example
from dtpn_tf.detection.paper import anchors
from dtpn_tf.detection.paper.settings import PaperSettings
from dtpn_tf.features.pipeline import Batch
from dtpn_tf.features.pyramid import flip_pyramid, read_pyramid
from dtpn_tf.segments.spans import flip


class PaperBatches:
    def __init__(self, examples: Sequence[Example], settings: PaperSettings, seed: int) -> None:
        self.examples, self.settings, self.seed = examples, settings, seed
        self.steps_per_epoch = math.ceil(len(examples) / settings.batch_size)

    def __call__(self, step: int) -> Batch:
        epoch, within = divmod(step, self.steps_per_epoch)
        size = self.settings.batch_size
        random = np.random.default_rng([self.seed, epoch])
        order = random.permutation(len(self.examples))
        flipped = random.random(len(self.examples)) < 0.5
        chosen = order[within * size : (within + 1) * size]

        # An epoch's last batch is filled up with repeats that have no weight.
        rows = [self.encode(self.examples[i], flipped[i]) for i in np.resize(chosen, size).tolist()]
        batch = {name: np.stack([row[name] for row in rows]) for name in rows[0]}
        positives = max((batch["labels"][: len(chosen)] >= 0).sum(), 1)
        return {**batch, "weight": ((np.arange(size) < len(chosen)) / positives).astype("float32")}

    def encode(self, example: Example, flipped: bool) -> Batch:
        pyramid = read_pyramid(example.features, self.settings.sampling)
        spans = example.spans / example.features.duration
        if flipped:
            pyramid, spans = flip_pyramid(pyramid, self.settings.sampling), flip(spans, 1.0)
        matched = anchors.match(spans)
        positive = matched >= 0
        targets, labels = anchors.ANCHORS.copy(), np.full(len(matched), -1, "int32")
        targets[positive] = spans[matched[positive]]
        labels[positive] = example.labels[matched[positive]]
        offsets = anchors.encode(targets).astype("float32")
        return {"features": pyramid, "labels": labels, "offsets": offsets}
