"""Train a classifier of clips. After a stop, the same command goes on.

methods:
  probe         a linear classifier on a frozen backbone's features: the quick one
  spatial       an image network, fine-tuned on frames
  temporal      the same on optical flow
  conv3d        a 3D network, fine-tuned on windows of 15 frames
  late_fusion   the spatial and temporal networks' softmax outputs, into a linear SVM
  early_fusion  their first dense layers, into a linear SVM
  cooccurrence  the outer product of their maps, with the dense layers, into a linear SVM

examples:
  dtpn classify train --clips clips/ --model model/
  dtpn classify train --clips clips/ --model model/ --method cooccurrence --locate bird
"""

from absl import flags as absl_flags

from dtpn_tf.cli import labels, options

REQUIRED = ("model",)


def define(flags: options.Flags) -> None:
    options.text(flags, "model", "The folder to write the classifier to.")
    options.define_clips(flags, "training")
    options.text(flags, "method", "One of the above.", "probe")
    options.text(flags, "backbone", "A name or folder. (default: dinov2 for probe, else mobilenet)")
    options.several(flags, "streams", "Fusions: take over the networks of these trained models.")
    options.text(flags, "locate", "Crop to the object of this COCO class, such as bird or person.")
    options.integer(flags, "locator_size", "The side of the locator's frames. (default: 512)")
    options.integer(flags, "locator_frames", "The most that it looks at in a clip. (default: 8)")
    options.number(flags, "rate", "Windows a second. (default: 5)")
    options.integer(
        flags, "windows", "The most a clip: 1 is drawn at random, 0 is all. (default: 12; xclip 2)"
    )
    options.integer(flags, "size", "The side of a fine-tuned network's frames. (default: 112)")
    options.text(flags, "tune", "Fine-tune the last stage, or all. (default: last)")
    options.integer(
        flags, "steps", "Training steps of each network. (default: by the clips' number)"
    )
    options.integer(flags, "batch_size", "Windows a step. (default: 32)")
    options.number(flags, "learning_rate", "The highest learning rate.")
    absl_flags.DEFINE_boolean(
        "subtract_mean_flow", None, "On, unless --nosubtract_mean_flow is given.", flag_values=flags
    )
    options.text(flags, "pooling", "cooccurrence: max or sum over the locations. (default: sum)")
    options.integer(flags, "seed", "Decides all that is random.", 0)
    labels.define(flags, "A label file, whose segments are the clips.")


def run(flags: options.Flags, paths: list[str]) -> int:
    arguments = labels.job_arguments(flags)
    from dtpn_tf import train_classifier

    train_classifier(**arguments)
    print(f"The classifier is in {flags.model}")
    return 0
