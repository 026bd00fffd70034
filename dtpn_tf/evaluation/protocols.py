"""The published ways to score: their thresholds, and what they do to the labels first."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.errors import InputError, check_choices, some_of
from dtpn_tf.segments.events import Segment

ACTIVITYNET_TIOU = tuple(np.linspace(0.5, 0.95, 10).tolist())
THUMOS_TIOU = tuple(np.linspace(0.3, 0.7, 5).tolist())
USUAL_TIOU = {"activitynet": ACTIVITYNET_TIOU, "thumos": THUMOS_TIOU}
# ActionFormer and OpenTAD take two labels this close for one.
SAME_SECONDS = 1e-3


@dataclasses.dataclass(frozen=True)
class Protocol:
    name: str = "activitynet"
    thresholds: tuple[float, ...] = ACTIVITYNET_TIOU

    @classmethod
    def of(cls, name: str, tiou: Sequence[float] | None = None) -> "Protocol":
        check_choices("protocol", [name], list(USUAL_TIOU))
        if tiou is not None and not (tiou and all(0 < threshold <= 1 for threshold in tiou)):
            raise InputError(f"--tiou takes thresholds above 0 and up to 1, not '{some_of(tiou)}'.")
        return cls(name, tuple(tiou or USUAL_TIOU[name]))

    def __str__(self) -> str:
        texts = [f"{threshold:.3g}" for threshold in self.thresholds]
        if self.thresholds == USUAL_TIOU[self.name]:
            thresholds = f"{self.name}, tIoU {texts[0]} to {texts[-1]}"
        else:
            thresholds = f"custom, tIoU {', '.join(texts)}"
        if self.name == "thumos":
            return f"{thresholds}, without repeated, empty and Ambiguous labels"
        return f"{thresholds}, labels as written"

    def prepare(self, labels: Annotations) -> Annotations:
        if self.name != "thumos":
            return labels
        videos = {
            name: dataclasses.replace(video, segments=_as_thumos_counts(video.segments))
            for name, video in labels.videos.items()
        }
        return dataclasses.replace(labels, videos=videos)


def _as_thumos_counts(segments: Sequence[Segment]) -> tuple[Segment, ...]:
    kept: list[Segment] = []
    recent: list[Segment] = []
    for row in sorted(segments):
        recent = [other for other in recent if row.start - other.start <= SAME_SECONDS]
        repeats = any(
            other.label == row.label and abs(other.end - row.end) <= SAME_SECONDS
            for other in recent
        )
        if row.label != "Ambiguous" and row.end - row.start >= SAME_SECONDS and not repeats:
            kept.append(row)
            recent.append(row)
    return tuple(kept)
