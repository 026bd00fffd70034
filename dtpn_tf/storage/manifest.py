"""Versioned descriptions of what the project stores."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

from dtpn_tf.errors import InputError
from dtpn_tf.storage.files import PathLike, read_json, write_json


@dataclasses.dataclass(frozen=True)
class Format:
    """A kind of stored thing, and the newest version of it that this release knows."""

    name: str
    version: int

    def stamp(self, content: Mapping[str, Any]) -> dict[str, Any]:
        return {"format": self.name, "format_version": self.version, **content}

    def check(self, manifest: Any, path: PathLike) -> dict[str, Any]:
        """Returns a manifest's content, after refusing other kinds and newer versions."""
        if not isinstance(manifest, dict) or manifest.get("format") != self.name:
            raise InputError(f"{path}: is not a {self.name}.")
        version = manifest.get("format_version")
        if not isinstance(version, int) or version > self.version:
            raise InputError(
                f"{path}: has format version {version}, and this release reads up to "
                f"{self.version}. Upgrade dtpn-tf."
            )
        return {key: manifest[key] for key in manifest if key not in self.stamp({})}

    def write(self, path: PathLike, content: Mapping[str, Any]) -> None:
        """Write a folder's manifest last: it marks the folder as complete."""
        write_json(path, self.stamp(content))

    def read(self, path: PathLike) -> dict[str, Any]:
        return self.check(read_json(path), path)

    @contextlib.contextmanager
    def reading(self, path: PathLike) -> Iterator[dict[str, Any]]:
        """Yields the content, to be taken on trust: a missing or odd value names the file."""
        content = self.read(path)
        try:
            yield content
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path}: is damaged ({error!r}).") from error
