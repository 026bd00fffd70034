"""The error for bad input, and the checks that many settings share."""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar

T = TypeVar("T")


class InputError(Exception):
    """Something the user gave cannot be used. The message names it and says why."""


class WriteError(InputError):
    """A result cannot be stored. Unlike one bad video, this stops a batch."""


def some_of(names: Iterable[object], most: int = 5) -> str:
    """Lists names for a message, cut short where there are many."""
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def check_choices(
    flag: str, given: Iterable[T], known: Sequence[T], least: int = 1
) -> tuple[T, ...]:
    """Returns the given choices in the order of the known ones."""
    given = list(given)
    if len(given) < least or not set(given) <= set(known):
        raise InputError(f"--{flag} takes {some_of(known, 10)}; not '{some_of(given)}'.")
    return tuple(choice for choice in known if choice in given)


def check_positive(settings: object, *names: str) -> None:
    """Refuses a setting that is set, and is not a finite number above zero."""
    for name in names:
        value = getattr(settings, name)
        if value is not None and not 0 < value < math.inf:
            raise InputError(f"--{name} must be above 0, not {value}.")


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not math.isfinite(threshold):
        raise InputError(f"--threshold must be a number, not {threshold}.")


def check_settings(given: Iterable[str], settings: Any, owner: str) -> None:
    """Refuses a name that is no field of the dataclass `settings`."""
    if unknown := sorted(set(given) - {field.name for field in dataclasses.fields(settings)}):
        raise InputError(f"--{unknown[0]} is not a setting of {owner}.")
