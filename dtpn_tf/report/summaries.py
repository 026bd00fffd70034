"""The confident events' tallies as spreadsheets, with a row for every video and class."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from dtpn_tf.annotations.formats.grids import as_text_cell
from dtpn_tf.errors import InputError
from dtpn_tf.evaluation.tallies import Tally, tally, tally_in_bins
from dtpn_tf.report.contents import Contents

MEASURES = ("count", "total_seconds", "mean_seconds", "seconds_to_first")
MOST_ROWS = 20_000_000


def summary_rows(contents: Contents) -> Iterator[Sequence[object]]:
    yield "video", "label", *MEASURES
    labels = list(map(as_text_cell, contents.classes))
    whole = tally(contents.events, len(contents.videos), len(labels))
    for number, name in enumerate(contents.videos[: contents.analysed]):
        yield from zip(itertools.repeat(as_text_cell(name)), labels, *_cells(whole, number))


def bin_rows(contents: Contents, bin_seconds: float) -> Iterator[Sequence[object]]:
    yield "video", "bin_start", "bin_end", "label", *MEASURES
    labels, events = list(map(as_text_cell, contents.classes)), contents.events
    videos = zip(contents.videos, contents.durations, contents.rows_by_video(events), strict=True)
    for name, duration, rows in itertools.islice(videos, contents.analysed):
        edges = np.append(
            np.arange(0.0, _bins(duration, bin_seconds)) * bin_seconds, duration
        ).round(6)
        binned = tally_in_bins(events.take(rows), edges, len(labels))
        for number, (start, end) in enumerate(itertools.pairwise(edges.tolist())):
            for cells in zip(labels, *_cells(binned, number), strict=True):
                yield as_text_cell(name), start, end, *cells


def check_size(contents: Contents, bin_seconds: float | None) -> None:
    bins = sum(_bins(duration, bin_seconds or math.inf) for duration in contents.durations)
    if (rows := bins * len(contents.classes)) > MOST_ROWS:
        advice = "longer --bin_seconds" if bin_seconds else "report on fewer videos"
        raise InputError(
            f"The summary would have {rows:,} rows, and the limit is {MOST_ROWS:,}. "
            f"Choose a {advice}."
        )


def _bins(duration: float, bin_seconds: float) -> int:
    return max(math.ceil(min(duration / bin_seconds, 1e15) - 1e-9), 1)


def _cells(tallies: Tally, row: int) -> list[list[object]]:
    """What has no value stays empty, so that a spreadsheet's means leave it out."""
    return [
        ["" if value != value else value for value in column[row].round(4).tolist()]
        for column in tallies
    ]
