"""The benchmark's inputs, each small and ten times larger. They are made once, and kept."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from dtpn_tf.annotations.formats.activitynet import write_annotations
from dtpn_tf.annotations.labels import Annotations, VideoLabels
from dtpn_tf.jobs.demo_videos import Scene, draw_videos
from dtpn_tf.segments.events import Segment
from experiments.commands import dtpn

STEPS_A_SECOND = 5
FACTORS = (1, 10)


class Kind(NamedTuple):
    size: str
    seconds: int
    encoding: str


# Grain and a camera's bit rates make enlarged footage as hard to decode as a camera's own.
KINDS = {
    "320x240 MPEG-4": Kind("320x240", 10, "mpeg4 -b:v 600k"),
    "720p VP9": Kind("1280x720", 10, "libvpx-vp9 -b:v 3M -deadline realtime -cpu-used 8"),
    "1080p H.264": Kind("1920x1080", 10, "libx264 -b:v 8M -preset veryfast"),
    "4K HEVC": Kind("3840x2160", 3, "libx265 -b:v 25M -preset ultrafast -x265-params log-level=0"),
}


class Shape(NamedTuple):
    """Of generated features."""

    channels: int
    classes: int

    def __str__(self) -> str:
        return f"{self.channels} channels, {self.classes} classes"


class Inputs:
    def __init__(self, footage: Path, folder: Path) -> None:
        self.footage, self.folder, self.cache = footage, folder, folder / "cache"

    def videos(self, name: str) -> list[Path]:
        """Real footage at 30 frames a second. The longer video is the shorter, ten times."""
        kind = KINDS[name]

        def encode(folder: Path) -> None:
            look = f"scale={kind.size},fps=30,noise=alls=4:allf=t"
            options = f"-t {kind.seconds} -vf {look} -an -c:v {kind.encoding}"
            self._from_footage(options, folder / "1.mp4")
            _ffmpeg("-stream_loop", 9, "-i", folder / "1.mp4", "-c", "copy", folder / "10.mp4")

        return [self._kept(kind.size, encode) / f"{factor}.mp4" for factor in FACTORS]

    def clips(self) -> list[Path]:
        """Folders of 4 and 40 clips of two seconds, in two classes that mean nothing."""

        def cut(folder: Path) -> None:
            options = "-t 80 -vf scale=640x360,fps=30 -an -g 60 -sc_threshold 0 -f segment"
            self._from_footage(f"{options} -reset_timestamps 1", folder / "%02d.mp4")
            for number, clip in enumerate(sorted(folder.glob("*.mp4"))):
                for factor in (factor for factor in FACTORS if number < 4 * factor):
                    own = folder / str(factor) / "ab"[number % 2]
                    own.mkdir(parents=True, exist_ok=True)
                    shutil.copy(clip, own)

        return [self._kept("clips", cut) / str(factor) for factor in FACTORS]

    def table(self, rows: int) -> Path:
        def write(folder: Path) -> None:
            starts = np.random.default_rng(0).uniform(0, 3000, rows)
            lines = (
                f"clip {i // 100}.mp4,{t:.2f},{t + 2:.2f},class {i % 50}\n"
                for i, t in enumerate(starts)
            )
            (folder / "labels.csv").write_text("video,start,end,label\n" + "".join(lines))

        return self._kept(f"table of {rows}", write) / "labels.csv"

    def results(self, videos: int) -> Path:
        """A folder with `labels.json`, of 10 segments a video, and `found.json`, of 100."""

        def write(folder: Path) -> None:
            random = np.random.default_rng(0)
            labels = _labels(random, videos, 120, classes=35)
            write_annotations(folder / "labels.json", labels)
            found = {
                name: [
                    {
                        "segment": sorted(np.abs(random.normal(row[:2], 1)).tolist()),
                        "label": row.label,
                        "score": random.random() ** 4,
                    }
                    for row in 10 * video.segments
                ]
                for name, video in labels.videos.items()
            }
            (folder / "found.json").write_text(json.dumps({"results": found}))

        return self._kept(f"results of {videos}", write)

    def features(self, shape: Shape, videos: int, seconds: int) -> Path:
        """A folder of `.npy` files and their `labels.json`. Each class adds a pattern to noise."""

        def write(folder: Path) -> None:
            random = np.random.default_rng(0)
            patterns = random.normal(0, 0.3, (shape.classes, shape.channels))
            labels = _labels(random, videos, seconds, shape.classes)
            write_annotations(folder / "labels.json", labels)
            for name, video in labels.videos.items():
                size = seconds * STEPS_A_SECOND, shape.channels
                rows = np.lib.format.open_memmap(folder / f"{name}.npy", "w+", np.float32, size)
                random.standard_normal(dtype=np.float32, out=rows)
                for start, end, label in video.segments:
                    during = slice(round(start * STEPS_A_SECOND), round(end * STEPS_A_SECOND))
                    rows[during] += patterns[int(label)]

        return self._kept(f"{videos} of {seconds} s, {shape}", write)

    def feature_model(self, shape: Shape) -> Path:
        given = self.features(shape, 5 * shape.classes // 4, 120)
        return self._trained(str(shape), "train", annotations=given / "labels.json", features=given)

    def video_model(self) -> Path:
        def draw(folder: Path) -> None:
            labels = draw_videos(folder, {"training": 10}, Scene())
            write_annotations(folder / "labels.json", labels)

        drawn = self._kept("drawn", draw)
        given = {"annotations": drawn / "labels.json", "videos": drawn, "rate": STEPS_A_SECOND}
        return self._trained("videos", "train", **given)

    def classifier(self) -> Path:
        return self._trained("clips", "classify train", clips=self.clips()[0])

    def exported(self, model: Path) -> Path:
        def export(folder: Path) -> None:
            dtpn("export", model=model, output=folder)

        return self._kept(f"export of {model.name}", export) / "1"

    def _trained(self, name: str, command: str, **flags: object) -> Path:
        return self._kept(f"model for {name}", lambda folder: dtpn(command, model=folder, **flags))

    def _from_footage(self, options: str, target: Path) -> None:
        with tempfile.NamedTemporaryFile("w") as listing:
            listing.writelines(f"file '{file}'\n" for file in sorted(self.footage.glob("*.mp4")))
            listing.flush()
            _ffmpeg("-f", "concat", "-safe", 0, "-i", listing.name, *options.split(), target)

    def _kept(self, name: str, fill: Callable[[Path], object]) -> Path:
        folder, unfinished = self.folder / name, self.folder / f"{name} unfinished"
        if not folder.exists():
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir(parents=True)
            fill(unfinished)
            unfinished.rename(folder)
        return folder


def _labels(random: np.random.Generator, videos: int, seconds: int, classes: int) -> Annotations:
    def segments() -> tuple[Segment, ...]:
        starts = (np.arange(0, seconds, 12) + random.uniform(0, 4)).tolist()
        return tuple(
            Segment(t, t + random.uniform(2, 7), str(random.integers(classes))) for t in starts
        )

    return Annotations("", {f"v{n}": VideoLabels(segments(), None, seconds) for n in range(videos)})


def _ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-v", "error", *map(str, arguments)], check=True)
