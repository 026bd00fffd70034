"""Find events in videos, and print the confident ones.

examples:
  dtpn detect --model model/ --output found.json video.mp4 more_videos/
  dtpn detect --model model/ --output found.json --videos videos/ \\
      --annotations labels.json --subset validation
"""

from collections.abc import Sequence

from dtpn_tf.cli import options
from dtpn_tf.errors import InputError
from dtpn_tf.segments.events import Detection

REQUIRED = ("model", "output")
TAKES_PATHS = True


def define(flags: options.Flags) -> None:
    options.text(flags, "model", "The model folder.")
    options.text(flags, "output", "The JSON file to write.")
    options.text(flags, "videos", "A folder of videos.")
    options.text(flags, "features", "A folder of features, in place of videos.")
    options.define_feature_timing(flags)
    options.number(flags, "threshold", "The score from which detections are confident.")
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
    durations = None
    if flags.annotations:
        labels = read_annotations(flags.annotations)
        labels = labels.subset(flags.subset) if flags.subset else labels
        durations = {video_id: video.duration for video_id, video in labels.videos.items()}
    check_writable(flags.output)

    from dtpn_tf.features.rows import Timing
    from dtpn_tf.jobs.detection import Detector

    timing = Timing.of_stride(flags.feature_stride, flags.feature_window, flags.feature_fps)
    detector = Detector.load(flags.model, flags.threshold)
    if videos:
        results = detector.detect_videos(videos, durations)
    else:
        results = detector.detect_stored(flags.features, durations, timing if timing.step else None)
    write_detections(flags.output, results.detections)
    for video_id, detections in results.detections.items():
        print(event_list(video_id, detections))
    print(f"These events, and the less confident ones, are in {flags.output}")
    return 1 if results.failures else 0


def event_list(video_id: str, detections: Sequence[Detection]) -> str:
    events = sorted(row for row in detections if row.confident)
    lines = [
        f"  {_clock(row.start):>10} to {_clock(row.end):>10}  {row.score:.2f}  {row.label}"
        for row in events
    ]
    return "\n".join([f"{video_id}: {len(events)} event{'' if len(events) == 1 else 's'}", *lines])


def _clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(100 * seconds), 6000)
    return f"{minutes // 60}:{minutes % 60:02d}:{hundredths / 100:05.2f}"
