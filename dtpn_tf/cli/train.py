"""Train a detector. After a stop, the same command goes on from its last checkpoint.

Settings that are not given are chosen from the data, printed, and stored in the model.

example: dtpn train --annotations labels.json --videos videos/ --model model/
"""

from dtpn_tf.cli import labels, options

REQUIRED = ("annotations", "model")


def define(flags: options.Flags) -> None:
    options.text(flags, "videos", "The folder of videos. Their features are cached.")
    options.text(flags, "features", "A folder of records or .npy files, in place of --videos.")
    options.define_feature_timing(flags)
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
    options.switch(flags, "finetune", "First tune the backbone to these videos, as a 3D network.")
    options.integer(
        flags, "finetune_steps", "The steps of that. (default: by the segments' number)"
    )
    options.number(flags, "learning_rate", "The highest learning rate.")
    options.integer(flags, "batch_size", "Examples a step, over all devices together.")
    options.number(flags, "threshold", "The score from which detections are confident.")
    options.integer(flags, "steps", "Training steps.")
    options.integer(flags, "levels", "Levels of the hierarchy; each doubles the cell length.")
    options.integer(flags, "rows_per_cell", "Rows of features in one cell of the finest level.")
    options.integer(flags, "crop_length", "Finest cells in a training example.")
    options.integer(flags, "width", "Channels of the network.")
    options.integer(flags, "epochs", "Paper: passes over the training videos.")
    options.several(flags, "branches", "Paper: some of conv,pool.")
    options.several(flags, "contexts", "Paper: some of local,global, or none.")
    labels.define(flags)


def run(flags: options.Flags, paths: list[str]) -> int:
    arguments = labels.job_arguments(flags)
    from dtpn_tf import train

    train(**arguments)
    print(f"The model is in {flags.model}")
    return 0
