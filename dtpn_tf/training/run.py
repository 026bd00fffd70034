"""Tying a folder to one run, so that a checkpoint is never taken for another run's."""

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


def finished_folder(source: PathLike, manifest: str, kind: str) -> Path:
    """Opens a folder whose training has ended, as its `manifest` shows."""
    folder = fetched(source)
    if (folder / manifest).is_file():
        return folder
    if not folder.exists():
        raise InputError(f"{folder}: no such folder.")
    others = [file.name for file in folder.glob("*.json") if file.name != RUN_NAME]
    advice = f" It has {some_of(others)}." if others else ""
    if (folder / RUN_NAME).exists() and not others:
        advice = " If training was stopped, the same command goes on with it."
    raise InputError(f"{folder}: is not a finished {kind}, as it has no {manifest}.{advice}")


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
