"""A video as X-CLIP's windows. They do not depend on the names, so a record serves every query."""

import dataclasses
import functools
from pathlib import Path

import keras
import numpy as np

from dtpn_tf.backbones import xclip
from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.runtime import Runner, backbone_recipe, make_runners
from dtpn_tf.by_name.pieces import Pieces, find_pieces
from dtpn_tf.features.extraction import Extractor
from dtpn_tf.features.store import cached_record_path
from dtpn_tf.progress import Advance, unseen
from dtpn_tf.storage.arrays import read_arrays, write_arrays
from dtpn_tf.storage.files import file_stamp
from dtpn_tf.storage.names import digest_of
from dtpn_tf.video.decoding import Video
from dtpn_tf.video.resizing import Crop
from dtpn_tf.video.sampling import SteadySampling

# Raise the number when a change to the pieces makes cached windows stale.
RECORD_KIND = "xclip windows 1"


class WindowExtractor(Extractor):
    """Its records have a row for each piece of the video."""

    def __init__(self, backbone: Backbone, crop: Crop | None) -> None:
        super().__init__(backbone, SteadySampling(1, xclip.FRAMES), crop)
        self.spec = dataclasses.replace(self.spec, backbone=RECORD_KIND)

    @functools.cached_property
    def runners(self) -> list[Runner]:
        def build() -> list[keras.Model]:
            return [xclip.window_network(self.backbone)]

        recipe = backbone_recipe(self.backbone, self.spec.sampling)
        return make_runners(dataclasses.replace(recipe, key=f"{recipe.key}-windows", build=build))

    def pieces(self, video: Path, advance: Advance = unseen) -> Pieces:
        record = cached_record_path(self.spec, video)
        cached = record.with_suffix(f".{digest_of(file_stamp(video))}.safetensors")
        if cached.exists():
            advance(1)
        else:
            write_arrays(cached, find_pieces(Video(video), self.spec.crop, advance)._asdict())
        return Pieces(**read_arrays(cached))

    def plan(self, video: Video) -> tuple[np.ndarray, int]:
        edges = self.pieces(Path(video.path)).edges
        shares = (np.arange(xclip.FRAMES) + 0.5) / xclip.FRAMES
        return edges[:-1, None] + np.diff(edges)[:, None] * shares, len(edges) - 1
