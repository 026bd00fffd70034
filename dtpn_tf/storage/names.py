"""Names for the files that the project keeps for itself."""

import hashlib
import uuid
from pathlib import Path


def digest_of(value: object) -> str:
    """Differs whenever the value's `repr` does."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def partial_path(beside: Path) -> Path:
    """A new hidden name, for what is not whole yet."""
    return beside.with_name(f".{uuid.uuid4().hex}.partial")
