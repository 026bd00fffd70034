"""One TFRecord file a video: a header, then its rows of features in blocks, as float16."""

import inspect
import itertools
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
import tensorflow as tf
from google.protobuf.message import DecodeError

from dtpn_tf.errors import InputError
from dtpn_tf.features.rows import Timing, checked
from dtpn_tf.features.spec import FeatureSpec
from dtpn_tf.features.writing import tensorflow_writing
from dtpn_tf.storage.files import PathLike, replacing
from dtpn_tf.storage.manifest import Format

RECORD_FORMAT = Format("dtpn-tf feature record", 1)
STORED_TYPE = np.dtype("<f2")
BLOCK_ROWS = 64
# TFRecord puts a length and its checksum before each entry, and a checksum after it.
PREFIX_BYTES, SUFFIX_BYTES = 12, 4
# A TFRecordDataset takes longer to set up than most records to read. This one comes without its
# wrapper, which would tell users to take the dataset.
_checked_entries = inspect.unwrap(tf.compat.v1.io.tf_record_iterator)


def write_record(
    path: PathLike,
    rows: BinaryIO,
    shape: tuple[int, int],
    spec: FeatureSpec,
    duration: float,
    source: str,
) -> None:
    """Stores the first `shape` (steps, channels) values of `rows`, a file of `STORED_TYPE`.

    `source` is a stamp of the video file, which tells later whether it has changed.
    """
    steps, channels = shape
    header = {"steps": steps, "channels": channels, "duration": duration, "source": source}
    header = RECORD_FORMAT.stamp({**header, "features": spec.to_json()})
    rows.seek(0)
    with (
        replacing(path) as scratch,
        tensorflow_writing(path),
        tf.io.TFRecordWriter(str(scratch)) as writer,
    ):
        writer.write(_encode("header", json.dumps(header).encode()))
        for start in range(0, steps, BLOCK_ROWS):
            size = min(BLOCK_ROWS, steps - start) * channels * STORED_TYPE.itemsize
            writer.write(_encode("rows", rows.read(size)))


class FeatureRecord:
    """A video's stored features. Only the header is held in memory."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        try:
            with self.path.open("rb") as file:
                offsets = list(_entry_offsets(file, self.path.stat().st_size))
                header = json.loads(_decode("header", _entry_at(file, 0)))
            header = RECORD_FORMAT.check(header, path)
            self.spec = FeatureSpec.from_json(header["features"])
            self.steps: int = header["steps"]
            self.channels: int = header["channels"]
            self.duration: float = header["duration"]
            self.source: str = header["source"]
        except (OSError, ValueError, LookupError, TypeError, struct.error, DecodeError) as error:
            raise self._damaged() from error
        self._offsets = np.array(offsets[1:])
        if len(self._offsets) != -(-self.steps // BLOCK_ROWS):
            raise self._damaged()

    @property
    def timing(self) -> Timing:
        return Timing.of_sampling(self.spec.sampling)

    def blocks(self) -> Iterator[np.ndarray]:
        """Streams all rows as (rows, channels) arrays, and checks their checksums and values."""
        try:
            for entry in itertools.islice(_checked_entries(str(self.path)), 1, None):
                yield checked(self._rows(entry), self.path)
        except tf.errors.DataLossError as error:
            raise self._damaged() from error

    def read(self, start: int, stop: int) -> np.ndarray:
        """Returns (stop - start, channels), reading only the blocks that hold those rows."""
        first = start // BLOCK_ROWS
        with self.path.open("rb") as file:
            offsets = self._offsets[first : -(-stop // BLOCK_ROWS)]
            rows = np.concatenate([self._rows(_entry_at(file, offset)) for offset in offsets])
        return rows[start - first * BLOCK_ROWS : stop - first * BLOCK_ROWS]

    def _rows(self, entry: bytes) -> np.ndarray:
        return np.frombuffer(_decode("rows", entry), STORED_TYPE).reshape(-1, self.channels)

    def _damaged(self) -> InputError:
        return InputError(
            f"{self.path}: is damaged or is not a feature record. Delete it and extract again."
        )


def _encode(key: str, content: bytes) -> bytes:
    example = tf.train.Example()
    example.features.feature[key].bytes_list.value.append(content)
    return example.SerializeToString()


def _decode(key: str, entry: bytes) -> bytes:
    return tf.train.Example.FromString(entry).features.feature[key].bytes_list.value[0]


def _length_at(file: BinaryIO, offset: int) -> int:
    file.seek(offset)
    return struct.unpack("<QI", file.read(PREFIX_BYTES))[0]


def _entry_at(file: BinaryIO, offset: int) -> bytes:
    return file.read(_length_at(file, offset))


def _entry_offsets(file: BinaryIO, size: int) -> Iterator[int]:
    """TensorFlow reads a file only from its start; training needs rows from anywhere."""
    offset = 0
    while offset < size:
        yield offset
        offset += PREFIX_BYTES + _length_at(file, offset) + SUFFIX_BYTES
    if offset != size:
        raise ValueError("the last entry is cut short")
