"""Write random .npy features for every video of a label file, to try commands without the videos.

They carry no information, so no score from them means anything.
"""

import numpy as np
from absl import app, flags

from dtpn_tf import read_labels
from dtpn_tf.storage.files import path_under, writing

ANNOTATIONS = flags.DEFINE_string("annotations", None, "With durations.", required=True)
FEATURES = flags.DEFINE_string("features", None, "The folder to write.", required=True)
RATE = flags.DEFINE_float("rate", 1, "Rows a second.")
CHANNELS = flags.DEFINE_integer("channels", 16, "Values in a row.")


def main(_: list[str]) -> None:
    random = np.random.default_rng(0)
    for name, video in read_labels(ANNOTATIONS.value).videos.items():
        shape = max(round(video.duration * RATE.value), 1), CHANNELS.value
        path = path_under(FEATURES.value, f"{name}.npy")
        with writing(path):
            np.save(path, random.standard_normal(shape, np.float32))


if __name__ == "__main__":
    app.run(main)
