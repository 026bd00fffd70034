"""The networks of a classifier. Each looks at one view, and has a part that never learns."""

import dataclasses
import functools
import hashlib
from collections.abc import Callable, Iterable, Iterator

import keras
import numpy as np
import tensorflow as tf

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.motion import THUMBNAIL_SIZE
from dtpn_tf.backbones.networks import Networks, build_networks
from dtpn_tf.backbones.runtime import Recipe, Runner, backbone_recipe, make_runners
from dtpn_tf.backbones.streams import early_network, late_network
from dtpn_tf.backbones.weights import load_weights
from dtpn_tf.classification.pictures import Pictures, View
from dtpn_tf.classification.settings import FLOW_FRAMES, ClassifierSettings
from dtpn_tf.features.extraction import gather_snippets
from dtpn_tf.serving.frames import features_of_frames

Outputs = dict[str, tf.Tensor]


class Stream:
    """A network that is fine-tuned: `spatial`, `temporal` or `conv3d`."""

    def __init__(
        self, name: str, backbone: Backbone, settings: ClassifierSettings, classes: int
    ) -> None:
        self.name, self.backbone, self.settings, self.classes = name, backbone, settings, classes
        if name == "temporal":
            half = FLOW_FRAMES * (settings.frame_gap or 0) / 2
            self.view = View(backbone.frame_size, (-half, half), flow=True)
        elif name == "conv3d":
            self.view = View(
                backbone.frame_size, tuple(backbone.steady_sampling(1).offsets.tolist())
            )
        else:
            self.view = View(backbone.frame_size, (0.0,))

    @functools.cached_property
    def early(self) -> keras.Model:
        network = early_network(self.backbone)
        load_weights(network, self.backbone)
        return network

    @functools.cached_property
    def late(self) -> keras.Model:
        network = late_network(self.backbone, self.early.output.shape[1:], self.classes)
        load_weights(network, self.backbone)
        return network

    @property
    def networks(self) -> list[keras.Model]:
        return [self.early, self.late]

    def codes(self, pictures: Pictures) -> Iterator[np.ndarray]:
        """Yields what `outputs` needs of each window, in order."""
        subtract = self.settings.subtract_mean_flow
        read = ((number, pictures.read(number, subtract)) for number in range(len(pictures)))
        return _by_window((code for _, code in self._picture_runner.map(read)), pictures.index)

    def codes_in_graph(self, windows: tf.Tensor) -> tf.Tensor:
        """The same from uint8 (windows, pictures, size, size, 3)."""
        codes = self.early(tf.reshape(windows, (-1, *windows.shape[2:])))
        return tf.reshape(codes, (-1, windows.shape[1], *codes.shape[1:]))

    def outputs(self, codes: tf.Tensor) -> Outputs:
        return self.late(codes)

    def early_runner(self, make: Callable[[Backbone], keras.Model], frames: int) -> Runner:
        """Runs the early network as `make` lays it out, for inputs of so many frames."""
        # Named by what it computes, so all models that left this part alone share one conversion.
        layout = make.__name__, frames, self.view.size, self.backbone.mean, self.backbone.std
        digest = hashlib.sha256(repr(layout).encode())
        for weight in self.early.get_weights():
            digest.update(weight.tobytes())

        def build() -> list[keras.Model]:
            network = make(self.backbone)
            load_weights(network, self.backbone)
            return [network]

        return make_runners(Recipe(digest.hexdigest()[:16], build, [frames]))[0]

    @functools.cached_property
    def _picture_runner(self) -> Runner:
        return self.early_runner(early_network, 1)


class Frozen:
    """A backbone as the detector uses it, which gives a row of features for each window."""

    name = "probe"

    def __init__(self, backbone: Backbone, settings: ClassifierSettings) -> None:
        self.backbone = backbone
        self.sampling = dataclasses.replace(backbone.steady_sampling(settings.rate), tiled=False)
        self.view = View(backbone.frame_size, tuple(self.sampling.offsets.tolist()))

    @property
    def networks(self) -> list[keras.Model]:
        return [network for network in self._networks if network]

    def codes(self, pictures: Pictures) -> Iterator[np.ndarray]:
        *frame_runners, snippet_runner = self._runners
        frames = ((number, pictures.read(number, False)) for number in range(len(pictures)))
        codes: Iterable[tuple[int, np.ndarray]] = frames
        for runner in frame_runners:
            codes = runner.map(codes)
        snippets = _by_window((code for _, code in codes), pictures.index)
        return (row for _, row in snippet_runner.map(enumerate(snippets)))

    def codes_in_graph(self, windows: tf.Tensor) -> tf.Tensor:
        frames = tf.reshape(windows, (-1, *windows.shape[2:]))
        snippets = tf.reshape(tf.range(tf.shape(frames)[0]), (-1, windows.shape[1]))
        return features_of_frames(self._networks, frames, snippets)

    def outputs(self, codes: tf.Tensor) -> Outputs:
        # The motion features end in a thumbnail, from which a probe would learn the scenes.
        return {"rows": codes if self.backbone.sees_time else codes[:, : -(THUMBNAIL_SIZE**2)]}

    @functools.cached_property
    def _networks(self) -> Networks:
        return build_networks(self.backbone, self.sampling)

    @functools.cached_property
    def _runners(self) -> list[Runner]:
        return make_runners(backbone_recipe(self.backbone, self.sampling))


Source = Stream | Frozen


def _by_window(codes: Iterable[np.ndarray], index: np.ndarray) -> Iterator[np.ndarray]:
    """Pictures are numbered in order of time, so windows fill up in order too."""
    order = np.argsort(index, axis=None, kind="stable")
    uses = np.split(order, np.bincount(index.ravel()).cumsum()[:-1])
    ready, following = {}, 0
    for window, snippet in gather_snippets(zip(uses, codes, strict=True), index.shape[1]):
        ready[window] = snippet
        while following in ready:
            yield ready.pop(following)
            following += 1
