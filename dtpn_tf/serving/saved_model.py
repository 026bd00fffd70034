"""Writing a SavedModel that needs nothing but TensorFlow."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import keras
import tensorflow as tf

from dtpn_tf.features.writing import tensorflow_writing
from dtpn_tf.storage.files import PathLike


@dataclasses.dataclass(frozen=True)
class Signature:
    function: Callable[..., dict[str, tf.Tensor]]
    inputs: Sequence[tf.TensorSpec]


def write_saved_model(
    folder: PathLike, networks: Iterable[keras.Model], signatures: Mapping[str, Signature]
) -> None:
    """The first signature is also `serving_default`."""
    archive = keras.export.ExportArchive()
    for network in networks:
        archive.track(network)
    for name, signature in signatures.items():
        archive.add_endpoint(name, signature.function, list(signature.inputs))
    graph = Path(folder, "saved_model.pb")
    with tensorflow_writing(graph):
        # It is written last, and an older one must not be taken with half the new variables.
        graph.unlink(missing_ok=True)
        archive.write_out(str(folder), verbose=False)
