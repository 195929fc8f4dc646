"""Counts, lists and figures as text."""

from collections.abc import Callable
from typing import Any


class Figure(str):
    """Rounded text that remembers its number, or an interval's two, so that a workbook gets every digit."""

    values: tuple[float, ...]


def figure(text: str, *values: float) -> Figure:
    found = Figure(text)
    found.values = values
    return found


def values_of(text: str) -> tuple[float, ...]:
    return text.values if isinstance(text, Figure) else ()


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def sentence(text: str) -> str:
    return text if text.endswith(("?", ".")) else f"{text}."


def singular(unit: str) -> str:
    return unit.removesuffix("s") if unit.isalpha() and len(unit) > 2 and not unit.endswith("ss") else unit


def listed(items: Any, most: int = 6, spell: Callable[[Any], str] = str) -> str:
    """A list or an array as "a, b and c", cut short after `most`. Only those that show are spelt."""
    shown = [*map(spell, items[:most]), *([f"{len(items) - most:,} more"] if len(items) > most else [])]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
