"""Training batches: crops of videos, stretched in time, with short videos laid end to end."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtpn_tf.detection.dense.settings import DenseSettings, Layout
from dtpn_tf.detection.dense.targets import cell_targets, step_targets
from dtpn_tf.detection.examples import Example
from dtpn_tf.features.pipeline import Batch
from dtpn_tf.features.rows import step_of

LOG_STRETCH = 0.15
# The rest of the crops lie anywhere, so that long stretches of background are seen too.
SHARE_AROUND_EVENTS = 0.5
GAP_CELLS = (2, 24)


class Piece(NamedTuple):
    """A video whose first row lies at `position`, in rows from the crop's start."""

    example: Example
    position: float


class DenseBatches:
    def __init__(
        self, examples: Sequence[Example], settings: DenseSettings, classes: int, seed: int
    ) -> None:
        assert settings.crop_length and settings.batch_size
        self.examples, self.classes, self.seed = examples, classes, seed
        self.layout, self.length = Layout.of(settings), settings.crop_length
        self.batch_size = settings.batch_size
        self.a_row = examples[0].features.read(0, 1)
        self.row_totals = np.cumsum([example.features.steps for example in examples])
        self.events = [(example, span) for example in examples for span in example.spans]
        # Rare classes come up more often than their share, though not as often as common ones.
        labels = np.concatenate([example.labels for example in examples])
        self.event_totals = np.cumsum(np.bincount(labels)[labels] ** -0.5)

    def __call__(self, step: int) -> Batch:
        random = np.random.default_rng([self.seed, step])
        crops = [self._crop(random) for _ in range(self.batch_size)]
        batch = {name: np.stack([crop[name] for crop in crops]) for name in crops[0]}
        batch |= {name: batch[name].astype("float32") for name in batch if name != "features"}
        counts = [batch["classes"].any(axis=2).sum(), batch["cover"].sum(), batch["edges"].sum()]
        weights = 1 / np.maximum(counts, [4, 8, 2], dtype="float32")
        return {**batch, "weights": np.tile(weights, (self.batch_size, 1))}

    def _crop(self, random: np.random.Generator) -> Batch:
        per_cell = self.layout.rows_per_cell
        stretch = math.exp(random.uniform(-LOG_STRETCH, LOG_STRETCH))
        sampled = (np.arange(self.length * per_cell) + 0.5) * stretch
        features = np.zeros_like(self.a_row, shape=(len(sampled), self.a_row.shape[1]))
        inside, spans, labels = np.zeros(len(sampled), bool), [], []
        for example, position in self._pieces(random, len(sampled) * stretch):
            rows = np.floor(sampled - position).astype(int)
            here = (rows >= 0) & (rows < example.features.steps)
            if here.any():
                rows = rows[here]
                features[here] = example.features.read(rows[0], rows[-1] + 1)[rows - rows[0]]
                inside |= here
            spans.append((_in_rows(example, example.spans) + position) / stretch / per_cell)
            labels.append(example.labels)

        all_spans, all_labels = np.concatenate(spans), np.concatenate(labels)
        seen = (all_spans[:, 1] > 0) & (all_spans[:, 0] < self.length)
        truth = all_spans[seen], all_labels[seen], self.length
        return {
            "features": features,
            "inside": inside,
            **cell_targets(*truth, self.layout.levels, self.classes),
            **step_targets(*truth, self.classes),
        }

    def _pieces(self, random: np.random.Generator, rows: float) -> list[Piece]:
        """Puts a chosen moment somewhere in the crop, and fills the rest with other videos."""
        if self.events and random.random() < SHARE_AROUND_EVENTS:
            example, span = self.events[_draw(random, self.event_totals)]
            moment = _in_rows(example, span).mean()
        else:
            example = self.examples[_draw(random, self.row_totals)]
            moment = random.uniform(0, example.features.steps)
        pieces = [Piece(example, random.uniform(0, rows) - moment)]

        def gap() -> float:
            return random.uniform(*GAP_CELLS) * self.layout.rows_per_cell

        while (end := pieces[0].position - gap()) > 0:
            other = self.examples[int(random.integers(len(self.examples)))]
            pieces.insert(0, Piece(other, end - other.features.steps))
        while (start := pieces[-1].position + pieces[-1].example.features.steps + gap()) < rows:
            pieces.append(Piece(self.examples[int(random.integers(len(self.examples)))], start))
        return pieces


def _in_rows(example: Example, seconds: np.ndarray) -> np.ndarray:
    return (seconds - example.features.timing.offset) / step_of(example.features)


def _draw(random: np.random.Generator, running_totals: np.ndarray) -> int:
    return int(np.searchsorted(running_totals, random.uniform(0, running_totals[-1])))
