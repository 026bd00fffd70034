"""Scores of a clip classifier."""

import collections
import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np


@dataclasses.dataclass(frozen=True)
class Accuracy:
    """Each clip's true and predicted class, and its value in each grouping column."""

    true: Sequence[str]
    predicted: Sequence[str]
    groups: Mapping[str, Sequence[str]]

    @property
    def accuracy(self) -> float:
        return float(np.mean([a == b for a, b in zip(self.true, self.predicted, strict=True)]))

    @property
    def classes(self) -> list[str]:
        return sorted({*self.true, *self.predicted})

    def confusion_matrix(self) -> np.ndarray:
        """Returns (true class, predicted class) counts."""
        pairs = collections.Counter(zip(self.true, self.predicted, strict=True))
        classes = self.classes
        return np.array([[pairs[true, predicted] for predicted in classes] for true in classes])

    def by(self, values: Sequence[str]) -> dict[str, dict[str, Any]]:
        right = collections.defaultdict(list)
        for value, true, predicted in zip(values, self.true, self.predicted, strict=True):
            right[value].append(true == predicted)
        return {
            value: {"clips": len(own), "accuracy": sum(own) / len(own)}
            for value, own in sorted(right.items())
        }

    def to_json(self) -> dict[str, Any]:
        by_class = self.by(self.true)
        return {
            "accuracy": self.accuracy,
            "mean_class_accuracy": float(np.mean([own["accuracy"] for own in by_class.values()])),
            "clips": len(self.true),
            "classes": by_class,
            "groups": {column: self.by(values) for column, values in self.groups.items()},
            "confusion": {"classes": self.classes, "counts": self.confusion_matrix().tolist()},
        }
