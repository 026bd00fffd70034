"""The job that scores detections."""

import logging
from collections.abc import Mapping, Sequence

from dtpn_tf.annotations.ids import match_ids
from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.annotations.results import read_detections
from dtpn_tf.errors import InputError, some_of
from dtpn_tf.evaluation.scores import ACTIVITYNET_TIOU, Scores, score
from dtpn_tf.jobs.labels import as_annotations
from dtpn_tf.segments.events import Detection
from dtpn_tf.storage.files import PathLike

log = logging.getLogger(__name__)


def evaluate(
    annotations: PathLike | Annotations,
    detections: PathLike | Mapping[str, Sequence[Detection]],
    *,
    subset: str | None = None,
    tiou: Sequence[float] = ACTIVITYNET_TIOU,
) -> Scores:
    """Scores `subset`: by default `validation`, or every video of a file without subsets."""
    if not tiou or not all(0 < threshold <= 1 for threshold in tiou):
        raise InputError(f"--tiou takes thresholds above 0 and up to 1, not '{some_of(tiou)}'.")
    labels = as_annotations(annotations, keep_empty=True)
    if subset or labels.subsets:
        labels = labels.subset(subset or "validation")
    results = detections if isinstance(detections, Mapping) else read_detections(detections)

    matched = match_ids(labels.videos, results, labels.source)
    absent = [video_id for video_id in labels.videos if video_id not in matched]
    if len(absent) == len(labels.videos):
        raise InputError(
            f"The detections are of none of the videos to score, such as {some_of(absent, 3)}. "
            "Check --subset."
        )
    if absent:
        log.warning("The detections lack %s, whose segments count as missed.", some_of(absent))
    if others := sorted(set(results) - set(matched.values())):
        log.warning("Not scored, as they are not among the labelled videos: %s.", some_of(others))
    return score(labels, {name: results[other] for name, other in matched.items()}, tiou)
