"""What a report is about."""

import dataclasses

import numpy as np

from dtpn_tf.annotations.labels import Ranges
from dtpn_tf.evaluation.table import Table


@dataclasses.dataclass(frozen=True)
class Contents:
    """The tables number `videos` and `classes`, and list their rows video by video.

    Attributes:
        watched: for each video, its labelled ranges: None for all of it, empty if it has no labels.
        sources: for each video, an address that a browser can play, or None.
        analysed: how many of the videos, from the first, have results. The rest have only
            labels, and must not pass for videos with no events.
    """

    videos: list[str]
    classes: list[str]
    durations: list[float]
    watched: list[Ranges | None]
    sources: list[str | None]
    found: Table
    truth: Table
    analysed: int

    @property
    def events(self) -> Table:
        return self.found.take(self.found.confident)

    def rows_by_video(self, table: Table) -> list[slice]:
        edges = np.searchsorted(table.videos, np.arange(len(self.videos) + 1)).tolist()
        return list(map(slice, edges[:-1], edges[1:]))
