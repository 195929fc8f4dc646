"""Where a table came from: the file, what the user said about reading it, and what the reader decided."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, ClassVar

from .model.refusal import Refusal
from .model.table import Kind

TURNS = {"periods": "Turn periods into rows", "transpose": "Swap rows and columns"}
# The values that a setting can take, where they are a few words.
SETTING_VALUES: dict[str, tuple[str, ...]] = {
    "decimal": (".", ",", "either"),
    "date_order": ("dmy", "mdy", "ymd"),
    "kind": tuple(map(str, Kind)),
    "units": ("ignore",),
    "credits": ("positive", "negative"),
    "long_rows": ("skip", "keep", "labelled"),
    "cut_row": ("skip", "keep"),
    "turn": tuple(TURNS),
}


@dataclass(frozen=True)
class Choice:
    """One setting of `ImportOptions`, for the whole file or for one column, as it is offered to the user."""

    label: str
    setting: str
    value: str | int | None
    column: str | None = None


@dataclass(frozen=True)
class ImportOptions:
    """What the user has settled. The reader decides whatever is left at its default."""

    sheet: str | None = None
    encoding: str | None = None
    # One character. A space stands for any run of spaces, and empty text for a file of one column.
    separator: str | None = None
    # "." or ",", or "either" where each cell's only mark is its decimal mark.
    decimal: str | None = None
    # "dmy", "mdy" or "ymd".
    date_order: str | None = None
    # A sheet row number, or 0 if the table has no row of names.
    header_row: int | None = None
    # Which table to read, counted from 1, or 0 to read them all as one.
    table: int | None = None
    # Rows with more cells than names: "skip" them, "keep" the extra cells, or take them as "labelled" rows.
    long_rows: str | None = None
    # A last row that stops short: "skip" or "keep".
    cut_row: str | None = None
    # A key of TURNS, to read the table another way up.
    turn: str | None = None
    # (column, setting, value), where the setting is "kind", "decimal", "date_order", "units" or "credits".
    columns: tuple[tuple[str, str, str], ...] = ()
    # The keys of the notes whose decisions are reversed.
    undone: tuple[str, ...] = ()

    def of_column(self, column: str, setting: str) -> str | None:
        return next((value for *key, value in self.columns if key == [column, setting]), None)

    def choose(self, choice: Choice) -> ImportOptions:
        """These options with one more choice. A value of None hands the decision back to the reader."""
        if choice.setting == "sheet":
            # Rows and columns of one sheet say nothing about another.
            return ImportOptions(sheet=None if choice.value is None else str(choice.value))
        if choice.setting == "undone":
            return replace(self, undone=(*self.undone, str(choice.value)))
        if choice.setting == "redone":
            return replace(self, undone=tuple(key for key in self.undone if key != choice.value))
        if choice.column is None:
            change: dict[str, Any] = {choice.setting: choice.value}
            return replace(self, **change)
        others = tuple(entry for entry in self.columns if entry[:2] != (choice.column, choice.setting))
        chosen = () if choice.value is None else ((choice.column, choice.setting, str(choice.value)),)
        return replace(self, columns=others + chosen)


@dataclass(frozen=True)
class ImportNote:
    """A line of the import receipt: one decision that changed something, or one doubt."""

    MOST_ROWS: ClassVar[int] = 30

    code: str
    message: str
    column: str | None = None
    # The first few sheet rows concerned, and their cells as the file has them: one column's, or the row's.
    rows: tuple[int, ...] = ()
    cells: tuple[tuple[str, ...], ...] = ()
    # The ways to reverse the decision or to settle the doubt.
    choices: tuple[Choice, ...] = ()
    doubtful: bool = False


@dataclass(frozen=True)
class FileSource:
    """A file, or pasted cells if `path` is None."""

    name: str
    path: str | None
    options: ImportOptions = ImportOptions()
    notes: tuple[ImportNote, ...] = ()
    # The sheet, encoding, separator, decimal mark and header row that were used, chosen or not.
    used: ImportOptions = ImportOptions()
    sheets: tuple[str, ...] = ()
    # The position in the sheet of each column of the table, counted from 0, or negative if it has none.
    sheet_columns: tuple[int, ...] = ()
    # The file's size and time of change when it was read.
    stamp: str = ""
    # Pasted cells have no file to go back to, so their text is kept for reading them another way.
    pasted: str = ""

    @property
    def conventions(self) -> ImportOptions:
        """The options, and what else this file showed that a second one may be too short to show."""
        marked = [note.column for note in self.notes if note.column and note.code in ("debits", "credits")]
        signs = tuple((column, "credits", "positive") for column in dict.fromkeys(marked))
        return replace(self.options, columns=self.options.columns + signs)


class Ambiguity(Refusal):
    """A file with no single right reading, and the choices that settle it."""

    def __init__(self, message: str, *, code: str, choices: tuple[Choice, ...]) -> None:
        super().__init__(message, code=code)
        self.choices = choices


def column_letters(position: int) -> str:
    """The spreadsheet name of a column counted from 0: A, B, … Z, AA."""
    rest, last = divmod(position, 26)
    return (column_letters(rest - 1) if rest else "") + chr(ord("A") + last)
