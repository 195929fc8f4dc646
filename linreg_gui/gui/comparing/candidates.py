"""What would help: the unused columns, each one click from the model."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import Qt

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.widgets.basic import column, label
from linreg_gui.gui.widgets.cell_table import CellTable, TableCell
from linreg_gui.model.comparing.candidates import NOTICEABLE, Candidate, rank_candidates
from linreg_gui.model.fitting.family import family_of
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import counted
from linreg_gui.present.comparison import chosen_folds, gain_text
from linreg_gui.present.formatting.numbers import number

from .analysis import AnalysisPage

_CAPTION = (
    "Each is measured with and without the column, on the rows where it has a value, and against the best of "
    "as many columns of noise. A column that is known only after the target cannot predict it."
)


def _prepare(snapshot: Snapshot, progress: Progress) -> list[Candidate]:
    found = rank_candidates(snapshot.result, chosen_folds(snapshot.view), progress)
    if not found:
        raise Refusal("There is no unused column to try, apart from any IDs and mostly empty columns.")
    return found


def _remarks(candidate: Candidate) -> str:
    remarks = {
        "as a category": candidate.variable.is_factor,
        "noise could do as well": candidate.gain >= NOTICEABLE and not candidate.helps,
        f"loses {counted(candidate.rows_lost, 'row')}": candidate.rows_lost,
    }
    return ", ".join(remark for remark, applies in remarks.items() if applies)


class CandidatesPage(AnalysisPage):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._candidates: list[Candidate] = []
        self.verdict = label(wrap=True)
        self.table = CellTable(state, "Unused columns. Enter adds one to the model.")
        self.table.yielding = (0, 4)
        self.table.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.table.clicked.connect(lambda index: self._add(index.row()))
        self.table.entered_row.connect(self._add)
        body = column(self.verdict, self.table, label(_CAPTION, "small", wrap=True))
        self.follow(body, _prepare, self._draw, "Trying each unused column")

    def _add(self, position: int) -> None:
        chosen, document = self._candidates[position], self.state.document
        if chosen.name in document.table and chosen.name not in document.spec.columns:
            added = document.with_feature(chosen.name)
            if chosen.variable.is_factor:
                added = document.with_spec(formula=document.spec.formula.with_terms((chosen.variable,)))
            searched = max(document.searched, len(self._candidates))
            self.state.edit(f"Add {chosen.name}", replace(added, searched=searched))

    def _draw(self, candidates: list[Candidate]) -> None:
        self._candidates = candidates
        best, look = candidates[0], self.state.look
        loss = family_of(self.state.document.table, self.state.document.spec).loss_name
        self.verdict.setText(
            f"{best.name} would help most, with {gain_text(best)} cross-validated {loss}."
            if best.helps
            else f"No unused column would lower the cross-validated {loss} by more than noise could."
        )

        def cell(i: int, j: int) -> TableCell:
            each = candidates[i]
            return (
                TableCell(each.name, True),
                TableCell(gain_text(each), colour="" if each.helps else look.muted, bold=each.helps),
                TableCell(bar=each.gain / best.gain if each.helps else 0),
                TableCell(f"{number(each.error_without)} → {number(each.error_with)}", colour=look.muted),
                TableCell(_remarks(each), True, colour=look.warning if each.rows_lost else look.muted),
                TableCell("Add", colour=look.accent, tip=f"Add {each.name} to the model"),
            )[j]

        titles = ("Column", loss.capitalize(), "", "Without → with", "Note", "")
        header = [TableCell(title, title in ("Column", "Note")) for title in titles]
        self.table.show_cells(header, len(candidates), cell, stretch=2)
