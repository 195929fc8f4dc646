"""Predicting a second file: choose it, look over the predictions, and save them."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from linreg_gui.files.export.file_names import TABLE_KINDS
from linreg_gui.files.export.workbook import write_table
from linreg_gui.files.second_file.for_prediction import read_new_cases
from linreg_gui.files.spreadsheet import AUTOMATIC, SUFFIXES
from linreg_gui.gui.runtime.regional import spreadsheet_marks
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.background import Message, ways_to_read
from linreg_gui.gui.widgets.basic import ElidedLabel, button, label, tooltip
from linreg_gui.gui.widgets.cell_table import CellTable, TableCell
from linreg_gui.gui.widgets.dialog import Dialog
from linreg_gui.gui.widgets.file_dialogs import ask_open_path, ask_save_path, folder_of
from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.model.progress import Progress, stage
from linreg_gui.present.predicting.new_cases import PredictedCases, predict_cases, solve_cases
from linreg_gui.source import Choice, FileSource, ImportOptions

_MOST_COLUMNS_SHOWN = 30


def choose_new_cases(parent: QWidget, state: AppState, solve_for: str = "") -> None:
    if path := ask_open_path(parent, "New cases", folder_of(state.document), SUFFIXES):
        with state.reporting():
            predict_file(parent, state, path, solve_for)


def predict_file(
    parent: QWidget, state: AppState, path: Path, solve_for: str = "", options: ImportOptions = AUTOMATIC
) -> None:
    document, result = state.fitted()
    state.files_read.add(path)
    first = document.source.conventions if isinstance(document.source, FileSource) else AUTOMATIC

    def work(progress: Progress) -> tuple[PredictedCases, FileSource]:
        table, read = read_new_cases(path, result, first, options, stage(progress, 0, 2), solve_for)
        predictor = Predictor.for_file(result, table, solve_for)
        if solve_for:
            return solve_cases(predictor, table, solve_for, stage(progress, 1, 2)), read
        return predict_cases(predictor, table, stage(progress, 1, 2)), read

    def try_again(choice: Choice) -> None:
        with state.reporting():
            predict_file(parent, state, path, solve_for, options.choose(choice))

    state.message_posted.emit(None)
    state.load(
        f"Predicting {path.name}",
        work,
        lambda found: PredictionsDialog(parent, state, path, *found).open(),
        lambda refusal: state.report(refusal, *ways_to_read(refusal, try_again)),
    )


class PredictionsDialog(Dialog):
    def __init__(
        self, parent: QWidget, state: AppState, path: Path, predicted: PredictedCases, read: FileSource
    ) -> None:
        super().__init__(parent, "Predictions")
        self._state, self._path, self._predicted = state, path, predicted
        self.summary = label(predicted.summary, wrap=True)
        self.table = CellTable(state, "Predictions")
        self._given = predicted.given.columns[:_MOST_COLUMNS_SHOWN]
        header = [
            TableCell("Row"),
            TableCell(predicted.added[0].name),
            TableCell(predicted.interval_name),
            TableCell("Note", True),
        ]
        header += [TableCell(given.name, given.is_category) for given in self._given]
        self.table.show_cells(header, predicted.given.n_rows, self._cell, stretch=-1)
        notes = [note.message for note in read.notes if note.code not in ("chosen", "reversed")]
        receipt = ElidedLabel(" ".join(notes), "small")
        receipt.setToolTip(tooltip("\n".join(notes[:20])))
        save = button("Save…", self._save, "primary")
        self.lay_out(
            ElidedLabel(path.name, "name"),
            self.summary,
            self.table,
            buttons=[save],
            beside=[receipt],
            leave="Close",
        )
        self.resize_on_screen(940, 480)
        state.message_posted.connect(self._show_message)

    def _show_message(self, message: Message | None) -> None:
        """The window's own line is behind this dialog."""
        if message is not None:
            self.summary.setText(message.text)

    def _cell(self, i: int, j: int) -> TableCell:
        predicted, look = self._predicted, self._state.look
        match j:
            case 0:
                return TableCell(str(predicted.given.sheet_row(i)), colour=look.muted)
            case 1:
                return TableCell(predicted.scale.text(predicted.found.fit[i]), bold=True)
            case 2:
                return TableCell(predicted.interval(i))
            case 3:
                return TableCell(predicted.added[-1].text(i), True, look.warning)
        return TableCell(self._given[j - 4].text(i), self._given[j - 4].is_category)

    def _save(self) -> None:
        suggested = self._path.with_name(f"{self._path.stem} predicted.xlsx")
        if (path := ask_save_path(self, self._state, "Save predictions", suggested, TABLE_KINDS)) is None:
            return
        state, table, marks = self._state, self._predicted.table, spreadsheet_marks()
        self.accept()
        state.save_files(
            path.name,
            partial(write_table, path, "Predictions", table, marks),
            lambda _: state.tell(f"The predictions are saved in {path.name}."),
        )
