"""Letting TensorFlow write files, with failures told as the project's own writes tell them."""

import contextlib
from collections.abc import Iterator

import tensorflow as tf

from dtpn_tf.storage.files import PathLike, writing


@contextlib.contextmanager
def tensorflow_writing(path: PathLike) -> Iterator[None]:
    with writing(path):
        try:
            yield
        except tf.errors.OpError as error:
            # Its message starts with the file's name, and ends with the system's reason.
            raise OSError(error.message.splitlines()[0].rpartition("; ")[2]) from error
