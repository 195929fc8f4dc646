"""Rows by the types of their cells: the pattern that a body of rows shares, and how well another row fits."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .cell_types import DATE, EMPTY, GAP, NUMBER, VALUES, WORD, YEAR, cell_type, shape_of
from .cells import WIDEST, Row

# A table is looked for, and rival readings are scored, in this many rows.
HEAD = 120
# A sign before a sentence makes a comment, whichever sign the producer likes.
COMMENT = re.compile(r"[#%]+(?:\s|$)|#\S*\s.*\s|(?:[!;*]+|//|--) +(?:[^\W\d]+ +){3}|(?:[!;]|//)$")
_RULE = re.compile(r"(?=.*?[-=_*]{3})[-=_*:+ ]++")


class Line(NamedTuple):
    """A row that holds something, with its place in the sheet counted from 0."""

    place: int
    cells: Row
    # A letter for each of the first cells.
    types: str

    @classmethod
    def of(cls, place: int, cells: Row) -> "Line":
        return cls(place, cells, "".join(map(cell_type, cells[:WIDEST])).ljust(WIDEST))

    @property
    def first(self) -> str:
        return next(filter(None, self.cells), "")

    @property
    def n_filled(self) -> int:
        return WIDEST - self.types.count(EMPTY)

    @property
    def n_values(self) -> int:
        return sum(map(self.types.count, VALUES))

    @property
    def is_comment(self) -> bool:
        return bool(COMMENT.match(self.cells[0])) or all(map(_RULE.fullmatch, filter(None, self.cells)))


def lines_of(rows: Iterable[Row], top: int = 0) -> list[Line]:
    return [Line.of(place, row) for place, row in enumerate(rows, top) if any(row)]


def _agree(one: str, other: str) -> bool:
    """A year passes for a number or a date."""
    return one in VALUES and other in VALUES and {one, other} != {NUMBER, DATE}


def digits_of(cell: str) -> tuple[int, bool]:
    """How many come before the decimal mark, and whether any come after it."""
    whole, *fraction = re.split("[.,](?!111(?!1))", shape_of(cell).digits)
    return whole.count("1"), bool(fraction)


class Fit(NamedTuple):
    """How many of a line's cells agree with their columns, and which clash."""

    agreeing: int
    clashing: Row
    # Whether the first column holds values, and the line has a word there.
    is_labelled: bool


class Pattern:
    """The usual type of each column of some lines."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines = lines
        self.types = "".join(map(_usual_type, zip(*(line.types for line in lines), strict=True)))
        self.used = [j for j, kind in enumerate(self.types) if kind != EMPTY]
        self.values = [j for j in self.used if self.types[j] in VALUES]
        self.labels = [j for j in self.used if self.types[j] == WORD]
        self.key = self.used[0] if self.used else 0
        self.is_timed = self.types[self.key : self.key + 1] in (YEAR, DATE)
        self.width = sorted(line.n_filled for line in lines)[len(lines) // 2] if lines else 0
        self._places = {line.place for line in lines if line.n_values}
        self._seen = Counter(
            pair for line in lines if line.n_values for pair in enumerate(line.cells[:WIDEST])
        )

    def under(self, j: int) -> Row:
        return [line.cells[j] for line in self.lines if line.types[j] in VALUES]

    def fit(self, line: Line) -> Fit:
        agreeing, clashing = 0, []
        for j, (cell, kind, usual) in enumerate(zip(line.cells, line.types, self.types, strict=False)):
            recurs = kind == WORD and self._seen[j, cell] > (line.place in self._places)
            if recurs or (kind in VALUES and (usual in EMPTY + GAP or _agree(kind, usual))):
                agreeing += 1
            elif kind not in EMPTY + GAP and usual in VALUES:
                clashing.append(cell)
        is_labelled = self.key in self.values and line.types[self.key] == WORD
        return Fit(agreeing, clashing, is_labelled and not line.cells[self.key][0].isdigit())

    def is_unlike(self, line: Line) -> bool:
        """Whether most of its values are written with other numbers of digits than any below them."""
        filled = [j for j in self.values if line.types[j] in VALUES]
        return 2 * sum(digits_of(line.cells[j]) not in map(digits_of, self.under(j)) for j in filled) > len(
            filled
        )


def _usual_type(types: Sequence[str]) -> str:
    n = Counter(types)
    if n[WORD] > n[NUMBER] + n[YEAR] + n[DATE]:
        return WORD
    if n[DATE] > n[NUMBER] or n[YEAR] > 4 * n[NUMBER]:
        return DATE if n[DATE] else YEAR
    return NUMBER if n[NUMBER] else GAP if n[GAP] else EMPTY


def longest_run(lines: Sequence[Line]) -> list[Line]:
    """The lines in a row, each with the types of the one before, that hold the most values."""
    runs: list[list[Line]] = [[]]
    for line in lines:
        pairs = list(zip(line.types.rstrip(), runs[-1][-1].types, strict=False)) if runs[-1] else []
        agreeing = sum(_agree(*pair) for pair in pairs)
        clashing = sum(a not in EMPTY + GAP and b in VALUES for a, b in pairs) - agreeing
        if line.is_comment or (line.n_filled > 1 and clashing >= max(agreeing, not line.n_values)):
            runs.append([])
        if line.n_values and not line.is_comment:
            runs[-1].append(line)
    return max(reversed(runs), key=lambda run: sum(map(_weight, run)) * min(len(run), 3))


def _weight(line: Line) -> float:
    """A number before words, and no other, may only count the footnotes."""
    return 0.1 if line.types.rstrip().rstrip(WORD) == NUMBER and line.n_filled > 1 else line.n_values


def consistency(rows: Sequence[Row], word: float) -> float:
    """The one score of rival readings: how many rows' worth of cells make a table.

    A value counts in full under another of its type, unless it only repeats that. A word is worth `word`,
    unless it holds a separator. Rows of an unusual length count for little.
    """
    by_length, above = defaultdict[int, float](float), Line.of(0, [""])
    for line in lines_of(row for row in rows if len(row) > 1):
        for j, kind in enumerate(line.types.rstrip()):
            if kind in VALUES:
                is_new = _agree(kind, above.types[j]) and line.cells[j] != above.cells[j]
                by_length[len(line.cells)] += (1 if is_new else 1.5 * word) / line.n_filled
            elif kind != EMPTY and not re.search(r"[\t;|]|,(?! )", line.cells[j]):
                by_length[len(line.cells)] += word / line.n_filled
        above = line
    return 0.9 * max(by_length.values(), default=0) + 0.1 * sum(by_length.values())
