"""The job that scores detections."""

import re
from collections.abc import Sequence
from pathlib import Path

from dtpn_tf.annotations.ids import alike_ids, ids_of, match_ids
from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.results import Found, ResultFile
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.evaluation.coverage import Coverage
from dtpn_tf.evaluation.protocols import Protocol
from dtpn_tf.evaluation.scores import Evaluation, comparison_of
from dtpn_tf.jobs.collector import collector_paused
from dtpn_tf.jobs.labels import as_annotations
from dtpn_tf.jobs.results import as_results
from dtpn_tf.storage.files import PathLike, as_paths
from dtpn_tf.storage.remote import fetched
from dtpn_tf.storage.text import read_text, read_user_json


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

    By default, the videos that trained the model are left out, unless there are no others.
    `exclude` holds video ids, or files that list some.
    """
    rules = Protocol.of(protocol, tiou)
    whole = rules.prepare(as_annotations(annotations, keep_empty=True))
    chosen = _subset(whole, subset)
    unwanted, results = _listed_ids(exclude), as_results(detections, threshold)
    matched = match_ids(whole.videos, results.detections, whole.source)
    excluded, notes = set(alike_ids(chosen.videos, unwanted)), list(results.notes)
    wanted, learned = set(chosen.videos) - excluded, set(results.training_videos)
    seen = {name for name in wanted if matched.get(name) in learned}
    if seen and not subset and wanted & set(matched) > seen:
        wanted -= seen
        notes.append(
            f"Videos that trained the model, not scored: {len(seen)}. --subset all scores them too."
        )
    elif seen:
        notes.append(f"Videos that trained the model, and so score too well: {len(seen)}.")

    labels = chosen.only([name for name in chosen.videos if name in wanted])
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
    if strangers := sorted(set(unwanted) - set(alike_ids(unwanted, whole.videos))):
        notes.append(f"Excluded, but not in the labels: {len(strangers)} ({some_of(strangers)}).")
    chose = set(results.threshold_videos)
    marked = sorted(name for name in scored if matched[name] in chose)
    return Evaluation(comparison, rules, coverage, marked, notes, intervals)


def _subset(labels: Annotations, name: str | None) -> Annotations:
    if (name == "all" and name not in labels.subsets) or not (name or labels.subsets):
        return labels
    return labels.subset(name or "validation")


def _listed_ids(items: Sequence[PathLike]) -> list[str]:
    names: list[str] = []
    for item in as_paths(items):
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
