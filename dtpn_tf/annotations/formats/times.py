"""Times as people type them: 62.5, 62,5, 1:02.5 or 00:01:02.500."""

import re
from collections.abc import Iterable

CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]?\d(?:[.,]\d+)?)")
NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
MARKS = {"point": (".", ","), "comma": (",", ".")}
# Numbers whose thousands are set apart, by the name of their decimal mark.
GROUPED = {
    "point": re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?"),
    "comma": re.compile(r"[1-9]\d{0,2}(\.\d{3})+(,\d*)?"),
}
EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks of those numbers that can be read in only one way."""
    marks = {_own_mark(text) for text in texts if not EITHER.fullmatch(text)}
    return {mark for mark in marks if mark}


def parse_time(text: str, marks: set[str], delimiter: str) -> float:
    """`marks` are those of the rest of the file, which settle a number such as 1,234."""
    if clock := CLOCK.fullmatch(text):
        hours, minutes, seconds = clock.groups("0")
        return 3600 * float(hours) + 60 * float(minutes) + float(seconds.replace(",", "."))
    number = re.sub(r"(?<=\d)[\s'\u2019](?=\d{3}\b)|\s*s(ec)?$", "", text).replace("\u2212", "-")
    mark = _own_mark(number) or "point"
    if EITHER.fullmatch(number):
        mark = _settle(number, marks, delimiter)
    decimal, thousands = MARKS[mark]
    if GROUPED[mark].fullmatch(number):
        number = number.replace(thousands, "")
    if not NUMBER.fullmatch(number := number.replace(decimal, ".")):
        raise ValueError(f"'{text[:40]}' is not a time")
    return float(number)


def _own_mark(text: str) -> str | None:
    if ":" in text:
        return None
    for mark, pattern in GROUPED.items():
        if pattern.fullmatch(text) and not EITHER.fullmatch(text):
            return mark
    return "comma" if "," in text else "point" if "." in text else None


def _settle(number: str, marks: set[str], delimiter: str) -> str:
    if len(marks) == 1:
        return next(iter(marks))
    if not marks and ("." in number or delimiter == ";"):
        return "point" if "." in number else "comma"
    raise ValueError(f"'{number}' can be read in two ways: give --decimal point or comma")
