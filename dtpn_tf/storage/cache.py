"""Where features, converted networks and copies of remote files are kept. It is safe to delete."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    chosen = os.environ.get("DTPN_CACHE") or platformdirs.user_cache_path("dtpn-tf")
    return Path(chosen).absolute()
