"""Tying a folder to one run, so that a checkpoint is never taken for another run's."""

import hashlib
import json
from pathlib import Path
from typing import Any

from dtpn_tf.errors import InputError, some_of
from dtpn_tf.storage.files import PathLike
from dtpn_tf.storage.manifest import Format
from dtpn_tf.storage.remote import fetched, listed

RUN_FORMAT = Format("dtpn-tf training run", 1)
RUN_NAME = "run.json"


def run_folder(source: PathLike) -> Path:
    """A remote folder is fetched only if it holds a run: another may hold anything."""
    folder = listed(source)
    return fetched(folder) if (folder / RUN_NAME).exists() else folder


def check_folder(folder: Path, run: dict[str, Any]) -> None:
    """Refuses a folder that holds anything but this run. A run is described bit by bit."""
    if (folder / RUN_NAME).exists():
        held = RUN_FORMAT.read(folder / RUN_NAME)
        wanted = json.loads(json.dumps(run))
        if differences := [key for key in wanted if held.get(key, wanted[key]) != wanted[key]]:
            raise InputError(
                f"{folder}: holds a different run (other {some_of(differences)}). "
                "Choose another --model folder, or delete this one."
            )
    elif folder.is_file() or any(
        file.is_file() for top in folder.glob("[!.]*") for file in (top, *top.rglob("*"))
    ):
        raise InputError(f"{folder}: is not an empty folder. Choose another --model folder.")


def claim_folder(folder: Path, run: dict[str, Any]) -> None:
    check_folder(folder, run)
    held = RUN_FORMAT.read(folder / RUN_NAME) if (folder / RUN_NAME).exists() else {}
    RUN_FORMAT.write(folder / RUN_NAME, held | run)


def digest_of(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
