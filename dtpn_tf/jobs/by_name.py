"""Finding activities by their names, with no training."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from dtpn_tf.backbones.catalog import find_backbone
from dtpn_tf.by_name.matching import Matcher
from dtpn_tf.by_name.names import read_names
from dtpn_tf.by_name.search import find_events
from dtpn_tf.by_name.windows import WindowExtractor
from dtpn_tf.errors import InputError
from dtpn_tf.features.store import cached_record_path
from dtpn_tf.jobs.finding import Finder, FoundInVideo
from dtpn_tf.jobs.spreading import portable_backbone
from dtpn_tf.progress import Advance
from dtpn_tf.storage.files import PathLike
from dtpn_tf.video.resizing import as_crop

THRESHOLD = 0.7
PIECES_SHARE = 0.2


class NameDetector(Finder):
    """`NameDetector(["push ups", "squats"]).detect("video.mp4")`.

    `labels` may also be one text with commas, or a file with a name on each line. `backbone` is a
    folder with X-CLIP's files, where they cannot be downloaded.
    """

    def __init__(
        self,
        labels: PathLike | Sequence[str],
        *,
        threshold: float | None = None,
        backbone: PathLike | None = None,
        crop: Sequence[int] | None = None,
    ) -> None:
        names, region = read_names(labels), as_crop(crop)
        self.threshold = THRESHOLD if threshold is None else threshold
        super().__init__(dict.fromkeys(names, self.threshold))
        found = find_backbone(backbone or "xclip")
        if found.architecture != "xclip":
            raise InputError(f"--labels needs X-CLIP, and {backbone} is {found.architecture}.")
        self._windows, self._matcher = WindowExtractor(found, region), Matcher(found, names)
        where = portable_backbone(backbone or "xclip")
        self._origin: dict[str, Any] = {"threshold": threshold, "backbone": where, "crop": crop}

    def _again(self) -> Callable[[], Finder]:
        return functools.partial(NameDetector, self.classes, **self._origin)

    @property
    def _extractor(self) -> WindowExtractor:
        return self._windows

    def _detect(self, video: Path, advance: Advance) -> FoundInVideo:
        # Looking for the pieces takes a pass of its own over the video.
        pieces = self._windows.pieces(video, lambda share: advance(PIECES_SHARE * share))
        cached = cached_record_path(self._windows.spec, video)
        record = self._windows.current(video, cached, lambda s: advance((1 - PIECES_SHARE) * s))
        logits = np.concatenate([self._matcher.logits(rows) for rows in record.blocks()])
        events = find_events(logits, pieces, self.classes, self.threshold)
        return FoundInVideo(events, record.duration)
