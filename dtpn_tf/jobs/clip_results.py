"""What a classifier's jobs give, and its files."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dtpn_tf.annotations.formats.grids import as_text_cell
from dtpn_tf.classification.clips import Clip
from dtpn_tf.evaluation.accuracy import Accuracy
from dtpn_tf.storage.files import PathLike, write_bytes, write_csv, write_json

MOST_TSNE_CLIPS = 3000


class Prediction(NamedTuple):
    label: str
    score: float


class Predictions(NamedTuple):
    """By video id: its class, or the reason why it has none."""

    labels: dict[str, Prediction]
    failures: dict[str, str]

    def write(self, path: PathLike) -> None:
        rows = [
            (as_text_cell(name), as_text_cell(label), round(score, 4))
            for name, (label, score) in self.labels.items()
        ]
        write_csv(path, [("video", "label", "score"), *rows])


class ClipEvaluation(NamedTuple):
    """`descriptors` has a row for every clip or, of very many, every n-th."""

    scores: Accuracy
    clips: list[Clip]
    descriptors: np.ndarray
    failures: dict[str, str]

    def write(self, output: PathLike) -> list[Path]:
        """Writes the scores, each clip's class and the plots: in a folder, or beside a .json."""
        from dtpn_tf.report.plots import confusion_png, tsne_png

        names = ["scores.json", "clips.csv", "confusion.png", "tsne.png"]
        paths = [Path(output, name) for name in names]
        if Path(output).suffix.lower() == ".json":
            beside = (Path(output).with_name(f"{Path(output).stem}_{name}") for name in names[1:])
            paths = [Path(output), *beside]
        write_json(paths[0], self.scores.to_json())
        rows = zip(map(str, self.clips), self.scores.true, self.scores.predicted, strict=True)
        write_csv(
            paths[1], [("clip", "label", "predicted"), *(list(map(as_text_cell, r)) for r in rows)]
        )
        write_bytes(paths[2], confusion_png(self.scores.classes, self.scores.confusion_matrix()))
        if len(self.descriptors) < 2:
            return paths[:3]
        write_bytes(paths[3], tsne_png(self._plotted_labels(), self.descriptors))
        return paths

    def _plotted_labels(self) -> Sequence[str]:
        return self.scores.true[:: tsne_step(len(self.clips))]


def tsne_step(clips: int) -> int:
    return -(-clips // MOST_TSNE_CLIPS)
