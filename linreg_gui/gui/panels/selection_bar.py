"""What can be done with the selected rows."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QLineEdit, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    button,
    keep_in_step,
    link,
    named,
    row,
)
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.row_names import row_name


class SelectionBar(QWidget):
    """It hides while nothing is selected."""

    def __init__(self, state: AppState, parent: QWidget) -> None:
        super().__init__(parent)
        self._state = state
        self.summary = ElidedLabel()
        self.reason = named(QLineEdit(placeholderText="Reason (optional)"), "Reason for excluding")
        self.reason.setMaximumWidth(150)
        self.reason.returnPressed.connect(self.exclude)
        self.exclude_button = button(
            "Exclude", self.exclude, tip="Leave these rows out of the fit (X). They stay in the data."
        )
        self.delete_button = button("Delete", self._delete)
        self.restore_button = button("Restore", self.restore)
        self.why = link(
            "Why?",
            lambda: state.set_view(tab="predict", question="why"),
            tip="See each feature's part in this row's prediction.",
        )
        self.clear_button = link("Clear", lambda: state.select(None))
        buttons = (
            self.why,
            self.reason,
            self.exclude_button,
            self.delete_button,
            self.restore_button,
            self.clear_button,
        )
        self.setLayout(row(self.summary, STRETCH, *buttons))
        keep_in_step(self._refresh, state.selection_changed, state.document_changed)

    def exclude(self) -> None:
        state = self._state
        if state.selection is not None:
            state.edit("Exclude rows", state.document.excluding(state.selection, self.reason.text().strip()))
            self.reason.clear()
            state.select(None)

    def restore(self) -> None:
        """Bring back the selected rows or, with none selected, every excluded row."""
        state = self._state
        mask = (
            np.ones(state.document.table.n_rows, dtype=bool) if state.selection is None else state.selection
        )
        state.edit("Restore rows", state.document.restoring(mask))
        state.select(None)

    def _delete(self) -> None:
        state = self._state
        if (mask := state.selection) is not None:
            state.select(None)
            left = state.document.without_added(mask)
            state.edit("Delete rows", left if left.table.n_rows else left.with_added_row())

    def _refresh(self) -> None:
        state, document, mask = self._state, self._state.document, self._state.selection
        self.setVisible(mask is not None)
        if mask is None:
            return
        selected = int(np.count_nonzero(mask))
        restorable = sum(int(np.count_nonzero(mask[each.rows])) for each in document.spec.exclusions)
        subject = row_name(document.table, int(mask.argmax())) if selected == 1 else counted(selected, "row")
        self.summary.setText(f"{subject} selected")
        self.why.setVisible(selected == 1 and state.suspended_work is None)
        self.reason.setVisible(selected > restorable)
        self.exclude_button.setVisible(selected > restorable)
        added = document.added_rows and np.array_equal(document.among_added(mask), mask)
        self.delete_button.setVisible(bool(added))
        self.restore_button.setVisible(restorable > 0)
