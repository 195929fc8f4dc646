"""Counts, lists and figures as text."""

from collections.abc import Sequence


class Figure(str):
    """Rounded text that remembers its number, or an interval's two, so that a workbook gets every digit."""

    values: tuple[float, ...]


def figure(text: str, *values: float) -> Figure:
    found = Figure(text)
    found.values = values
    return found


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sentence(text: str) -> str:
    return text if text.endswith(("?", ".")) else f"{text}."


def singular(unit: str) -> str:
    return unit.removesuffix("s") if unit.isalpha() and len(unit) > 2 and not unit.endswith("ss") else unit


def listed(items: Sequence[str], most: int = 6) -> str:
    """The items as "a, b and c", cut short after `most`."""
    if len(items) > most:
        return f"{', '.join(items[:most])} and {len(items) - most:,} more"
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
