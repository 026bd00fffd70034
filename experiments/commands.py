"""Running dtpn as a user does, and measuring the run."""

import contextlib
import functools
import io
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from dtpn_tf.annotations.labels import Annotations
from dtpn_tf.cli.main import main


class Cost(NamedTuple):
    seconds: float
    peak_gigabytes: float

    @classmethod
    def since(cls, start: float, usage: resource.struct_rusage) -> "Cost":
        return cls(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9)


def dtpn(command: str, *paths: object, **flags: object) -> Cost:
    """Runs one command in a process of its own."""
    return python("-m", "dtpn_tf", *_arguments(command, paths, flags))


def python(*arguments: str) -> Cost:
    """Needs Linux, for the peak memory."""
    forget_peak_memory()
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: python {' '.join(arguments)}")
    return Cost.since(start, usage)


def forget_peak_memory() -> None:
    """A new process would take over this one's peak as its own."""
    Path("/proc/self/clear_refs").write_text("5")


def dtpn_here(command: str, *paths: object, **flags: object) -> None:
    """Runs one command in this process, which saves loading TensorFlow each time."""
    arguments = _arguments(command, paths, flags)
    with contextlib.redirect_stdout(io.StringIO()):
        if main(arguments):
            sys.exit(f"Failed: dtpn {' '.join(arguments)}")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def seconds_a_video(model: Path, features: Path, labels: Annotations) -> float:
    """Detection by a loaded model, reading and NMS included."""
    from dtpn_tf import Detector

    durations = {name: video.duration for name, video in labels.videos.items()}
    detect = functools.partial(Detector.load(model).detect_stored, features, durations)
    detect()
    return seconds(detect) / len(durations)


def _arguments(command: str, paths: tuple, flags: dict[str, object]) -> list[str]:
    given = [f"--{name}={value}" for name, value in flags.items() if value is not None]
    return [*command.split(), *given, *map(str, paths)]
