"""All tables: one at a time, at the full width of the Fit tab."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.sketch import SOLID
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.state.look import GAP, PAD
from linreg_gui.gui.widgets.basic import STRETCH, Picker, keep_in_step, label, row
from linreg_gui.model.progress import Progress
from linreg_gui.present.formatting.axes import Axis, span
from linreg_gui.present.scenes.tables import offered_tables
from linreg_gui.present.tables.fit_tables import ResultTable
from linreg_gui.view_settings import DEFAULT_VIEW

from .picture import Drawing, PicturePage


class _Choices(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._picker = Picker("Table", lambda key: state.set_view(table=key), 16)
        self.setLayout(row(label("Table"), self._picker, STRETCH, margin=(PAD, GAP, GAP, 0)))
        state.view_changed.connect(self._refresh)
        keep_in_step(self._refresh, state.result_changed)

    def _refresh(self) -> None:
        state = self._state
        if state.result is not None and state.view.picture == "tables":
            tables = offered_tables(state.fitted_document, state.result, state.view.focus)
            chosen = state.view.table if state.view.table in tables else DEFAULT_VIEW.table
            self._picker.offer([(listed.name, key) for key, listed in tables.items()], chosen)


def _prepare(seen: Snapshot, _: Progress) -> ResultTable:
    tables = offered_tables(seen.document, seen.result, seen.view.focus)
    return tables.get(seen.view.table, tables[DEFAULT_VIEW.table])(seen.result)


def _draw(page: PicturePage, table: ResultTable) -> None:
    if histogram := table.data.get("histogram"):
        page.show_table(None)
        _draw_histogram(page, **histogram)
        page.canvas.title = table.title
    else:
        page.show_table(table, alone=True)
    page.set_caption("" if histogram else f"{table.title}. Point at a row to have it explained.")


def _draw_histogram(page: PicturePage, edges: np.ndarray, counts: np.ndarray, expected: np.ndarray) -> None:
    plot, look, gap = page.canvas.single(), page.state.look, 0.04 * (edges[1] - edges[0])
    plot.set_up(Axis("Residual"), Axis("Rows"), span(edges, margin=0.02), (0, 1.06 * max(*counts, *expected)))
    with plot.under as under, plot.over as over:
        under.boxes(edges[:-1] + gap, edges[1:] - gap, 0, counts, look.groups[0], 0.6)
        over.line((edges[:-1] + edges[1:]) / 2, expected, look.fit)
    page.canvas.show_keys([Key("Rows", look.groups[0], opacity=0.6), Key("If normal", look.fit, line=SOLID)])


DRAWINGS = {"tables": Drawing(_prepare, _draw, _Choices)}
