"""Score detections against labels: mAP and recall of the ranking, and the confident events.

examples:
  dtpn evaluate --annotations labels.csv --detections found.json --intervals
  dtpn evaluate --annotations thumos14/ --detections found.json --subset test --protocol thumos
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from dtpn_tf.cli import labels, options
from dtpn_tf.cli.text import printable, table
from dtpn_tf.evaluation.wording import percent, seconds

if TYPE_CHECKING:
    from dtpn_tf.evaluation.scores import Evaluation

REQUIRED = ("annotations", "detections")
VIDEOS_SHOWN = 5


def define(flags: options.Flags) -> None:
    options.text(flags, "output", "A JSON file for all scores, as fractions, and each video's.")
    options.define_scoring(flags)
    options.text(flags, "videos", "Only for --skip_missing, and BORIS files with several videos.")
    labels.define(flags)


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.jobs.evaluation import evaluate
    from dtpn_tf.storage.files import check_writable, write_json

    labels.check_output(flags)
    if flags.output:
        check_writable(flags.output)
    arguments = labels.job_arguments(flags, keep_empty=True)
    scores = evaluate(**{k: v for k, v in arguments.items() if k not in ("videos", "output")})
    content = scores.to_json()
    print(*_details(content), "", summary(scores, content), sep="\n")
    if flags.output:
        write_json(flags.output, content)
    return 0


def summary(scores: "Evaluation", content: dict[str, Any]) -> str:
    events = content["events"]

    def shown(name: str, value: float | None, digits: int = 1) -> str:
        interval = " to ".join(percent(end, digits) for end in scores.intervals.get(name, ()))
        return percent(value, digits) + (f" (95%: {interval})" if interval else "")

    lines = [
        f"Protocol: {scores.protocol}",
        ", ".join(f"{count} {name}" for name, count in content["counts"].items()),
        "tIoU" + "".join(f"{threshold:7.2f}" for threshold in scores.thresholds),
        "mAP " + "".join(f"{100 * value:7.2f}" for value in content["mAP"]),
        f"Average mAP {shown('average_mAP', scores.average_map, 2)}",
        "Proposals: "
        + ", ".join(f"{k} {percent(v, 2)}" for k, v in content.items() if k[:2] in ("AR", "AU")),
        "",
        f"Confident events{'*' if scores.caveat else ''}, at tIoU 0.5: {events['found']} found, "
        f"{events['hits']} of them right, of {events['true']} labelled",
        "  " + ", ".join(f"{k} {shown(k, events[k])}" for k in ("precision", "recall", "F1")),
        f"  mean error of a start {seconds(events['start_error'])} s, "
        f"of an end {seconds(events['end_error'])} s",
        f"  mean error of a video's count {events['count_error']:.2f}, "
        f"of its total time {seconds(events['time_error'])} s",
    ]
    lines += [f"* {scores.caveat}"] if scores.caveat else []
    return "\n".join([*lines, *(f"- {printable(note)}" for note in scores.notes)])


def _details(content: dict[str, Any]) -> Iterator[str]:
    header = "class", "AP", "labelled", "found", "precision", "recall", "F1", "start s", "end s"
    rows = [
        (
            name,
            percent(sum(ap) / len(ap) if (ap := content["AP"].get(name)) else None),
            *(str(own[key]) for key in ("true", "found")),
            *(percent(own[key]) for key in ("precision", "recall", "F1")),
            *(seconds(own[key]) for key in ("start_error", "end_error")),
        )
        for name, own in content["events"]["classes"].items()
    ]
    yield from table([header, *rows])
    videos = content["events"]["videos"]
    worst = sorted(videos, key=lambda v: (-videos[v]["count_error"], -videos[v]["time_error"]))
    cells = [
        (
            name,
            *(str(videos[name][key]) for key in ("true", "found", "count_error")),
            *(seconds(videos[name][k]) for k in ("true_seconds", "found_seconds", "time_error")),
        )
        for name in worst[:VIDEOS_SHOWN]
    ]
    yield ""
    titles = "worst videos", "labelled", "found", "count error", "labelled s", "found s", "error s"
    yield from table([titles, *cells])
