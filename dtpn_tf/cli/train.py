"""Train a detector. After a stop, the same command goes on from its last checkpoint.

example: dtpn train --annotations labels.json --videos videos/ --model model/
"""

from dtpn_tf.cli import options

REQUIRED = ("annotations", "model")


def define(flags: options.Flags) -> None:
    options.define_annotations(flags)
    options.text(flags, "videos", "The folder of videos. Their features are cached.")
    options.text(flags, "features", "A folder of features, in place of --videos.")
    options.text(flags, "model", "The folder to write the model to.")
    options.text(flags, "train_subset", "The subset to learn from. (default: training)")
    options.text(
        flags,
        "monitor_subset",
        "The subset to score while training, or none. (default: validation, or else a held-out "
        "fifth of the training videos)",
    )
    options.integer(flags, "seed", "Decides all that is random.", 0)
    options.define_extraction(flags)
    options.number(flags, "learning_rate", "The highest learning rate.")
    options.integer(flags, "batch_size", "Examples a step, over all devices together.")
    options.integer(flags, "epochs", "Paper: passes over the training videos.")
    options.several(flags, "branches", "Paper: some of conv,pool.")
    options.several(flags, "contexts", "Paper: some of local,global, or none.")


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.jobs.training import train

    train(**options.given(flags))
    print(f"The model is in {flags.model}")
    return 0
