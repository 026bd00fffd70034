"""Spreading a job's videos over machines: by shards, or on Apache Beam."""

import dataclasses
import importlib.util
import logging
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from dtpn_tf.annotations.formats.grids import as_text_cell
from dtpn_tf.backbones.catalog import PRETRAINED
from dtpn_tf.errors import InputError
from dtpn_tf.storage.files import PathLike, remove, write_csv
from dtpn_tf.storage.remote import as_urls, local_path, url_of

Value = TypeVar("Value")
# From a video's id and file to something that JSON can hold.
Work = Callable[[str, Path], Any]

log = logging.getLogger(__name__)


@dataclasses.dataclass(frozen=True)
class Spread:
    """`shard` is "3/16": the fourth of sixteen parts. `beam_options` are Beam's own flags."""

    shard: str | None = None
    runner: str | None = None
    beam_options: Sequence[str] = ()

    def __post_init__(self) -> None:
        self._part()
        if self.beam_options and not self.runner:
            raise InputError(f"{self.beam_options[0]} needs --runner.")
        if self.runner:
            if not importlib.util.find_spec("apache_beam"):
                raise InputError('--runner needs Beam. In the clone, run: pip install ".[beam]"')
            from dtpn_tf.jobs.beam import pipeline_options

            pipeline_options(self.runner, self.beam_options)

    def own(self, videos: Mapping[str, Value]) -> dict[str, Value]:
        """A video's shard depends on its id alone, so new videos move no others."""
        index, count = self._part()
        return {
            name: value
            for name, value in videos.items()
            if zlib.crc32(name.encode(errors="replace")) % count == index
        }

    def on_beam(
        self, start: Callable[[], Work], files: Mapping[str, Path], beside: Path
    ) -> tuple[dict[str, Any], dict[str, str]]:
        """Each worker calls `start` once. Returns the results and the failures, by id."""
        from dtpn_tf.jobs.beam import pipeline_options, run_pipeline

        options = pipeline_options(str(self.runner), self.beam_options)
        videos = {name: portable(path) for name, path in files.items()}
        return run_pipeline(start, videos, beside, options)

    def list_failures(self, failures: Mapping[str, str], stem: Path) -> None:
        """Nobody watches a cluster job's messages, so its failures also go into a file."""
        if not (self.shard or self.runner):
            return
        part = "_{}_of_{}".format(*self._part()) if self.shard else ""
        path = stem.with_name(f"{stem.name}{part}.csv")
        if not failures:
            return remove(path)
        rows = ((as_text_cell(name), as_text_cell(as_urls(why))) for name, why in failures.items())
        write_csv(path, [("video", "error"), *rows])
        log.warning("The %d videos that failed are listed in %s.", len(failures), path)

    def _part(self) -> tuple[int, int]:
        parts = re.fullmatch(r"(\d+)/(\d+)", self.shard or "0/1")
        if not parts or int(parts[1]) >= int(parts[2]):
            raise InputError(f"--shard takes 0/N to N-1/N, such as 3/16, not '{self.shard}'.")
        return int(parts[1]), int(parts[2])


def portable(source: PathLike) -> str:
    """A path as another machine, with another cache and working folder, must be told it."""
    path = local_path(source)
    return url_of(path) or str(path.absolute())


def portable_backbone(name_or_folder: PathLike) -> str:
    return str(name_or_folder) if str(name_or_folder) in PRETRAINED else portable(name_or_folder)
