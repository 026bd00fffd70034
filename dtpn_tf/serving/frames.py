"""A backbone inside a graph: from sampled frames to the rows that a record would hold."""

import tensorflow as tf

from dtpn_tf.backbones.networks import Networks

SNIPPETS_AT_ONCE = 4


def features_of_frames(networks: Networks, frames: tf.Tensor, snippets: tf.Tensor) -> tf.Tensor:
    """Maps uint8 (frames, size, size, 3), and (snippets, length) indices, to (rows, channels).

    Snippets go through a few at a time, so the networks' memory does not grow with the video.
    """
    frame_network, snippet_network = networks
    # Snippets that start together share frames.
    order = tf.argsort(snippets[:, 0], stable=True)

    def run(first: tf.Tensor) -> tf.Tensor:
        indices = tf.gather(snippets, order[first : first + SNIPPETS_AT_ONCE])
        distinct, positions = tf.unique(tf.reshape(indices, [-1]))
        codes = tf.gather(frames, distinct)
        if frame_network:
            codes = frame_network(codes)
        return snippet_network(tf.gather(codes, tf.reshape(positions, [-1, snippets.shape[1]])))

    chunks = tf.map_fn(
        run,
        tf.range(0, tf.size(order), SNIPPETS_AT_ONCE),
        fn_output_signature=tf.RaggedTensorSpec(
            [None, *snippet_network.output.shape[1:]], ragged_rank=0
        ),
        parallel_iterations=1,
    )
    rows = tf.gather(chunks.flat_values, tf.math.invert_permutation(order))
    rows = tf.reshape(rows, (-1, rows.shape[-1]))
    # Records hold float16, and the detector must see the same values here.
    return tf.cast(tf.cast(rows, tf.float16), tf.float32)
