"""Write a page to watch and check detections on, and spreadsheets that sum them up.

examples:
  dtpn report --detections found.json --videos videos/ --output report/ --bin_seconds 60
  dtpn report --detections found.json --videos videos/ --annotations labels.csv --output report/
"""

from dtpn_tf.cli import labels, options
from dtpn_tf.storage.remote import url_of

REQUIRED = ("detections", "output")


def define(flags: options.Flags) -> None:
    options.text(flags, "output", "The folder to write.")
    options.text(flags, "videos", "The folder of videos, to play them.")
    options.number(flags, "bin_seconds", "Also sum up each stretch of this length.")
    options.define_scoring(flags)
    labels.define(flags, "Labels, to show beside the detections and to score them by.")


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.errors import InputError
    from dtpn_tf.jobs.report import write_report

    scoring = [name for name in ("subset", "tiou", "exclude", "intervals") if flags[name].value]
    if scoring and not flags.annotations:
        raise InputError(f"--{scoring[0]} needs --annotations.")
    report = write_report(**labels.job_arguments(flags, keep_empty=True))
    print(f"Open {url_of(report.page) or report.page.absolute().as_uri()}")
    return 1 if report.failures else 0
