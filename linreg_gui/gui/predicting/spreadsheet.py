"""Handing the model to the user's own spreadsheet program."""

from __future__ import annotations

from PySide6.QtGui import QGuiApplication

from linreg_gui.files.export.code.excel import excel_formula
from linreg_gui.gui.runtime.regional import spreadsheet_marks
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.model.refusal import Refusal

NO_MODEL = "There is no fitted model to predict with."


def copy_excel_formula(state: AppState) -> None:
    try:
        if state.result is None:
            raise Refusal(NO_MODEL)
        formula = excel_formula(state.result, spreadsheet_marks()[1], state.fitted_document.source)
    except Refusal as refusal:
        state.report(refusal)
        return
    QGuiApplication.clipboard().setText(formula.text)
    state.tell(f"Formula copied. {formula.legend}")
