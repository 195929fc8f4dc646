"""Collects the decisions made in reading a file, and knows which of them the user has reversed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.model.wording import listed
from linreg_gui.source import Choice, ImportNote, ImportOptions

SHOWN = ImportNote.MOST_ROWS
Numbers = Sequence[int] | np.ndarray


class Receipt:
    def __init__(self, options: ImportOptions) -> None:
        self.options = options
        self.notes: list[ImportNote] = []
        # The text that stands round the table.
        self.remarks: list[str] = []
        # The sheet rows that the user has kept, which no later step may set aside for a reason of its own.
        self._kept_rows = np.empty(0, dtype=np.int64)

    def add(self, note: ImportNote) -> None:
        self.notes.append(note)

    def decide(self, note: ImportNote, opposite: str, key: str | None = None) -> bool:
        """Record a decision, and say whether it stands. `opposite` is the action that reverses it."""
        key = key or (note.code if note.column is None else f"{note.code}:{note.column}")
        if key not in self.options.undone:
            self.add(replace(note, choices=(Choice(opposite, "undone", key), *note.choices)))
            return True
        message = f"{note.message} You chose instead: {opposite[0].lower()}{opposite[1:]}."
        restore = Choice("Take back my choice", "redone", key)
        self.add(replace(note, code="reversed", message=message, choices=(restore,), doubtful=False))
        return False

    def sets_aside(
        self, note: ImportNote, sheet_rows: Numbers, opposite: str, key: str | None = None
    ) -> bool:
        """As `decide`, for a decision to leave those rows out."""
        stands = self.decide(note, opposite, key)
        if not stands:
            self._kept_rows = np.append(self._kept_rows, sheet_rows)
        return stands

    def is_kept(self, sheet_rows: np.ndarray) -> np.ndarray:
        return np.isin(sheet_rows, self._kept_rows)

    def start_afresh(self) -> None:
        """Forget the columns and rows of a table that has been turned, as it now has others."""
        self.notes = [note for note in self.notes if note.column is None or note.code == "uncalculated"]
        self._kept_rows = self._kept_rows[:0]

    def doubted(self, note: ImportNote, agree: str) -> ImportNote:
        """The note as a question, until the user takes `agree`, the action that leaves things as they are."""
        key = ":".join(filter(None, ("sound", note.code, note.column)))
        if key in self.options.undone:
            return note
        return replace(note, choices=(*note.choices, Choice(agree, "undone", key)), doubtful=True)


def rows_phrase(rows: Numbers) -> str:
    """'row 4', 'rows 4 to 9' or 'rows 4, 7 and 12'."""
    if len(rows) == 1:
        return f"row {rows[0]}"
    if len(rows) > 2 and rows[-1] - rows[0] == len(rows) - 1:
        return f"rows {rows[0]} to {rows[-1]}"
    return "rows " + listed(rows, 3)


def quoted(text: str, most: int = 32) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= most else text[: most - 1] + '…'}”"
