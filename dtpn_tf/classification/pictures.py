"""What the networks see of a video's windows, decoded once and kept on disk."""

import contextlib
import dataclasses
from collections.abc import Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from dtpn_tf.classification.tracks import Track
from dtpn_tf.storage.arrays import read_arrays, write_arrays
from dtpn_tf.storage.files import replacing
from dtpn_tf.video.decoding import Video
from dtpn_tf.video.flow import flow_picture, optical_flow
from dtpn_tf.video.resizing import Crop, prepare_frame


@dataclasses.dataclass(frozen=True)
class View:
    """A window as the frames at `offsets` seconds from its middle, or as the flow between two."""

    size: int
    offsets: tuple[float, ...]
    flow: bool = False


class Window(NamedTuple):
    time: float
    track: Track


class Pictures:
    """One view of one video's windows.

    Attributes:
        index: (windows, pictures a window) numbers. Windows share the frames that they can.
    """

    def __init__(self, path: Path, view: View) -> None:
        self.path, self.view = path, view
        self.index = read_arrays(index_path(path))["index"]

    def __len__(self) -> int:
        return int(self.index.max()) + 1

    def read(self, number: int, subtract_mean_flow: bool) -> np.ndarray:
        """Returns (size, size, 3) uint8."""
        kind, channels = (np.dtype("float16"), 2) if self.view.flow else (np.dtype("uint8"), 3)
        count = self.view.size**2 * channels
        values = np.fromfile(self.path, kind, count, offset=int(number) * count * kind.itemsize)
        picture = values.reshape(self.view.size, self.view.size, channels)
        return flow_picture(picture, subtract_mean_flow) if self.view.flow else picture


def index_path(path: Path) -> Path:
    """The index is written last, and marks the pictures as whole."""
    return path.with_suffix(".safetensors")


def write_pictures(video: Video, windows: Sequence[Window], targets: dict[View, Path]) -> None:
    """Makes all views in one pass over the video."""
    middles = np.array([window.time for window in windows])
    slots = [(view, slot) for view in targets for slot in range(len(view.offsets))]
    times = middles[:, None] + [view.offsets[slot] for view, slot in slots]
    order = np.argsort(times, axis=None, kind="stable")
    with contextlib.ExitStack() as stack:
        writers = {}
        for view, path in targets.items():
            file = stack.enter_context(stack.enter_context(replacing(path)).open("wb"))
            writers[view] = _Writer(view, file, len(windows))
        for frame, served in video.frames_at(times.flat[order], to_the_end=False):
            for writer in writers.values():
                writer.shown.clear()
            for position in order[served].tolist():
                number, column = divmod(position, len(slots))
                view, slot = slots[column]
                # One box for a whole window, or its moving would pass for the object's.
                crop = windows[number].track.crop_at(windows[number].time, *video.size)
                writers[view].take(frame, crop, number, slot)
    for view, path in targets.items():
        write_arrays(index_path(path), {"index": writers[view].index})


class _Writer:
    def __init__(self, view: View, file: BinaryIO, windows: int) -> None:
        self.view, self.file, self.count = view, file, 0
        self.index = np.zeros((windows, 1 if view.flow else len(view.offsets)), np.int32)
        self.shown: dict[Crop, int] = {}
        self._flow_starts: dict[int, np.ndarray] = {}

    def take(self, frame: np.ndarray, crop: Crop, window: int, slot: int) -> None:
        if not self.view.flow:
            if crop not in self.shown:
                self.shown[crop] = self._write(prepare_frame(crop.cut(frame), self.view.size))
            self.index[window, slot] = self.shown[crop]
        elif slot == 0:
            self._flow_starts[window] = prepare_frame(crop.cut(frame), self.view.size)
        else:
            after = prepare_frame(crop.cut(frame), self.view.size)
            self.index[window] = self._write(optical_flow(self._flow_starts.pop(window), after))

    def _write(self, picture: np.ndarray) -> int:
        self.file.write(picture.tobytes())
        self.count += 1
        return self.count - 1
