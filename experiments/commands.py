"""Running dtpn as a user does, and measuring the run."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    peak_gigabytes: float


def dtpn(command: str, *paths: object, **flags: object) -> Cost:
    """Runs one command in a process of its own. Needs Linux, for the peak memory."""
    arguments = [f"--{name}={value}" for name, value in flags.items()] + list(map(str, paths))
    start = time.perf_counter()
    line = [sys.executable, "-m", "dtpn_tf", command, *arguments]
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: dtpn {command} {' '.join(arguments)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss * 1024 / 1e9)
