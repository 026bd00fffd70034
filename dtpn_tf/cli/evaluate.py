"""Score detections against labels, by ActivityNet's rule.

example: dtpn evaluate --annotations labels.json --detections found.json
"""

from typing import TYPE_CHECKING

from dtpn_tf.cli import labels, options

if TYPE_CHECKING:
    from dtpn_tf.evaluation.scores import Scores

REQUIRED = ("annotations", "detections")


def define(flags: options.Flags) -> None:
    options.text(flags, "detections", "The file that detect wrote.")
    options.text(flags, "subset", "The subset to score. (default: validation)")
    options.several(flags, "tiou", "Overlap thresholds. (default: 0.5,0.55,...,0.95)", float)
    options.text(flags, "output", "A JSON file to write the scores to, as fractions.")
    options.text(flags, "videos", "Needed only where a BORIS observation has several videos.")
    labels.define(flags)


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.jobs.evaluation import evaluate
    from dtpn_tf.storage.files import write_json

    labels.check_output(flags)
    arguments = labels.job_arguments(flags, keep_empty=True)
    arguments.pop("videos", None)
    output = arguments.pop("output", None)
    scores = evaluate(**arguments)
    print(summary(scores))
    if output:
        write_json(output, scores.to_json())
    return 0


def summary(scores: "Scores") -> str:
    content = scores.to_json()
    return "\n".join(
        [
            f"{scores.videos} videos, {len(scores.classes)} classes, {scores.segments} segments, "
            f"{scores.detections} detections",
            "tIoU" + "".join(f"{threshold:7.2f}" for threshold in scores.thresholds),
            "mAP " + "".join(f"{100 * value:7.2f}" for value in content["mAP"]),
            f"Average mAP {100 * scores.average_map:.2f}, AR@100 {100 * content['AR@100']:.2f}, "
            f"AUC {100 * content['AUC']:.2f}",
        ]
    )
