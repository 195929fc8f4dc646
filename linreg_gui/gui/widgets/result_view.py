"""A table of results, each row explained on hover or focus."""

from __future__ import annotations

import re
from dataclasses import replace

from PySide6.QtCore import QPoint, QRect

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.present.tables.fit_tables import ResultTable
from linreg_gui.present.tables.glossary import Explanation

from .cell_table import CellTable
from .explainer import Explainer

_LONG_TITLE = 16


class ResultView(CellTable):
    narrowest = 170

    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Results")
        self.table: ResultTable | None = None
        self.explainer = Explainer(self, state, self._explain)

    def show_table(self, table: ResultTable | None) -> None:
        self.table = table
        if table is None:
            self.wipe()
            return
        self.setAccessibleName(table.title)
        self.show_text(replace(table, header=tuple(map(_broken, table.header))), table.name_columns - 1)

    def _explain(self, at: QPoint | None) -> tuple[list[Explanation], QRect]:
        i = max(self.currentIndex().row(), 0) if at is None else self.rowAt(at.y())
        if self.table is None or not 0 <= i < len(self.table.rows):
            return [], QRect()
        return [self.table.explain(i)], self.visualRect(self.model().index(i, 0))


def _broken(title: str) -> str:
    """A long title takes two lines, such as a feature and then its level."""
    return re.sub("(?<=[,:]) ", "\n", title, count=1) if len(title) > _LONG_TITLE else title
