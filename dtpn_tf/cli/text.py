"""Users' text and figures on a terminal."""

from collections.abc import Iterator, Sequence


def printable(text: str) -> str:
    """Spells out control characters, which a terminal would obey."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Names on the left, and figures in columns."""
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    for name, *values in rows:
        cells = [
            printable(value).rjust(width) for value, width in zip(values, widths[1:], strict=True)
        ]
        yield "  ".join([printable(name).ljust(widths[0]), *cells])
