"""Writing a SavedModel that needs nothing but TensorFlow."""

import dataclasses
import logging
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import keras
import tensorflow as tf

from dtpn_tf.features.writing import tensorflow_writing
from dtpn_tf.storage.files import PathLike, upload_folder
from dtpn_tf.storage.names import partial_path
from dtpn_tf.storage.remote import listed

log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Signature:
    function: Callable[..., dict[str, tf.Tensor]]
    inputs: Sequence[tf.TensorSpec]


def write_saved_model(
    folder: PathLike, networks: Iterable[keras.Model], signatures: Mapping[str, Signature]
) -> Path:
    """Adds the next numbered version to `folder`, as TensorFlow Serving expects, and returns it.

    The first signature is also `serving_default`.
    """
    log.info("Writing the SavedModel.")
    # Keras's ExportArchive would trace each function twice, and store every layer as well.
    holder = tf.Module()
    holder.weights = [variable.value for network in networks for variable in network.variables]
    graphs = {
        name: tf.function(own.function, own.inputs, autograph=False).get_concrete_function()
        for name, own in signatures.items()
    }
    graphs["serving_default"] = next(iter(graphs.values()))
    root = listed(folder)
    numbers = [int(path.name) for path in root.glob("*") if path.name.isdecimal()]
    version = root / str(max(numbers, default=0) + 1)
    scratch = partial_path(version)
    # A server loads a version as soon as it sees its folder.
    with tensorflow_writing(version):
        try:
            tf.saved_model.save(holder, str(scratch), graphs)
            scratch.rename(version)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
    upload_folder(version, last="saved_model.pb")
    return version
