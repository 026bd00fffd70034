"""A network's weights on disk, and the checkpoint from which a run goes on."""

from collections.abc import Mapping
from pathlib import Path

import keras
import numpy as np

from dtpn_tf.errors import InputError
from dtpn_tf.storage.arrays import read_arrays, write_arrays


def save_weights(path: Path, network: keras.Model) -> None:
    _save(path, _weights(network))


def load_weights(path: Path, network: keras.Model) -> None:
    _load(path, _weights(network))


def save_checkpoint(path: Path, network: keras.Model, others: list[keras.Variable]) -> None:
    _save(path, _state(network, others))


def load_checkpoint(path: Path, network: keras.Model, others: list[keras.Variable]) -> None:
    _load(path, _state(network, others))


def _weights(network: keras.Model) -> dict[str, keras.Variable]:
    """Named by layer, so the file does not depend on the order in which Keras lists them."""
    return {
        f"{layer.name}/{weight.name}": weight
        for layer in network.layers
        for weight in layer.weights
    }


def _state(network: keras.Model, others: list[keras.Variable]) -> dict[str, keras.Variable]:
    """Unlike its weights, a network's variables include the seeds of its random layers."""
    return {str(number): variable for number, variable in enumerate(network.variables + others)}


def _save(path: Path, variables: Mapping[str, keras.Variable]) -> None:
    write_arrays(path, {name: np.asarray(variable.numpy()) for name, variable in variables.items()})


def _load(path: Path, variables: Mapping[str, keras.Variable]) -> None:
    arrays = read_arrays(path)
    shapes = {name: tuple(variable.shape) for name, variable in variables.items()}
    if shapes != {name: array.shape for name, array in arrays.items()}:
        raise InputError(f"{path}: does not fit the network that its folder describes.")
    for name, variable in variables.items():
        variable.assign(arrays[name])
