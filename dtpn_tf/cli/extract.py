"""Turn videos into feature records. Finished videos are skipped.

example: dtpn extract --videos videos/ --features features/ --annotations labels.json
"""

from dtpn_tf.cli import labels, options

REQUIRED = ("videos", "features")


def define(flags: options.Flags) -> None:
    options.text(flags, "videos", "The folder of videos, searched recursively.")
    options.text(flags, "features", "The folder to write records to.")
    options.text(flags, "train_subset", "The subset whose labels set the rate. (default: training)")
    options.define_extraction(flags)
    options.define_spreading(flags)
    labels.define(flags, "Extract this label file's videos, as train would.")


def run(flags: options.Flags, paths: list[str]) -> int:
    arguments = labels.job_arguments(flags)
    from dtpn_tf import extract

    failures = extract(**arguments)
    print(f"Features are in {flags.features}")
    return 1 if failures else 0
