"""Running a backbone in the fastest way for the device, while the caller goes on decoding."""

import collections
import concurrent.futures
import importlib.util
import itertools
import queue
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import keras
import numpy as np
import tensorflow as tf

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.networks import Networks, build_networks
from dtpn_tf.backbones.precision import device_policy, has_gpu, precision
from dtpn_tf.batch import usable_cores
from dtpn_tf.storage.arrays import read_arrays, write_arrays
from dtpn_tf.storage.files import cache_folder
from dtpn_tf.video.sampling import Sampling

# Raise this when a change to the networks makes converted ones stale.
CONVERSION_VERSION = 1
GPU_BATCH_FRAMES = 256
CPU_BATCH_FRAMES = 16

Tag = TypeVar("Tag")


class Runner:
    """Applies one network to a stream of inputs, on worker threads."""

    def __init__(
        self, run_batch: Callable[[np.ndarray], np.ndarray], batch_size: int, workers: int
    ) -> None:
        self.batch_size = batch_size
        self._run_batch = run_batch
        self._workers = workers

    def map(self, items: Iterable[tuple[Tag, np.ndarray]]) -> Iterator[tuple[Tag, np.ndarray]]:
        """Yields each tag with its input's output, in order, reading only a little ahead."""
        items = iter(items)
        waiting: collections.deque = collections.deque()
        with concurrent.futures.ThreadPoolExecutor(self._workers) as pool:
            while True:
                batch = list(itertools.islice(items, self.batch_size))
                if batch:
                    tags, inputs = zip(*batch, strict=True)
                    waiting.append((tags, pool.submit(self._run_batch, np.stack(inputs))))
                if not waiting:
                    return
                if not batch or len(waiting) > 2 * self._workers:
                    tags, outputs = waiting.popleft()
                    yield from zip(tags, outputs.result(), strict=True)


def make_runners(backbone: Backbone, sampling: Sampling) -> list[Runner]:
    """Returns runners of the frame network, if there is one, and of the snippet network."""
    if has_gpu() or not importlib.util.find_spec("ai_edge_litert"):
        return graph_runners(backbone, sampling)
    return lite_runners(backbone, sampling)


def graph_runners(backbone: Backbone, sampling: Sampling) -> list[Runner]:
    """TensorFlow graphs on batches: large ones on a GPU, with the cards taking turns."""
    devices = tf.config.list_logical_devices("GPU" if has_gpu() else "CPU")
    copies = []
    for device in devices:
        with tf.device(device.name), precision(device_policy()):
            networks = build_networks(backbone, sampling)
            copies.append([_on_device(network, device.name) for network in networks if network])
    frames = GPU_BATCH_FRAMES if has_gpu() else CPU_BATCH_FRAMES
    sizes = [frames, frames // sampling.frames][-len(copies[0]) :]
    return [
        Runner(_first_free(stage), size, len(devices))
        for stage, size in zip(zip(*copies, strict=True), sizes, strict=True)
    ]


def lite_runners(backbone: Backbone, sampling: Sampling) -> list[Runner]:
    """One single-threaded LiteRT interpreter a core, which beats one on many threads."""
    name = f"{backbone.digest}-{sampling.frames}-{CONVERSION_VERSION}-{tf.__version__}"
    path = cache_folder() / "networks" / f"{name}.safetensors"
    if not path.exists():
        with precision("float32"):
            networks = build_networks(backbone, sampling)._asdict()
        write_arrays(path, {part: _convert(net) for part, net in networks.items() if net})
    converted, cores = read_arrays(path), usable_cores()
    stages = [converted[part].tobytes() for part in Networks._fields if part in converted]
    return [
        Runner(_first_free([_interpreter(stage) for _ in range(cores)]), 1, cores)
        for stage in stages
    ]


def _first_free(copies: Iterable[Callable]) -> Callable[[np.ndarray], np.ndarray]:
    """Lets each call have one copy of a network to itself."""
    free: queue.SimpleQueue = queue.SimpleQueue()
    for copy in copies:
        free.put(copy)

    def run(batch: np.ndarray) -> np.ndarray:
        copy = free.get()
        try:
            return copy(batch)
        finally:
            free.put(copy)

    return run


def _on_device(network: keras.Model, device: str) -> Callable[[np.ndarray], np.ndarray]:
    graph = tf.function(network, reduce_retracing=True)

    def run(batch: np.ndarray) -> np.ndarray:
        with tf.device(device):
            return graph(batch).numpy()

    return run


def _convert(network: keras.Model) -> np.ndarray:
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

    signature = tf.TensorSpec((1, *network.input.shape[1:]), network.input.dtype)
    function = tf.function(lambda x: network(x), autograph=False).get_concrete_function(signature)
    frozen = convert_variables_to_constants_v2(function)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([frozen])
    return np.frombuffer(converter.convert(), np.uint8)


def _interpreter(content: bytes) -> Callable[[np.ndarray], np.ndarray]:
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(model_content=content, num_threads=1)
    interpreter.allocate_tensors()
    source = interpreter.get_input_details()[0]["index"]
    result = interpreter.get_output_details()[0]["index"]

    def run(batch: np.ndarray) -> np.ndarray:
        interpreter.set_tensor(source, batch)
        interpreter.invoke()
        return interpreter.get_tensor(result)

    return run
