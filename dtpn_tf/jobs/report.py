"""The job that writes a report."""

import dataclasses
import logging
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from dtpn_tf.annotations.ids import match_ids
from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.results import EVENTS_ONLY, Found, ResultFile
from dtpn_tf.batch import in_threads
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.evaluation.table import tabulate
from dtpn_tf.jobs.collector import collector_paused
from dtpn_tf.jobs.evaluation import evaluate
from dtpn_tf.jobs.labels import as_annotations
from dtpn_tf.jobs.results import as_results
from dtpn_tf.report.contents import Contents
from dtpn_tf.report.page import SIGNATURE, page_html
from dtpn_tf.report.summaries import bin_rows, check_size, summary_rows
from dtpn_tf.storage.files import (
    PathLike,
    check_writable,
    read_bytes,
    remove,
    write_bytes,
    write_csv,
)
from dtpn_tf.storage.remote import fetched, listed
from dtpn_tf.video.discovery import find_files, match_files

PAGE_NAME, SUMMARY_NAME, BINS_NAME = "index.html", "summary.csv", "summary_by_bin.csv"

log = logging.getLogger(__name__)


class Report(NamedTuple):
    """The page to open, and a message for each video that it cannot play."""

    page: Path
    failures: dict[str, str]


def write_report(
    detections: PathLike | ResultFile | Found,
    output: PathLike,
    *,
    annotations: PathLike | Annotations | None = None,
    videos: PathLike | None = None,
    bin_seconds: float | None = None,
    threshold: float | None = None,
    **scoring: Any,
) -> Report:
    """Writes a page and spreadsheets into the folder `output`. `scoring` goes to `evaluate`."""
    folder = listed(output)
    _check_folder(folder)
    if bin_seconds is not None and not 0 < bin_seconds < math.inf:
        raise InputError(f"--bin_seconds must be above 0, not {bin_seconds}.")
    with collector_paused():
        results = as_results(detections, threshold)
        labels = None if annotations is None else as_annotations(annotations, videos, True)
        scores = evaluate(labels, results, **scoring) if labels else None
        absent = scores.coverage.absent_videos if scores else []
        contents = _contents(results, labels or Annotations("", {}), absent)
    check_size(contents, bin_seconds)

    notes = list(scores.notes) if scores else [n for n in results.notes if n != EVENTS_ONLY]
    failures: dict[str, str] = {}
    if videos is not None:
        files = match_files(contents.videos, find_files([videos]), videos)
        if not files:
            raise InputError(f"{videos}: holds none of {some_of(contents.videos)}.")
        if lacking := [name for name in contents.videos if name not in files]:
            notes.append(f"Videos with no file to play: {len(lacking)} ({some_of(lacking)}).")
        contents = _with_sources(contents, files, folder, failures, bool(results.durations))
    for note in notes:
        log.warning("%s", note)

    title = Path(detections).name if isinstance(detections, str | Path) else "Detections"
    downloads = [SUMMARY_NAME, BINS_NAME] if bin_seconds else [SUMMARY_NAME]
    html = page_html(contents, scores, title, notes, downloads)
    # The page comes first, as it is what marks the other files as a report's.
    write_bytes(folder / PAGE_NAME, html.encode(errors="backslashreplace"))
    write_csv(folder / SUMMARY_NAME, summary_rows(contents))
    if bin_seconds:
        write_csv(folder / BINS_NAME, bin_rows(contents, bin_seconds))
    else:
        remove(folder / BINS_NAME)
    return Report(folder / PAGE_NAME, failures)


def _check_folder(folder: Path) -> None:
    page = folder / PAGE_NAME
    check_writable(page)
    taken = [name for name in (PAGE_NAME, SUMMARY_NAME, BINS_NAME) if (folder / name).exists()]
    if taken and not (page.exists() and SIGNATURE.encode() in read_bytes(fetched(page))):
        raise InputError(
            f"{folder}: has a {taken[0]} that is not a report's. Choose another --output."
        )


def _contents(results: ResultFile, labels: Annotations, absent: Sequence[str]) -> Contents:
    """The results' videos, under the names that the labels have for them."""
    if not results.detections:
        raise InputError("The detections name no video.")
    matched = match_ids(labels.videos, results.detections, labels.source)
    renamed = {other: name for name, other in matched.items()}
    found = {renamed.get(name, name): rows for name, rows in results.detections.items()}
    names = [*sorted(found), *absent]
    truth = {name: labels.videos[name].segments for name in (*matched, *absent)}
    seen = {row.label for rows in found.values() for row in rows}
    classes = sorted({*seen, *results.thresholds, *labels.classes})

    def duration(name: str) -> float:
        stated = labels.videos[name].duration if name in truth else None
        measured = results.durations.get(matched.get(name, name))
        ends = [row[1] for rows in (found.get(name, ()), truth.get(name, ())) for row in rows]
        return measured or max([stated or 0, *ends])

    durations = list(map(duration, names))
    watched = [labels.videos[name].watched if name in truth else () for name in names]
    tables = tabulate(found, names, classes), tabulate(truth, names, classes)
    return Contents(names, classes, durations, watched, [None] * len(names), *tables, len(found))


def _with_sources(
    contents: Contents,
    files: Mapping[str, Path],
    folder: Path,
    failures: dict[str, str],
    measured: bool,
) -> Contents:
    """Durations that detection `measured`, by decoding, are better than the files' own."""
    from dtpn_tf.report.previews import source_for

    ready = in_threads(files, lambda file: source_for(file, folder), failures, "Preparing videos")
    pairs = [
        ready.get(name, (None, seconds))
        for name, seconds in zip(contents.videos, contents.durations, strict=True)
    ]
    sources, durations = map(list, zip(*pairs, strict=True))
    return dataclasses.replace(
        contents, sources=sources, durations=contents.durations if measured else durations
    )
