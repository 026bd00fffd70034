"""From one video file to its feature record, in memory that does not grow with the video."""

import collections
import functools
import logging
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from dtpn_tf.backbones.catalog import Backbone
from dtpn_tf.backbones.runtime import Runner, backbone_recipe, make_runners
from dtpn_tf.errors import InputError
from dtpn_tf.features.records import STORED_TYPE, FeatureRecord, write_record
from dtpn_tf.features.spec import FeatureSpec
from dtpn_tf.progress import Advance, unseen
from dtpn_tf.storage.files import file_stamp, scratch_file
from dtpn_tf.video.decoding import Video, check_crop
from dtpn_tf.video.resizing import Crop, prepare_frame
from dtpn_tf.video.sampling import Sampling

log = logging.getLogger(__name__)


class Extractor:
    """Makes features in one way. The backbone loads when the first video needs it."""

    def __init__(self, backbone: Backbone, sampling: Sampling, crop: Crop | None = None) -> None:
        self.backbone = backbone
        self.spec = FeatureSpec.of(backbone, sampling, crop)

    @functools.cached_property
    def runners(self) -> list[Runner]:
        return make_runners(backbone_recipe(self.backbone, self.spec.sampling))

    def finished(self, video_path: Path, record_path: Path) -> FeatureRecord | None:
        """The record, if it is whole and was made this way from the file as it is now."""
        source = file_stamp(video_path)
        try:
            record = FeatureRecord(record_path)
        except InputError:
            return None
        return record if (record.spec, record.source) == (self.spec, source) else None

    def current(self, video: Path, record_path: Path, advance: Advance = unseen) -> FeatureRecord:
        """The record, after extracting it if that is needed."""
        if record := self.finished(video, record_path):
            advance(1)
        return record or self.extract(video, record_path, advance)

    def extract(
        self, video_path: Path, record_path: Path, advance: Advance = unseen
    ) -> FeatureRecord:
        """Writes a video's record."""
        video, source = Video(video_path), file_stamp(video_path)
        check_crop(video_path, video.size, self.spec.crop)
        promised, _ = self.plan(video)
        # Rows finish out of order, and the header that leads them is known last.
        with scratch_file(record_path) as rows:
            channels = self._write_rows(video, promised, rows, advance)
            times, steps = self.plan(video)
            if not np.array_equal(times, promised[: len(times)]):
                # The video decoded to another length than its packets promised.
                self._write_rows(video, times, rows, unseen)
            if video.shortfall:
                log.warning("%s", video.shortfall)
            shape = steps, channels
            write_record(record_path, rows, shape, self.spec, video.duration, source)
        return FeatureRecord(record_path)

    def plan(self, video: Video) -> tuple[np.ndarray, int]:
        """The snippets' (snippets, frames) times, and the number of rows that they give."""
        sampling = self.spec.sampling
        return sampling.snippet_times(video.duration), sampling.rows_in(video.duration)

    def sample(self, video: Video, times: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yields each distinct frame that `times` needs, after its positions in `times.flat`."""
        order = np.argsort(times, axis=None, kind="stable")
        for frame, served in video.frames_at(times.flat[order]):
            shown = self.spec.crop.cut(frame) if self.spec.crop else frame
            yield order[served], prepare_frame(shown, self.backbone.frame_size)

    def _write_rows(self, video: Video, times: np.ndarray, rows: BinaryIO, advance: Advance) -> int:
        *frame_runners, snippet_runner = self.runners
        codes = self.sample(video, times)
        for runner in frame_runners:
            codes = runner.map(codes)
        for row, features in snippet_runner.map(gather_snippets(codes, times.shape[1])):
            stored = features.astype(STORED_TYPE)
            if not np.isfinite(stored).all():
                raise InputError(f"{video.path}: the backbone gave NaN or infinite features.")
            rows.seek(row * stored.nbytes)
            rows.write(stored.tobytes())
            advance(1 / len(times))
        return stored.shape[-1]


def gather_snippets(
    codes: Iterable[tuple[np.ndarray, np.ndarray]], length: int
) -> Iterator[tuple[int, np.ndarray]]:
    """Yields each snippet's row and codes when its last frame has come, and then forgets it."""
    unfinished: dict[int, list[np.ndarray]] = collections.defaultdict(list)
    for positions, code in codes:
        for row in (positions // length).tolist():
            unfinished[row].append(code)
            if len(unfinished[row]) == length:
                yield row, np.stack(unfinished.pop(row))
