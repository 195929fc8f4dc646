"""What people type: understanding it, and taking it in before a command acts."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QPlainTextEdit, QWidget

from linreg_gui.files.spreadsheet.typed_cell import read_all_typed
from linreg_gui.model.table import Column
from linreg_gui.model.wording import folded


def read_entry(text: str, column: Column) -> float | str:
    return read_entries([(text, "")], column)[0]


def read_entries(entries: Sequence[tuple[str, str]], column: Column) -> list[float | str]:
    """Each entry is a text and the text that it replaces.

    "north" is read as the column's level "North", unless it was typed over "North" to change its case.
    """
    values = read_all_typed((text for text, _ in entries), column)
    levels = set(column.levels)
    alike: dict[str, list[str]] = {}
    if not levels.issuperset(values.values()):
        for level in column.levels:
            alike.setdefault(folded(level), []).append(level)

    def joined(value: float | str, replaces: str) -> float | str:
        if not isinstance(value, str) or value in levels or folded(value) == folded(replaces):
            return value
        known = alike.setdefault(folded(value), [value])
        return known[0] if len(known) == 1 else value

    return [joined(values[text], replaces) for text, replaces in entries]


def finish_typing(window: QWidget) -> None:
    """A box hands over its text when it loses the focus, which a shortcut, menu or toolbar never takes."""
    box = window.focusWidget()
    if isinstance(box, QLineEdit | QAbstractSpinBox | QPlainTextEdit):
        parent = box.parentWidget() or window
        box.clearFocus()
        # A cell's editor is gone by now.
        (box if box.isVisible() else parent).setFocus()
