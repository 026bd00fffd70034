"""A training video: its features and its true segments."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from dtpn_tf.features.rows import Features
from dtpn_tf.segments.events import Segment, spans_of
from dtpn_tf.segments.spans import lengths


@dataclasses.dataclass(frozen=True)
class Example:
    features: Features
    spans: np.ndarray  # (segments, 2) seconds, inside the video and not empty
    labels: np.ndarray  # (segments,) class numbers

    @classmethod
    def of(
        cls, features: Features, segments: Sequence[Segment], classes: Sequence[str]
    ) -> "Example":
        spans = spans_of(segments).clip(0, features.duration)
        labels = np.array([classes.index(segment.label) for segment in segments], int)
        return cls(features, spans[lengths(spans) > 0], labels[lengths(spans) > 0])
