"""A few rows as the file has them, beside their sheet row numbers and under their column letters."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.cell_table import CellTable, TableCell
from linreg_gui.source import column_letters

_MOST_COLUMNS = 40
# A cell is cut to this many letters, and its tooltip has more.
_LETTERS_SHOWN, _MOST_LETTERS = 32, 400
# Titles and footnotes have the row to themselves.
_LETTERS_ALONE = 62


class WrittenCells(CellTable):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Cells as the file has them")

    def show_rows(
        self,
        numbers: Sequence[int],
        rows: Sequence[Sequence[str]],
        names: Sequence[str] = (),
        header_row: int | None = None,
        set_aside: Collection[int] = (),
    ) -> None:
        look = self._state.look
        colours = dict.fromkeys(set_aside, look.excluded) | {header_row: look.accent}
        width = max(
            (j + 1 for cells in rows for j, cell in enumerate(cells[:_MOST_COLUMNS]) if cell), default=1
        )
        letters = _LETTERS_ALONE if width == 1 else _LETTERS_SHOWN

        def cell(i: int, j: int) -> TableCell:
            number = numbers[i]
            if j == 0:
                return TableCell(str(number), colour=look.muted)
            text = rows[i][j - 1][:_MOST_LETTERS].replace("\n", " ") if j <= len(rows[i]) else ""
            return TableCell(
                f"{text[:letters]}…" if len(text) > letters else text,
                is_text=True,
                colour=colours.get(number, ""),
                bold=number == header_row,
                tip=text,
                struck=number in set_aside,
            )

        titles = ("Row", *(names or map(column_letters, range(width))))
        self.show_cells(
            [TableCell(title, j > 0) for j, title in enumerate(titles)], len(rows), cell, len(titles) - 1
        )
