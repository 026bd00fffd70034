"""Running a backbone in the fastest way for the device, while the caller goes on decoding."""

import collections
import dataclasses
import importlib.util
import itertools
import logging
import queue
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

import keras
import numpy as np
import tensorflow as tf

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.networks import build_networks
from dtpn_tf.backbones.precision import device_policy, has_gpu, precision
from dtpn_tf.batch import thread_pool, usable_cores
from dtpn_tf.quiet import native_messages_hidden
from dtpn_tf.storage.cache import cache_folder
from dtpn_tf.storage.files import write_bytes
from dtpn_tf.video.sampling import Sampling

# Raise this when a change to the networks makes converted ones stale.
CONVERSION_VERSION = 2
GPU_BATCH_FRAMES = 256
CPU_BATCH_FRAMES = 16

Tag = TypeVar("Tag")

log = logging.getLogger(__name__)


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
        with thread_pool(self._workers) as pool:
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


@dataclasses.dataclass(frozen=True)
class Recipe:
    """Networks that can be built when needed.

    Attributes:
        key: differs whenever what they compute does. Converted networks are cached under it.
        frames: for each network, the frames in one of its inputs, which sets its batch size.
        convert: whether LiteRT is worth its conversion, and a copy of the weights for each core.
    """

    key: str
    build: Callable[[], Sequence[keras.Model]]
    frames: Sequence[int]
    convert: bool = True


def backbone_recipe(backbone: Backbone, sampling: Sampling) -> Recipe:
    """The frame network, if there is one, and the snippet network."""
    return Recipe(
        f"{backbone.digest}-{sampling.frames}{'-tiled' * sampling.tiled}",
        lambda: [network for network in build_networks(backbone, sampling) if network],
        (1, sampling.frames),
        # Its time goes into large matrix products, at which TensorFlow is nearly as fast.
        convert=backbone.architecture != "xclip",
    )


def make_runners(recipe: Recipe) -> list[Runner]:
    if has_gpu() or not recipe.convert or not importlib.util.find_spec("ai_edge_litert"):
        return graph_runners(recipe)
    return lite_runners(recipe)


def graph_runners(recipe: Recipe) -> list[Runner]:
    """TensorFlow graphs on batches: large ones on a GPU, with the cards taking turns."""
    devices = tf.config.list_logical_devices("GPU" if has_gpu() else "CPU")
    copies = []
    for device in devices:
        with tf.device(device.name), precision(device_policy()):
            copies.append([_on_device(network, device.name) for network in recipe.build()])
    most = GPU_BATCH_FRAMES if has_gpu() else CPU_BATCH_FRAMES
    sizes = [max(most // frames, 1) for frames in recipe.frames][-len(copies[0]) :]
    return [
        Runner(_first_free(stage), size, len(devices))
        for stage, size in zip(zip(*copies, strict=True), sizes, strict=True)
    ]


def lite_runners(recipe: Recipe) -> list[Runner]:
    """One single-threaded LiteRT interpreter a core, which beats one on many threads."""
    folder = cache_folder() / "networks" / f"{recipe.key}-{CONVERSION_VERSION}-{tf.__version__}"
    # The first network is written last, and so marks the folder as complete.
    if not (folder / "0.tflite").exists():
        log.info("Preparing the network for this CPU, which is done only once.")
        with precision("float32"):
            networks = recipe.build()
        for number, network in reversed(list(enumerate(networks))):
            write_bytes(folder / f"{number}.tflite", _convert(network))
    cores = usable_cores()
    return [
        Runner(_first_free([_interpreter(file) for _ in range(cores)]), 1, cores)
        for file in sorted(folder.glob("*.tflite"))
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


def _convert(network: keras.Model) -> bytes:
    from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

    signature = tf.TensorSpec((1, *network.input.shape[1:]), network.input.dtype)
    function = tf.function(lambda x: network(x), autograph=False).get_concrete_function(signature)
    frozen = convert_variables_to_constants_v2(function)
    converter = tf.lite.TFLiteConverter.from_concrete_functions([frozen])
    with native_messages_hidden():
        return converter.convert()


def _interpreter(file: Path) -> Callable[[np.ndarray], np.ndarray]:
    from ai_edge_litert.interpreter import Interpreter

    with native_messages_hidden():
        interpreter = Interpreter(model_path=str(file), num_threads=1)
        interpreter.allocate_tensors()
    source = interpreter.get_input_details()[0]["index"]
    result = interpreter.get_output_details()[0]["index"]

    def run(batch: np.ndarray) -> np.ndarray:
        interpreter.set_tensor(source, batch)
        interpreter.invoke()
        return interpreter.get_tensor(result)

    return run
