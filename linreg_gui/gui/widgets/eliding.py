"""Cutting a long name short, so that it can still be told from the others in its list."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from PySide6.QtGui import QFontMetrics

# The most letters of a word that are kept before the one that differs, as in 2023 beside 2024.
_LEAD = 3
# Pieces of fewer letters than this cannot be read.
_FEWEST_LETTERS = 8


def elided(name: str, sizes: QFontMetrics, room: int, among: Iterable[str] = ()) -> str:
    """Survey questions often differ only in the middle, and give "How satisf…speed of o…"."""
    if sizes.horizontalAdvance(name) <= room:
        return name
    parts = _telling_parts(name, tuple(among))
    # Where there is no room for all, the later parts are those that tell it from the most alike.
    most = max(2, room // (_FEWEST_LETTERS * sizes.averageCharWidth()))
    while len(parts) > most:
        parts = [parts[0] + parts[1], *parts[2:]]

    def cut(letters: int) -> str:
        return "".join(part if len(part) <= letters else f"{part[:letters].rstrip()}…" for part in parts)

    too_many = bisect_left(range(len(name)), True, key=lambda n: sizes.horizontalAdvance(cut(n)) > room)
    return cut(max(too_many - 1, 1))


def on_two_lines(name: str, sizes: QFontMetrics, room: int, among: Iterable[str]) -> str:
    """The first line holds the start of the name, and the second what tells it from others that start so."""
    if sizes.horizontalAdvance(name) <= room:
        return name
    fitting = elided(name, sizes, room).removesuffix("…")
    starts = (re.match(f"(.+){gap}", fitting) for gap in (" ", "_", r"[./,-]", "(?<=[a-z])[A-Z]"))
    start = next((found[1] for found in starts if found), fitting)
    rests = (other.removeprefix(start).lstrip() for other in among if other.startswith(start))
    return f"{start}\N{LINE SEPARATOR}{elided(name.removeprefix(start).lstrip(), sizes, room, rests)}"


@lru_cache(maxsize=512)
def _telling_parts(name: str, among: tuple[str, ...]) -> list[str]:
    """The name, split wherever it first differs from another, and before a category's level."""
    partings = {_shared_length(name, other) for other in among} - {len(name)}
    starts = {max(name.rfind(" ", 0, at + 1) + 1, at - _LEAD) for at in partings}
    if among and ": " in name:
        starts.add(name.rindex(": ") + 2)
    return [name[start:end] for start, end in pairwise(sorted({0, *starts, len(name)}))]


def _shared_length(first: str, second: str) -> int:
    differences = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
