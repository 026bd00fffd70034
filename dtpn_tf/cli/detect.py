"""Find events in videos, and print the confident ones.

examples:
  dtpn detect --labels "push ups,squats" video.mp4
  dtpn detect --model model/ --output found.json video.mp4 more_videos/
  dtpn detect --model model/ --output found.json --videos videos/ \\
      --annotations labels.json --subset validation
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from dtpn_tf.cli import labels, options
from dtpn_tf.cli.text import printable
from dtpn_tf.errors import InputError
from dtpn_tf.segments.events import Detection
from dtpn_tf.storage.remote import as_urls

if TYPE_CHECKING:
    from dtpn_tf.jobs.results import Results

REQUIRED = ()
TAKES_PATHS = True


def define(flags: options.Flags) -> None:
    options.text(flags, "model", "The folder of a trained model.")
    options.text(flags, "labels", "In place of a model: names to find, or a .txt file of them.")
    options.text(flags, "backbone", "--labels: a folder with X-CLIP's files. (default: download)")
    options.several(
        flags, "crop", "--labels: x,y,width,height of the pixels to look at.", options.whole_number
    )
    options.text(flags, "output", "The file to write: .json, .csv, .vtt or .eaf.")
    options.switch(flags, "label_studio", "Write the .json as Label Studio pre-annotations.")
    options.text(flags, "videos", "A folder of videos.")
    options.text(flags, "features", "A folder of features, in place of videos.")
    options.define_feature_timing(flags)
    options.number(flags, "threshold", "The score from which detections are confident.")
    options.text(flags, "classifier", "A classifier's folder, to rename each detection with.")
    options.define_boxes(flags)
    options.define_spreading(flags)
    options.text(flags, "subset", "Take only this subset of --annotations.")
    labels.define(flags, "Take only this file's videos. Its labels are not used.")


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.jobs.labels import told

    videos = [*paths, flags.videos] if flags.videos else paths
    _check(flags, videos)
    durations = None
    if listed := labels.read(flags):
        listed = told(listed) if flags.skip_missing else listed
        listed = listed.subset(flags.subset) if flags.subset else listed
        durations = {video_id: video.duration for video_id, video in listed.videos.items()}

    if flags.classifier:
        from dtpn_tf import Classifier

        classifier = Classifier.load(flags.classifier)
        results = classifier.rename(_detect(flags, videos, durations), flags.boxes)
    else:
        results = _detect(flags, videos, durations)
    written = flags.output and results.write(flags.output, flags.label_studio)
    for video_id, detections in results.detections.items():
        print(event_list(video_id, detections))
    print(as_urls(f"The results are in {written}") if written else "--output writes a file.")
    return 1 if results.failures else 0


def _check(flags: options.Flags, videos: list[str]) -> None:
    from dtpn_tf.annotations.results import check_results_path

    if bool(flags.model) == bool(flags.labels):
        raise InputError("'detect' needs either --model or --labels. See dtpn detect --help.")
    if bool(videos) == bool(flags.features):
        raise InputError("Give either videos or --features.")
    needs = {
        "subset": "annotations",
        "boxes": "classifier",
        "backbone": "labels",
        "crop": "labels",
        "features": "model",
    }
    for name, needed in needs.items():
        if flags[name].value and not flags[needed].value:
            raise InputError(f"--{name} needs --{needed}.")
    if flags.label_studio and not (videos and str(flags.output).lower().endswith(".json")):
        raise InputError("--label_studio needs videos, and an --output that ends in .json.")
    if (flags.classifier or flags.shard or flags.runner) and not videos:
        raise InputError("--classifier, --shard and --runner need videos.")
    if flags.output:
        labels.check_output(flags)
        check_results_path(flags.output)


def _detect(
    flags: options.Flags, videos: list[str], durations: dict[str, float | None] | None
) -> "Results":
    spread: dict[str, Any] = {name: flags[name].value for name in ("shard", "runner", "output")}
    spread["beam_options"] = flags.beam_options or ()
    if flags.labels:
        from dtpn_tf.jobs.inputs import find_videos

        # A mistyped path should not wait for a download.
        find_videos(videos, durations)
        from dtpn_tf import NameDetector

        chosen = {name: flags[name].value for name in ("threshold", "backbone", "crop")}
        return NameDetector(flags.labels, **chosen).detect_videos(videos, durations, **spread)
    from dtpn_tf import Detector
    from dtpn_tf.features.rows import Timing

    timing = Timing.of_stride(flags.feature_stride, flags.feature_window, flags.feature_fps)
    detector = Detector.load(flags.model, flags.threshold)
    if videos:
        return detector.detect_videos(videos, durations, **spread)
    return detector.detect_stored(
        flags.features, durations, timing if flags.feature_stride else None
    )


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
