"""A training video: its features and its true segments."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from dtpn_tf.annotations.labels import VideoLabels
from dtpn_tf.features.excerpt import Excerpt
from dtpn_tf.features.rows import Features
from dtpn_tf.segments.events import Segment, cut_to, spans_of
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


def examples_of(features: Features, labels: VideoLabels, classes: Sequence[str]) -> list[Example]:
    """Each watched range is an example of its own, so no other time reaches training."""
    if labels.watched is None:
        return [Example.of(features, labels.segments, classes)]
    examples = []
    for start, end in labels.watched:
        part = Excerpt(features, start, min(end, features.duration))
        inside = cut_to(labels.segments, [(start, end)])
        if part.steps:
            segments = [Segment(row.start - start, row.end - start, row.label) for row in inside]
            examples.append(Example.of(part, segments, classes))
    return examples
