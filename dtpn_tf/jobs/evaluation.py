"""The job that scores detections."""

import contextlib
import gc
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from dtpn_tf.annotations.ids import alike_ids, ids_of, match_ids
from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.results import Found, ResultFile
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.evaluation.coverage import Coverage
from dtpn_tf.evaluation.protocols import Protocol
from dtpn_tf.evaluation.scores import Evaluation, comparison_of
from dtpn_tf.jobs.labels import as_annotations
from dtpn_tf.jobs.results import as_results
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.remote import fetched
from dtpn_tf.storage.text import read_text, read_user_json


@contextlib.contextmanager
def collector_paused() -> Iterator[None]:
    """Results are millions of objects with no cycles. Looking for some doubles the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@collector_paused()
def evaluate(
    annotations: PathLike | Annotations,
    detections: PathLike | ResultFile | Found,
    *,
    subset: str | None = None,
    protocol: str = "activitynet",
    tiou: Sequence[float] | None = None,
    exclude: Sequence[PathLike] = (),
    threshold: float | None = None,
    intervals: bool = False,
) -> Evaluation:
    """Scores `subset`: by default `validation`, or every video of a file without subsets.

    `exclude` holds video ids, or files that list some.
    """
    rules = Protocol.of(protocol, tiou)
    whole = rules.prepare(as_annotations(annotations, keep_empty=True))
    chosen = whole.subset(subset or "validation") if subset or whole.subsets else whole
    unwanted, results = _listed_ids(exclude), as_results(detections, threshold)
    excluded = set(alike_ids(chosen.videos, unwanted))
    labels = chosen.only([name for name in chosen.videos if name not in excluded])

    matched = match_ids(whole.videos, results.detections, whole.source)
    scored = {name: results.detections[matched[name]] for name in labels.videos if name in matched}
    if not scored:
        raise InputError(
            "The detections are of none of the videos to score, such as "
            f"{some_of(chosen.videos, 3)}. Check --subset{' and --exclude' if excluded else ''}."
        )
    comparison = comparison_of(labels, scored, whole.classes)
    coverage = Coverage.of(
        comparison,
        scored,
        excluded=sorted(excluded),
        other_subsets=sorted(set(matched) - set(chosen.videos)),
        unknown=sorted(set(results.detections) - set(matched.values())),
    )
    notes = list(results.notes)
    if strangers := sorted(set(unwanted) - set(alike_ids(unwanted, whole.videos))):
        notes.append(f"Excluded, but not in the labels: {len(strangers)} ({some_of(strangers)}).")
    chose = set(results.threshold_videos)
    marked = sorted(name for name in scored if matched[name] in chose)
    return Evaluation(comparison, rules, coverage, marked, notes, intervals)


def _listed_ids(items: Sequence[PathLike]) -> list[str]:
    names: list[str] = []
    for item in [items] if isinstance(items, str | Path) else items:
        suffix = Path(item).suffix.lower()
        if suffix == ".json":
            listed = read_user_json(fetched(item))
            if not isinstance(listed, list):
                raise InputError(f"{item}: is not a JSON list of video ids.")
            names += map(str, listed)
        elif suffix in (".txt", ".csv"):
            names += [
                name.strip('" \t') for name in re.split(r"[\r\n,;]", read_text(fetched(item)))
            ]
        else:
            names.append(str(item))
    return list(ids_of(filter(None, names)).values())
