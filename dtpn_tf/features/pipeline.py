"""The tf.data pipeline that feeds training."""

from collections.abc import Callable

import numpy as np
import tensorflow as tf

Batch = dict[str, np.ndarray]


def batch_dataset(batch_at: Callable[[int], Batch], first: int, stop: int) -> tf.data.Dataset:
    """Reads the batches of steps `first` to `stop` ahead of the training step.

    A batch depends on its step number alone. So only a few are ever in memory, and a resumed run
    sees exactly the batches that an unbroken one would.
    """
    sample = batch_at(first)
    types = [tf.as_dtype(array.dtype) for array in sample.values()]

    def read(step: tf.Tensor) -> dict[str, tf.Tensor]:
        tensors = tf.numpy_function(lambda at: list(batch_at(int(at)).values()), [step], types)
        return {
            name: tf.ensure_shape(tensor, array.shape)
            for (name, array), tensor in zip(sample.items(), tensors, strict=True)
        }

    options = tf.data.Options()
    # Each worker makes the whole batch and keeps its part, so together they see it exactly once.
    options.experimental_distribute.auto_shard_policy = tf.data.experimental.AutoShardPolicy.DATA
    batches = tf.data.Dataset.range(first, stop).map(read, num_parallel_calls=2)
    return batches.prefetch(2).with_options(options)
