"""Handing the model to the user's own spreadsheet program."""

from __future__ import annotations

from PySide6.QtGui import QGuiApplication

from linreg_gui.files.export.code.excel import excel_formula
from linreg_gui.gui.runtime.regional import spreadsheet_marks
from linreg_gui.gui.state.app_state import AppState


def copy_excel_formula(state: AppState) -> None:
    with state.reporting():
        document, result = state.fitted()
        separator, decimal = spreadsheet_marks()
        formula = excel_formula(result, decimal, document.source, separator)
        QGuiApplication.clipboard().setText(formula.text)
        state.tell(f"Formula copied. {formula.legend}")
