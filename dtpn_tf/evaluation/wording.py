"""Figures as the terminal and the report show them. A dash stands for one that has no value."""


def percent(fraction: float | None, digits: int = 1) -> str:
    return "-" if fraction is None else f"{100 * fraction:.{digits}f}"


def seconds(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
