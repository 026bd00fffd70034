"""Something that a browser can play, for each video: the file itself, or a small copy."""

import fractions
import math
import os
import urllib.parse
from pathlib import Path

import av
import cv2
import numpy as np

from dtpn_tf.errors import InputError
from dtpn_tf.progress import progress_bar
from dtpn_tf.storage.files import file_stamp, replacing
from dtpn_tf.storage.names import digest_of
from dtpn_tf.storage.remote import url_of
from dtpn_tf.video.decoding import Video

PREVIEW_FOLDER = "previews"
PLAYABLE = {
    **dict.fromkeys((".mp4", ".m4v", ".mov"), frozenset({"h264"})),
    ".webm": frozenset({"vp8", "vp9"}),
}
LONGEST_SIDE, HIGHEST_RATE = 400, 16
# A browser's clock may be this many seconds off ours before a click visibly misses.
LATEST_START = 0.05


def source_for(video: Path, folder: Path) -> tuple[str, float]:
    """Returns the address for a page in `folder`, and the video's duration."""
    opened = Video(video)
    # A page cannot link between a store and a disk.
    if url_of(video) or url_of(folder) or not _plays_as_it_is(video):
        video = folder / PREVIEW_FOLDER / f"{digest_of((video.resolve(), file_stamp(video)))}.webm"
        if not video.exists():
            _write_preview(opened, video)
    target, start = video.resolve(), folder.resolve()
    if target.drive != start.drive:
        return target.as_uri(), opened.duration
    relative = Path(os.path.relpath(target, start)).as_posix()
    return urllib.parse.quote(os.fsencode(relative)), opened.duration


def _plays_as_it_is(video: Path) -> bool:
    codecs = PLAYABLE.get(video.suffix.lower())
    if not codecs:
        return False
    try:
        with av.open(str(video.absolute())) as container:
            stream, *others = container.streams.video
            return (
                not others
                and stream.codec_context.name in codecs
                and stream.codec_context.pix_fmt in ("yuv420p", "yuvj420p")
                and abs((stream.start_time or 0) * float(stream.time_base or 0)) <= LATEST_START
            )
    except av.FFmpegError as error:
        raise InputError(f"{video}: cannot be read ({error.strerror}).") from error


def _write_preview(video: Video, path: Path) -> None:
    """The frames come from the detector's own decoder, so both agree on what is when."""
    step = video.frame_interval * math.ceil(1 / video.frame_interval / HIGHEST_RATE)
    times = np.arange(math.ceil(video.duration / step)) * step
    shrink = min(LONGEST_SIDE / max(video.size), 1)
    width, height = (max(2 * round(side * shrink / 2), 2) for side in video.size)
    # Frequent key frames make seeking quick.
    options = {"deadline": "realtime", "cpu-used": "12", "b": "350k", "g": "30", "threads": "1"}
    with (
        replacing(path) as scratch,
        av.open(str(scratch.absolute()), "w", "webm") as container,
        progress_bar(len(times), "Copying a video") as bar,
    ):
        rate = fractions.Fraction(1 / step).limit_denominator(10_000)
        stream = container.add_stream("libvpx", rate, options, width=width, height=height)
        assert isinstance(stream, av.VideoStream)
        for frame, served in video.frames_at(times):
            small = cv2.cvtColor(cv2.resize(frame, (width, height)), cv2.COLOR_BGR2YUV_I420)
            for number in range(served.start, served.stop):
                picture = av.VideoFrame.from_ndarray(np.asarray(small, np.uint8), "yuv420p")
                picture.pts = number
                container.mux(stream.encode(picture))
                bar.update()
        container.mux(stream.encode())
