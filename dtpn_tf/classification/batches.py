"""Training batches: windows drawn at random, each framed, paced and lit a little differently."""

from collections.abc import Sequence

import cv2
import numpy as np

from dtpn_tf.backbones.streams import window_network
from dtpn_tf.classification.footage import Footage
from dtpn_tf.classification.sources import Stream
from dtpn_tf.features.pipeline import Batch

# Without these changes, a network knows each clip by its framing and light. There is no flip,
# since a direction may be what tells two classes apart.
SHIFT, LOG_ZOOM, DEGREES, LOG_SPEED = 0.06, 0.12, 5, 0.25
LOG_GAIN, LOG_TINT, BRIGHTNESS = 0.25, 0.06, 20


class WindowBatches:
    """Rare classes and short clips come up more often than their share of the windows."""

    def __init__(
        self, stream: Stream, footage: Sequence[Footage], classes: Sequence[str], seed: int
    ) -> None:
        self.stream, self.seed = stream, seed
        self.pictures = [video.pictures[stream.view] for video in footage]
        numbers = {label: number for number, label in enumerate(classes)}
        rows = [
            (video_number, window, numbers[clip.label], len(members))
            for video_number, video in enumerate(footage)
            for clip, members in zip(video.clips, video.members, strict=True)
            for window in members
        ]
        self.videos, self.windows, self.labels, sizes = np.array(rows).T
        shares = sizes**-0.5
        self.totals = np.cumsum(shares * np.bincount(self.labels, shares)[self.labels] ** -0.7)
        # The part that does not learn runs outside the training step, in a faster runtime.
        frozen = stream.settings.tune == "last"
        frames = stream.backbone.frames or 1
        self.early = stream.early_runner(window_network, frames) if frozen else None

    def __call__(self, step: int) -> Batch:
        random = np.random.default_rng([self.seed, step])
        drawn = random.uniform(0, self.totals[-1], self.stream.settings.batch_size)
        chosen = np.searchsorted(self.totals, drawn)
        windows = (self._varied(row, random) for row in chosen)
        if self.early:
            windows = (codes for _, codes in self.early.map(enumerate(windows)))
        return {"windows": np.stack(list(windows)), "labels": self.labels[chosen]}

    def _varied(self, row: int, random: np.random.Generator) -> np.ndarray:
        """Returns uint8 (pictures, size, size, 3), all changed in one way."""
        pictures, size = self.pictures[self.videos[row]], self.stream.view.size
        angle, zoom, speed, gain, brightness, *rest = random.uniform(-1, 1, 10)
        move = cv2.getRotationMatrix2D((size / 2,) * 2, DEGREES * angle, np.exp(LOG_ZOOM * zoom))
        move[:, 2] += SHIFT * size * np.array(rest[:2])
        subtract = self.stream.settings.subtract_mean_flow
        numbers = pictures.index[self.windows[row]]
        middle = len(numbers) // 2
        paced = middle + (np.arange(len(numbers)) - middle) * np.exp(LOG_SPEED * speed)
        taken = numbers.take(paced.round().astype(int), mode="clip")
        read = (pictures.read(number, subtract) for number in taken)
        edge = cv2.BORDER_REPLICATE
        moved = np.stack([cv2.warpAffine(own, move, (size, size), borderMode=edge) for own in read])
        if self.stream.view.flow:
            return moved
        gains = np.exp(LOG_GAIN * gain + LOG_TINT * np.array(rest[2:]))
        light = np.column_stack([np.diag(gains), np.full(3, BRIGHTNESS * brightness)])
        return cv2.transform(moved.reshape(-1, size, 3), light).reshape(moved.shape)
