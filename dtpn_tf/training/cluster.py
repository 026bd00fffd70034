"""The devices that train together: all local GPUs, or the machines that TF_CONFIG lists."""

import contextlib
import functools
import os
from collections.abc import Iterator

import tensorflow as tf

from dtpn_tf.errors import InputError


def local_strategy() -> tf.distribute.Strategy:
    several = len(tf.config.list_logical_devices("GPU")) > 1
    return tf.distribute.MirroredStrategy() if several else tf.distribute.get_strategy()


@functools.cache
def cluster_strategy() -> tf.distribute.Strategy | None:
    """It waits for all the workers, and must be made before TensorFlow does anything else."""
    if not os.environ.get("TF_CONFIG"):
        return None
    try:
        resolver = tf.distribute.cluster_resolver.TFConfigClusterResolver()
        if not resolver.cluster_spec().jobs:
            return None
        resolver.cluster_spec().task_address(resolver.task_type, resolver.task_id)
        return tf.distribute.MultiWorkerMirroredStrategy(resolver)
    except (AttributeError, TypeError, ValueError, RuntimeError, tf.errors.OpError) as error:
        raise InputError(f"TF_CONFIG cannot be used: {str(error).splitlines()[0]}") from error


def is_chief(strategy: tf.distribute.Strategy | None) -> bool:
    """Only the chief writes."""
    return not isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy) or (
        strategy.extended.should_checkpoint
    )


def all_agree(strategy: tf.distribute.Strategy, value: int) -> bool:
    own = strategy.experimental_distribute_values_from_function(
        lambda _: tf.constant([value], tf.int64)
    )
    return set(strategy.gather(own, axis=0).numpy().tolist()) == {value}


@contextlib.contextmanager
def losing_workers() -> Iterator[None]:
    try:
        yield
    except (tf.errors.UnavailableError, tf.errors.AbortedError, tf.errors.CancelledError) as error:
        raise InputError(
            "A worker has stopped. Start them all again, and they go on from the last checkpoint."
        ) from error


@losing_workers()
def wait_for_all(strategy: tf.distribute.Strategy | None) -> None:
    """A worker that left while the chief was still saving would be taken for one that crashed."""
    if strategy:
        all_agree(strategy, 0)
