"""Score a classifier: accuracy by class and by group, a confusion matrix and a t-SNE plot.

example: dtpn classify evaluate --model model/ --clips test_clips/ --output scores/
"""

from typing import Any

from dtpn_tf.cli import labels, options
from dtpn_tf.cli.text import table
from dtpn_tf.evaluation.wording import percent

REQUIRED = ("model",)
MOST_CLASSES_IN_MATRIX = 25


def define(flags: options.Flags) -> None:
    options.text(flags, "model", "The classifier's folder.")
    options.define_clips(flags, "validation")
    options.text(
        flags, "groups", "A table of videos, to give accuracy by each of its other columns."
    )
    options.text(flags, "output", "A folder or a .json file, for the scores and the plots.")
    labels.define(flags, "A label file, whose segments are the clips.")


def run(flags: options.Flags, paths: list[str]) -> int:
    labels.check_output(flags)
    arguments = labels.job_arguments(flags)
    from dtpn_tf import Classifier

    model, output = arguments.pop("model"), arguments.pop("output", None)
    result = Classifier.load(model).evaluate(**arguments)
    content = result.scores.to_json()
    for title, rows in [("class", content["classes"]), *content["groups"].items()]:
        _print_accuracy(title, rows)
    classes, counts = content["confusion"].values()
    if len(classes) <= MOST_CLASSES_IN_MATRIX:
        header = ["true, and predicted as", *map(str, range(1, len(classes) + 1))]
        cells = [
            [f"{number} {name}", *(str(count or ".") for count in row)]
            for number, (name, row) in enumerate(zip(classes, counts, strict=True), start=1)
        ]
        print(*table([header, *cells]), "", sep="\n")
    print(
        f"Accuracy {percent(content['accuracy'])} on {content['clips']} clips; "
        f"the mean over classes is {percent(content['mean_class_accuracy'])}"
    )
    print(*result.write(output) if output else ["--output writes the plots."], sep="\n")
    return 1 if result.failures else 0


def _print_accuracy(title: str, rows: dict[str, Any]) -> None:
    cells = [
        (k or "(none)", str(own["clips"]), percent(own["accuracy"])) for k, own in rows.items()
    ]
    print(*table([(title, "clips", "accuracy"), *cells]), "", sep="\n")
