"""Counts, lists and figures as text, what makes two texts alike, and where labels stand in a list."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

_LAST_STOP = re.compile(r"\.(?<=[^\W\d_]\.)$", re.MULTILINE)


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
    if len(items) == most + 1:
        # "And 1 more" would take the room of the item itself.
        most = len(items)
    shown = [*map(spell, items[:most]), *([f"{len(items) - most:,} more"] if len(items) > most else [])]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def set_off(name: str) -> str:
    """A survey's question needs quotes to be read as a name."""
    return f"“{name}”" if re.search(r"\?|\w{4}[.:]$", name) else name


def folded(text: str) -> str:
    """Without what typing varies: case, spaces, width, and a full stop after a last letter."""
    return folded_lines(" ".join(text.split()))


def folded_lines(lines: str) -> str:
    """Many texts at once, one to a line, whose spaces are already tidy."""
    return _LAST_STOP.sub("", unicodedata.normalize("NFKC", lines).casefold())


def places_of(labels: Iterable[str | None], levels: Iterable[str], absent: int = -1) -> list[int]:
    """Each label's position in `levels`."""
    position: dict[str | None, int] = {level: i for i, level in enumerate(levels)}
    return [position.get(label, absent) for label in labels]
