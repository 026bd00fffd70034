"""Finding one class of object in a clip, with a detector trained on COCO."""

import difflib
import functools
import math
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from dtpn_tf.backbones.catalog import Backbone, download
from dtpn_tf.backbones.detr import detr_network
from dtpn_tf.backbones.runtime import Recipe, Runner, make_runners
from dtpn_tf.classification.settings import ClassifierSettings
from dtpn_tf.classification.tracks import Track
from dtpn_tf.classification.windows import window_times
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.storage.files import copy_file, read_json
from dtpn_tf.video.decoding import Video
from dtpn_tf.video.resizing import prepare_frame

REPOSITORY = "facebook/detr-resnet-50"
FILES = WEIGHTS_NAME, CONFIG_NAME = "model.safetensors", "config.json"
OFFLINE_ADVICE = "give the boxes yourself with --boxes"
LEAST_SCORE = 0.5
LOOKS_A_SECOND = 2


class Locator:
    def __init__(self, settings: ClassifierSettings, folder: Path | None = None) -> None:
        """Takes its files from `folder`, or else downloads them."""
        self.most_looks = settings.locator_frames
        self.files = {
            name: folder / name if folder else download(REPOSITORY, name, OFFLINE_ADVICE)
            for name in FILES
        }
        names = read_json(self.files[CONFIG_NAME])["id2label"]
        numbers = {name: int(number) for number, name in names.items() if name != "N/A"}
        wanted = str(settings.locate).strip().lower().replace("_", " ")
        if wanted not in numbers:
            close = difflib.get_close_matches(wanted, numbers) or sorted(numbers)
            raise InputError(f"--locate takes a COCO class, such as {some_of(close, 100)}.")
        self._loading = threading.Lock()
        self.label = numbers[wanted]
        self.network = Backbone(
            "detr", self.files[WEIGHTS_NAME], REPOSITORY, size=settings.locator_size
        )

    @property
    def key(self) -> str:
        return f"{self.network.digest} {self.label} {self.most_looks}"

    def save(self, folder: Path) -> None:
        for name, file in self.files.items():
            copy_file(file, folder / name)

    def tracks(self, video: Video, spans: Sequence[tuple[float, float]]) -> list[Track]:
        """One for each span. Looks lie on a grid, so that overlapping spans share them."""
        looks = [window_times(span, LOOKS_A_SECOND, self.most_looks, 0) for span in spans]
        times = np.unique(np.concatenate(looks))

        def frames() -> Iterator[tuple[slice, np.ndarray]]:
            for frame, served in video.frames_at(times, to_the_end=False):
                yield served, prepare_frame(frame, self.network.frame_size)

        boxes = np.full((len(times), 4), np.nan)
        with self._loading:
            runner = self._runner
        for served, guesses in runner.map(frames()):
            boxes[served] = self._best(guesses) * np.tile(video.size, 2)
        return [Track(own, boxes[np.searchsorted(times, own)]).steadied() for own in looks]

    def _best(self, guesses: np.ndarray) -> np.ndarray:
        """Of several, the subject is likely to be both certain and large."""
        x, y, width, height = guesses[:, :4].T
        scores = guesses[:, 4 + self.label]
        if scores.max() < LEAST_SCORE:
            return np.full(4, math.nan)
        best = np.argmax((scores >= LEAST_SCORE) * scores * np.sqrt(width * height))
        return np.array([x - width / 2, y - height / 2, width, height])[:, best]

    @functools.cached_property
    def _runner(self) -> Runner:
        recipe = Recipe(self.network.digest, lambda: [detr_network(self.network)], [16])
        return make_runners(recipe)[0]
