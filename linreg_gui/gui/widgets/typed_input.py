"""What people type: understanding it, and taking it in before a command acts."""

from __future__ import annotations

from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QPlainTextEdit, QWidget

from linreg_gui.files.spreadsheet.typed_cell import read_typed
from linreg_gui.model.predicting.column_matching import folded
from linreg_gui.model.table import Column


def read_entry(text: str, column: Column, replaces: str = "") -> float | str:
    """As in a file, north joins North. Typed over North itself, it is meant to differ."""
    value = read_typed(text, column)
    if not isinstance(value, str) or value in column.levels or (key := folded(value)) == folded(replaces):
        return value
    alike = [level for level in column.levels if folded(level) == key]
    return alike[0] if len(alike) == 1 else value


def finish_typing(window: QWidget) -> None:
    """A box hands over its text when it loses the focus, which a shortcut, menu or toolbar never takes."""
    box = window.focusWidget()
    if isinstance(box, QLineEdit | QAbstractSpinBox | QPlainTextEdit):
        parent = box.parentWidget() or window
        box.clearFocus()
        # A cell's editor is gone by now.
        (box if box.isVisible() else parent).setFocus()
