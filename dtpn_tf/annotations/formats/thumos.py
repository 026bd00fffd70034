"""THUMOS14's folders: a file a class, named `Class_val.txt` or `Class_test.txt`."""

import re
from pathlib import Path

from dtpn_tf.annotations.labels import VideoLabels, subset_name
from dtpn_tf.annotations.rows import Reading, span_row
from dtpn_tf.storage.text import read_text

CLASS_FILE = re.compile(r"([^.].*)_(val|test)\.txt")


def class_files(folder: Path) -> list[Path]:
    return [file for file in sorted(folder.rglob("*.txt")) if CLASS_FILE.fullmatch(file.name)]


def read_thumos(folder: Path) -> Reading:
    reading, durations, ambiguous = Reading(), _durations(folder), 0
    for file in class_files(folder):
        label, _, subset = file.stem.rpartition("_")
        lines = [line.split() for line in read_text(file).splitlines()]
        for number, (video, *times) in ((n, words) for n, words in enumerate(lines, 1) if words):
            if label == "Ambiguous":
                ambiguous += 1
                continue
            reading.rows.append(span_row(f"{file.name}, row {number}", video, times, label))
            reading.videos[video] = VideoLabels((), subset_name(subset), durations.get(video))
    if ambiguous:
        reading.notes.append(f"Spans marked Ambiguous, which is no class, left out: {ambiguous}.")
    return reading


def _durations(folder: Path) -> dict[str, float]:
    """From `*_durations.txt`, where names and seconds take turns."""
    words = [word for file in folder.glob("*_durations.txt") for word in read_text(file).split()]
    return {
        Path(name).stem: float(time) for name, time in zip(words[::2], words[1::2], strict=True)
    }
