"""Find events in videos, and print the confident ones.

examples:
  dtpn detect --model model/ --output found.json video.mp4 more_videos/
  dtpn detect --model model/ --output found.json --videos videos/ \\
      --annotations labels.json --subset validation
"""

from collections.abc import Sequence

from dtpn_tf.cli import labels, options
from dtpn_tf.cli.text import printable
from dtpn_tf.errors import InputError
from dtpn_tf.segments.events import Detection

REQUIRED = ("model", "output")
TAKES_PATHS = True


def define(flags: options.Flags) -> None:
    options.text(flags, "model", "The model folder.")
    options.text(flags, "output", "The file to write: .json, .csv, .vtt or .eaf.")
    options.switch(flags, "label_studio", "Write the .json as Label Studio pre-annotations.")
    options.text(flags, "videos", "A folder of videos.")
    options.text(flags, "features", "A folder of features, in place of videos.")
    options.define_feature_timing(flags)
    options.number(flags, "threshold", "The score from which detections are confident.")
    options.text(flags, "classifier", "A classifier's folder, to rename each detection with.")
    options.define_boxes(flags)
    options.text(flags, "subset", "Take only this subset of --annotations.")
    labels.define(flags, "Take only this file's videos. Its labels are not used.")


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.annotations.results import check_results_path
    from dtpn_tf.jobs.labels import told

    videos = [*paths, flags.videos] if flags.videos else paths
    if bool(videos) == bool(flags.features):
        raise InputError("Give either videos or --features.")
    if flags.subset and not flags.annotations:
        raise InputError("--subset needs --annotations.")
    if flags.label_studio and not (videos and flags.output.lower().endswith(".json")):
        raise InputError("--label_studio needs videos, and an --output that ends in .json.")
    if (flags.classifier and not videos) or (flags.boxes and not flags.classifier):
        raise InputError("--classifier needs videos, and --boxes needs --classifier.")
    labels.check_output(flags)
    check_results_path(flags.output)
    durations = None
    if listed := labels.read(flags):
        listed = told(listed) if flags.skip_missing else listed
        listed = listed.subset(flags.subset) if flags.subset else listed
        durations = {video_id: video.duration for video_id, video in listed.videos.items()}

    from dtpn_tf.features.rows import Timing
    from dtpn_tf.jobs.detection import Detector

    timing = Timing.of_stride(flags.feature_stride, flags.feature_window, flags.feature_fps)
    detector = Detector.load(flags.model, flags.threshold)
    if flags.classifier:
        from dtpn_tf.jobs.classification import Classifier

        classifier = Classifier.load(flags.classifier)
        results = classifier.rename(detector.detect_videos(videos, durations), flags.boxes)
    elif videos:
        results = detector.detect_videos(videos, durations)
    else:
        results = detector.detect_stored(
            flags.features, durations, timing if flags.feature_stride else None
        )
    written = results.write(flags.output, flags.label_studio)
    for video_id, detections in results.detections.items():
        print(event_list(video_id, detections))
    print(f"The results are in {written}")
    return 1 if results.failures else 0


def event_list(video_id: str, detections: Sequence[Detection]) -> str:
    events = sorted(row for row in detections if row.confident)
    lines = [
        f"  {_clock(row.start)} to {_clock(row.end)}  {row.score:.2f}  {printable(row.label)}"
        for row in events
    ]
    return "\n".join(
        [f"{printable(video_id)}: {len(events)} event{'' if len(events) == 1 else 's'}", *lines]
    )


def _clock(seconds: float) -> str:
    minutes, hundredths = divmod(round(100 * seconds), 6000)
    return f"{minutes // 60}:{minutes % 60:02d}:{hundredths / 100:05.2f}"
