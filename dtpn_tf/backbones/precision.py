"""Mixed precision where the hardware gains from it."""

import contextlib
from collections.abc import Iterator

import keras
import tensorflow as tf


def has_gpu() -> bool:
    return bool(tf.config.list_logical_devices("GPU"))


def device_policy() -> str:
    return "mixed_float16" if has_gpu() else "float32"


@contextlib.contextmanager
def precision(policy: str) -> Iterator[None]:
    """Layers made in this block follow `policy`. The caller's own Keras setting comes back."""
    before = keras.config.dtype_policy()
    keras.config.set_dtype_policy(policy)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(before)
