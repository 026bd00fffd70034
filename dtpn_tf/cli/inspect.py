"""Show what is understood of a label file and of videos, and what looks wrong.

example: dtpn inspect --annotations labels.xlsx --videos videos/
"""

import collections
import statistics
from collections.abc import Iterator
from typing import TYPE_CHECKING

from dtpn_tf.cli import labels as label_flags
from dtpn_tf.cli import options
from dtpn_tf.cli.text import printable, table

if TYPE_CHECKING:
    from dtpn_tf.annotations.labels import Annotations

REQUIRED = ()


def define(flags: options.Flags) -> None:
    options.text(flags, "videos", "A folder of videos, to measure and to match with the labels.")
    options.text(flags, "output", "A file to write the labels to, as ActivityNet JSON.")
    label_flags.define(flags)


def run(flags: options.Flags, paths: list[str]) -> int:
    from dtpn_tf.annotations.formats.activitynet import write_annotations
    from dtpn_tf.jobs.inspection import inspect

    label_flags.check_output(flags)
    found = inspect(label_flags.read(flags), flags.videos)
    if flags.annotations:
        print(*_summary(found.labels), sep="\n")
    else:
        rows = [
            (
                name,
                f"{video.duration:.3f}",
                f"{video.width}x{video.height}",
                f"{video.frame_rate:.2f}",
            )
            for name, video in found.videos.items()
        ]
        print(*table([("video", "seconds", "size", "frames a second"), *rows]), sep="\n")
    problems = [*found.labels.notes, *found.failures.values()]
    print("", *(f"- {printable(line)}" for line in problems or ["No problems found."]), sep="\n")
    if flags.output:
        write_annotations(flags.output, found.labels)
    return 1 if found.failures else 0


def _summary(labels: "Annotations") -> Iterator[str]:
    videos = labels.videos.values()
    lengths = collections.defaultdict(list)
    for segment in (segment for video in videos for segment in video.segments):
        lengths[segment.label].append(segment.end - segment.start)
    background = sum(not video.segments for video in videos)
    yield (
        f"{len(videos)} videos ({background} of them background), {len(lengths)} classes, "
        f"{sum(map(len, lengths.values()))} segments"
    )
    if durations := [video.duration for video in videos if video.duration]:
        yield (
            f"{sum(durations) / 60:.1f} minutes in the {len(durations)} videos of known length, "
            f"from {min(durations):.1f} to {max(durations):.1f} s each"
        )
    subsets = collections.Counter(video.subset for video in videos if video.subset)
    yield from (f"{printable(name)}: {count} videos" for name, count in sorted(subsets.items()))
    yield ""
    measures = min, statistics.median, max, sum
    rows = [
        (label, str(len(each)), *(f"{measure(each):.2f}" for measure in measures))
        for label, each in sorted(lengths.items())
    ]
    yield from table([("class", "segments", "shortest", "median", "longest", "total s"), *rows])
