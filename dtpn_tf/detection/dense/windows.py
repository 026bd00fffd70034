"""Going through a video of any length in windows. Positions are in finest cells.

Each cell belongs to one window, which sees a margin of its neighbours. So a candidate event is
made once and judged once, whichever windows it reaches into.
"""

from collections.abc import Callable

import keras
import tensorflow as tf

from dtpn_tf.detection.dense.decoding import candidates, finalise
from dtpn_tf.detection.dense.settings import Layout
from dtpn_tf.detection.suppression import Events

# Empty cells before and after a video, as between the videos of a training crop.
PADDING = 12
SHORTEST_WINDOW, SHORTEST_MARGIN = 1024, 64

ReadRows = Callable[[tf.Tensor, tf.Tensor], tf.Tensor]


def events_by_windows(
    network: keras.Model, layout: Layout, read: ReadRows, rows: tf.Tensor, limits: tf.Tensor
) -> Events:
    """Returns a video's final events, best first, clipped to `limits` (start, end).

    `read(start, stop)` gives those of the video's `rows` as float32 (stop - start, channels).
    """
    per_cell, top = layout.rows_per_cell, layout.top_cell
    core, margin = max(8 * top, SHORTEST_WINDOW), max(4 * top, SHORTEST_MARGIN)
    cells = _divide_up(_divide_up(rows, per_cell) + 2 * PADDING, top) * top
    count = _divide_up(cells, core)

    def look(window: tf.Tensor) -> Events:
        first = tf.maximum(window * core - margin, 0)
        stop = tf.minimum((window + 1) * core + margin, cells)
        wanted = tf.range((first - PADDING) * per_cell, (stop - PADDING) * per_cell)
        # A last window may hold nothing but padding; it still reads a row, and masks it.
        nearest = tf.clip_by_value(wanted, 0, rows - 1)
        features = tf.gather(read(nearest[0], nearest[-1] + 1), nearest - nearest[0])
        inside = tf.cast(tf.equal(wanted, nearest), tf.float32)
        outputs = network({"features": features[None], "inside": inside[None]})

        origin = tf.cast(first - PADDING, tf.float32)
        own = tf.cast(tf.stack([window, window + 1]) * core - first, tf.float32)
        outputs = {name: batch[0] for name, batch in outputs.items()}
        found = candidates(outputs, layout.levels, own, limits - origin)
        return found._replace(spans=found.spans + origin)

    found = _for_each_window(look, count)

    def judge(window: tf.Tensor) -> Events:
        first, stop = tf.maximum(window - 1, 0), tf.minimum(window + 2, count)
        near = Events(*(column[first:stop].flat_values for column in found))
        owners = found.scores[first:stop].value_rowids()
        return finalise(near, tf.equal(tf.cast(owners, tf.int32), window - first))

    events = Events(*(column.flat_values for column in _for_each_window(judge, count)))
    return events.take(tf.argsort(events.scores, direction="DESCENDING", stable=True))


def _for_each_window(function: Callable[[tf.Tensor], Events], count: tf.Tensor) -> Events:
    """Returns ragged columns, a row a window. Windows run one at a time, to keep memory flat."""
    columns = Events(
        tf.RaggedTensorSpec([None, 2], tf.float32, ragged_rank=0),
        tf.RaggedTensorSpec([None], tf.int32, ragged_rank=0),
        tf.RaggedTensorSpec([None], tf.float32, ragged_rank=0),
    )
    return tf.map_fn(function, tf.range(count), fn_output_signature=columns, parallel_iterations=1)


def _divide_up(number: tf.Tensor, divisor: int) -> tf.Tensor:
    return (number + divisor - 1) // divisor
