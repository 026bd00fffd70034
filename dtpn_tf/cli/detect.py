"""Find events in videos.

examples:
  dtpn detect --model model/ --output found.json video.mp4 more_videos/
  dtpn detect --model model/ --output found.json --videos videos/ \\
      --annotations labels.json --subset validation
"""

from dtpn_tf.cli import options
from dtpn_tf.errors import InputError

REQUIRED = ("model", "output")
TAKES_PATHS = True


def define(flags: options.Flags) -> None:
    options.text(flags, "model", "The model folder.")
    options.text(flags, "output", "The JSON file to write.")
    options.text(flags, "videos", "A folder of videos.")
    options.text(flags, "features", "A folder of features, in place of videos.")
    options.define_annotations(flags, "Take only this file's videos. Its labels are not used.")
    options.text(flags, "subset", "Take only this subset of --annotations.")


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.annotations.activitynet import read_annotations, write_detections
    from dtpn_tf.storage.files import check_writable

    videos = [*paths, flags.videos] if flags.videos else paths
    if bool(videos) == bool(flags.features):
        raise InputError("Give either videos or --features.")
    if flags.subset and not flags.annotations:
        raise InputError("--subset needs --annotations.")
    ids = None
    if flags.annotations:
        annotations = read_annotations(flags.annotations)
        ids = (annotations.subset(flags.subset) if flags.subset else annotations).videos
    check_writable(flags.output)

    from dtpn_tf.jobs.detection import Detector

    detector = Detector.load(flags.model)
    if videos:
        results = detector.detect_videos(videos, ids)
    else:
        results = detector.detect_stored(flags.features, ids)
    write_detections(flags.output, results.detections)
    print(f"Detections of {len(results.detections)} videos are in {flags.output}")
    return 1 if results.failures else 0
