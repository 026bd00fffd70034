"""Where labels and detections do not meet. A score says little without these counts."""

import collections
import dataclasses

import numpy as np

from dtpn_tf.annotations.results import Found
from dtpn_tf.errors import some_of
from dtpn_tf.evaluation.table import Comparison

MESSAGES = {
    "excluded_videos": "Videos excluded",
    "absent_videos": "Labelled videos that the results lack, whose segments count as missed",
    "empty_videos": "Labelled videos with no detections",
    "other_subset_videos": "Videos of other subsets, not scored",
    "unknown_videos": "Videos that the labels do not know, not scored",
    "unknown_labels": "Detected classes that the labels do not know, not scored",
    "undetected_classes": "Classes with no detections, which score 0",
    "unlabelled_classes": "Classes with no segment in these videos, left out of mAP",
}


@dataclasses.dataclass(frozen=True)
class Coverage:
    """`MESSAGES` explains each list. `unknown_labels` has each label's number of detections."""

    excluded_videos: list[str]
    absent_videos: list[str]
    empty_videos: list[str]
    other_subset_videos: list[str]
    unknown_videos: list[str]
    unknown_labels: dict[str, int]
    undetected_classes: list[str]
    unlabelled_classes: list[str]

    @classmethod
    def of(
        cls,
        comparison: Comparison,
        scored: Found,
        excluded: list[str],
        other_subsets: list[str],
        unknown: list[str],
    ) -> "Coverage":
        """`scored` holds the results of the compared videos."""
        classes, found = comparison.classes, comparison.found
        known, labelled = set(classes), len(np.unique(comparison.truth.labels))
        strange = collections.Counter(
            row.label
            for number in np.unique(found.videos[found.labels < 0])
            for row in scored[comparison.videos[number]]
            if row.label not in known
        )
        detected = set(np.unique(found.labels).tolist())
        return cls(
            excluded,
            [name for name in comparison.videos if name not in scored],
            [name for name, rows in sorted(scored.items()) if not rows],
            other_subsets,
            unknown,
            dict(sorted(strange.items())),
            [name for label, name in enumerate(classes[:labelled]) if label not in detected],
            classes[labelled:],
        )

    def lines(self) -> list[str]:
        lists = {name: list(value) for name, value in vars(self).items() if value}
        if self.unknown_labels:
            lists["unknown_labels"] = [f"{k} in {n} rows" for k, n in self.unknown_labels.items()]
        return [
            f"{MESSAGES[name]}: {len(items)} ({some_of(items, 200 if 'class' in name else 5)})."
            for name, items in lists.items()
        ]
