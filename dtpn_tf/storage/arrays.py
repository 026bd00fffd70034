"""Named arrays on disk, as safetensors: loading them runs no code."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import safetensors.numpy

from dtpn_tf.errors import InputError
from dtpn_tf.storage.files import PathLike, read_bytes, write_bytes


def write_arrays(path: PathLike, arrays: Mapping[str, np.ndarray]) -> None:
    # safetensors copies an array's memory as it lies, whatever its strides.
    packed = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    write_bytes(path, safetensors.numpy.save(packed))


def read_arrays(path: PathLike) -> dict[str, np.ndarray]:
    try:
        return safetensors.numpy.load(read_bytes(path))
    except safetensors.SafetensorError as error:
        raise InputError(f"{path}: is damaged ({error}).") from error


def open_arrays(path: PathLike) -> Any:
    """A context in which to read single arrays of a large file, by `keys` and `get_tensor`."""
    try:
        return safetensors.safe_open(path, "numpy")
    except (safetensors.SafetensorError, OSError) as error:
        raise InputError(f"{path}: is damaged or cannot be read ({error}).") from error
