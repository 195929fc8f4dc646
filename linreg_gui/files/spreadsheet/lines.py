"""A row of a sheet with the type of each cell, which is all that finding the table looks at."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .cell_types import EMPTY, NUMBER, VALUES, WORD, cell_type
from .cells import WIDEST, Row

# A table is looked for, and rival readings are scored, in this many rows.
HEAD = 120
# A sign before a sentence makes a comment, whichever sign the producer likes.
COMMENT = re.compile(r"[#%]+(?:\s|$)|#\S*\s.*\s|(?:[!;*]+|//|--) +(?:[^\W\d]+ +){3}|(?:[!;]|//)$")
COMMENT_SIGN = re.compile(r"\s*(?:[#%!;*]+|//|--)(?=\s|$)(?! of )")
# A sign, four words, a short sentence, or a statement such as `n = 14`: more than a label.
PROSE = re.compile(r"^[*†‡©(\[`（※]|。|^[0-9]+\) |(?:\s\S+){3}|(?:\s\S+\s\S+|[a-z]{5})\.$|:(?: |$)| = ")
_RULE = re.compile(r"(?=.*?[-=_*]{3})[-=_*:+ ]++")


class Line(NamedTuple):
    """A row that holds something, with its place in the sheet counted from 0."""

    place: int
    cells: Row
    # A letter for each of the first cells.
    types: str
    # Whether a space follows each separator, as one follows the commas of a sentence.
    is_spaced: bool

    @classmethod
    def of(cls, place: int, written: Row) -> "Line":
        cells = [cell.strip() for cell in written]
        is_spaced = {cell[0] for cell in written[1:] if cell} == {" "}
        return cls(place, cells, "".join(map(cell_type, cells[:WIDEST])).ljust(WIDEST), is_spaced)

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
        if COMMENT.match(self.cells[0]):
            is_label = self.cells[0].startswith(("%", "# of "))
            return not (is_label and re.fullmatch(f"{WORD}{NUMBER}{{2,}} *", self.types))
        return all(map(_RULE.fullmatch, filter(None, self.cells)))

    @property
    def asks(self) -> bool:
        return "?" in "".join(self.cells)

    def under(self, columns: Iterable[int], types: str) -> Row:
        """Its cells of those types in those columns."""
        return [self.cells[j] for j in columns if self.types[j] in types]


def each_line(rows: Iterable[Row], top: int = 0) -> Iterator[Line]:
    return (Line.of(place, row) for place, row in enumerate(rows, top) if any(row))


def lines_of(rows: Iterable[Row], top: int = 0) -> list[Line]:
    return list(each_line(rows, top))


def padded(row: Row, width: int) -> Row:
    return [*row[:width], *[""] * (width - len(row))]
