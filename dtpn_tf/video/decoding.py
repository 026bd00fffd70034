"""Decoding a video in order. Times come from the frames, since headers and seeks are inexact."""

import contextlib
import os
import statistics
from collections.abc import Iterable, Iterator
from typing import Any

import cv2
import numpy as np

from dtpn_tf.errors import InputError
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.remote import readable
from dtpn_tf.video.resizing import Crop

# Failures are reported as errors here, so the libraries' own messages would only repeat them.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
# Level 2 is errors. OpenCV 4.11, which the extra `io` brings, has the function at the top.
_logging: Any = getattr(cv2.utils, "logging", cv2)
_logging.setLogLevel(2)

# Matroska and WebM round timestamps to milliseconds.
TIME_TOLERANCE = 1e-3
# FFmpeg gives the cover picture of an audio file the rate of the MPEG clock.
COVER_ART_RATE = 90_000
USUAL_FRAME_RATE = 30.0
MOST_PIXELS = 16384 * 8192
MOST_HOURS = 240
# Decoding this much of a video's end is enough to learn where it really ends.
TAIL_SECONDS = 5
VIDEOS_ASKED_FOR_FRAME_RATE = 9


def check_video(path: PathLike, crop: Crop | None = None) -> None:
    """Decodes the first frame, to refuse a bad file at once."""
    check_crop(path, _size(_open_at_first_frame(path)), crop)


def check_crop(path: PathLike, size: tuple[int, int], crop: Crop | None) -> None:
    width, height = size
    if crop and (crop.x + crop.width > width or crop.y + crop.height > height):
        raise InputError(f"{path}: the crop {crop} does not fit its {width}x{height} frames.")


def usual_frame_rate(paths: Iterable[PathLike]) -> float:
    """Bad files have no say here. They are reported where they are needed."""
    rates: list[float] = []
    for path in paths:
        with contextlib.suppress(InputError):
            rates.append(1 / Video(path).frame_interval)
        if len(rates) == VIDEOS_ASKED_FOR_FRAME_RATE:
            break
    return statistics.median_low(rates or [USUAL_FRAME_RATE])


class Video:
    """A video file. Opening it reads the packets' timestamps, which needs no decoding.

    Attributes:
        size: the upright frames' width and height.
        frame_interval: the usual time between frames.
        duration: seconds from the first frame to the end of the last. It is the packets' promise
            until `frames_at` has run to its end, and what was really decoded from then on.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = path
        capture = _open_at_first_frame(path)
        self.size = _size(capture)
        rate = capture.get(cv2.CAP_PROP_FPS)
        self._header_duration = capture.get(cv2.CAP_PROP_FRAME_COUNT) / rate if rate > 0 else 0
        self._packet_times = np.unique(np.fromiter(_packet_times(path, capture), float))
        if len(self._packet_times) > 1:
            gaps = np.diff(self._packet_times)
            # The mean of the usual gaps: it leaves out pauses, and evens out rounded timestamps.
            self.frame_interval = float(gaps[gaps < 1.5 * np.median(gaps)].mean())
        else:
            self.frame_interval = 1 / (rate if 0 < rate < 1000 else USUAL_FRAME_RATE)
        self.duration = self._end_of(self._packet_times.max(initial=0))
        if self.duration > 3600 * MOST_HOURS:
            raise InputError(f"{path}: is longer than the limit of {MOST_HOURS} hours.")

    @property
    def shortfall(self) -> str | None:
        """A message if the file seems cut off. Sound headers too are often a little out."""
        missing = self._header_duration - self.duration
        if missing > 2 or missing > max(0.25, 0.2 * self._header_duration):
            return (
                f"{self.path}: only {self.duration:.1f} s can be decoded, of the "
                f"{self._header_duration:.1f} s that its header gives."
            )
        return None

    def measure(self) -> float:
        """Settles `duration`, by decoding as little as it can."""
        if self.duration > 2 * TAIL_SECONDS:
            capture = _open_at_first_frame(self.path)
            origin = _seconds(capture)
            capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * (self.duration - TAIL_SECONDS))
            last = -np.inf
            while capture.grab():
                last = _seconds(capture) - origin
            if abs(self._end_of(last) - self.duration) < self.frame_interval / 2:
                self.duration = self._end_of(last)
                return self.duration
        for _ in self.frames_at(np.empty(0)):
            pass
        return self.duration

    def frames_at(
        self, times: np.ndarray, to_the_end: bool = True
    ) -> Iterator[tuple[np.ndarray, slice]]:
        """Yields each upright BGR frame that is on screen at some of the sorted `times`.

        With it comes its slice of `times`. The last frame serves all times past the end.
        Without `to_the_end`, decoding stops after the last time, and `duration` may stay a promise.
        """
        capture = _open_at_first_frame(self.path)
        frame, is_current, served, shown = capture.retrieve()[1], True, 0, 0.0
        for time in self._grab_each(capture):
            # Only now is it known how long the frame before stayed on screen.
            reached = int(np.searchsorted(times, time - TIME_TOLERANCE))
            if reached > served:
                yield frame if is_current else capture.retrieve()[1], slice(served, reached)
                served = reached
                if served == len(times) and not to_the_end:
                    return
            # Colour conversion costs as much as decoding, so frames that no time needs skip it.
            is_current = served < len(times) and times[served] < self._replaced_at(time)
            if is_current:
                frame = capture.retrieve()[1]
            shown = time
        self.duration = self._end_of(shown)
        if served < len(times):
            yield frame, slice(served, len(times))

    def _grab_each(self, capture: cv2.VideoCapture) -> Iterator[float]:
        """Decodes the frames after the first, and yields their times."""
        origin, previous = _seconds(capture), 0.0
        while capture.grab():
            stamp = _seconds(capture)
            if stamp == 0 or stamp - origin < previous:
                # The frame has no timestamp, or the clock restarts, as in joined recordings.
                origin = stamp - previous - self.frame_interval
            previous = stamp - origin
            yield previous

    def _replaced_at(self, time: float) -> float:
        """When the frame shown at `time` is expected to give way to the next."""
        following = np.searchsorted(self._packet_times, time + TIME_TOLERANCE)
        if following == len(self._packet_times):
            return np.inf
        return max(self._packet_times[following], time + self.frame_interval)

    def _end_of(self, last_frame_time: float) -> float:
        return round(float(last_frame_time) + self.frame_interval, 6)


def _open(path: PathLike, *options: int) -> cv2.VideoCapture:
    # An absolute path keeps FFmpeg from reading a name such as "http:x.mp4" as a protocol.
    return cv2.VideoCapture(str(readable(path).absolute()), cv2.CAP_FFMPEG, options)


def _open_at_first_frame(path: PathLike) -> cv2.VideoCapture:
    if not readable(path).is_file():
        raise InputError(f"{path}: no such file.")
    capture = _open(path)
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)
    if capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT) > MOST_PIXELS:
        raise InputError(f"{path}: has frames above the limit of {MOST_PIXELS:,} pixels.")
    if capture.get(cv2.CAP_PROP_FPS) == COVER_ART_RATE or not capture.grab():
        raise InputError(f"{path}: has no video that can be decoded.")
    return capture


def _size(capture: cv2.VideoCapture) -> tuple[int, int]:
    height, width = capture.retrieve()[1].shape[:2]
    return width, height


def _packet_times(path: PathLike, decoder: cv2.VideoCapture) -> Iterator[float]:
    packets = _open(path, cv2.CAP_PROP_FORMAT, -1)
    rate, count = decoder.get(cv2.CAP_PROP_FPS), decoder.get(cv2.CAP_PROP_FRAME_COUNT)
    if packets.get(cv2.CAP_PROP_FPS) != rate > 0:
        # Of several video streams, OpenCV may list one and decode another.
        yield from np.arange(min(count, 1e7)) / rate
        return
    while packets.grab():
        yield _seconds(packets)


def _seconds(capture: cv2.VideoCapture) -> float:
    return capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
