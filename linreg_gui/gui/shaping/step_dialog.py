"""What the dialogs for steps share: each change is tried on the whole table, and shown before it is made."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPushButton, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.data_grid.grid import GridView, Rows
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import button, label, set_role
from linreg_gui.gui.widgets.dialog import Dialog
from linreg_gui.gui.widgets.keys import ENTER_KEYS
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.shaped_table import QUICK_ROWS, Stage, stages_of
from linreg_gui.model.table import Column, Table
from linreg_gui.present.scenes.data_table import ShownColumn


class StepDialog(Dialog):
    def __init__(self, parent: QWidget, state: AppState, title: str, verb: str) -> None:
        super().__init__(parent, title)
        self.state, self.document, self._worker = state, state.document, state.previewing
        # The document as it would be, and the name of that step under Undo.
        self.outcome: Document | None = None
        self.step = title
        self._accept_when_ready = False
        self.message = label(role="muted", wrap=True)
        self.apply_button = button(verb, self.accept, "primary")
        self.finished.connect(self._worker.abandon)
        # A file that finishes loading takes away what the dialog was about.
        state.document_changed.connect(self.close)

    def attempt(self, change: Callable[[Document], Document]) -> None:
        self.outcome, document = None, self.document
        quick = document.unshaped.n_rows <= QUICK_ROWS
        self._worker.run(lambda _: change(document), self._worked, self.refuse, quick=quick)

    def show_outcome(self, outcome: Document) -> None:
        """Called with each change that works."""

    def stage_in(self, outcome: Document, position: int | None) -> Stage:
        """The new step, or the one edited. An edit may put steps before it, so count from the end."""
        return stages_of(outcome.table)[-1 if position is None else position - len(self.document.recipes)]

    def refuse(self, refusal: Refusal) -> None:
        self.withhold(getattr(refusal, "reason", str(refusal)), "warning")

    def withhold(self, reason: str, role: str = "muted") -> None:
        """There is nothing to apply yet."""
        self._worker.abandon()
        self.outcome, self._accept_when_ready = None, False
        self.apply_button.setEnabled(False)
        self.say(reason, role)

    def say(self, text: str, role: str = "muted") -> None:
        self.message.setText(text)
        set_role(self.message, role)

    def accept(self) -> None:
        outcome, self._accept_when_ready = self.outcome, self._worker.task is not None
        if outcome is not None:
            super().accept()
            self.state.edit(self.step, outcome)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        if event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif isinstance(focused, QPushButton):
            focused.click()
        else:
            self.accept()

    def _worked(self, outcome: Document) -> None:
        self.outcome = outcome
        self.apply_button.setEnabled(True)
        self.show_outcome(outcome)
        if self._accept_when_ready:
            self.accept()


class Preview(GridView):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Preview")
        self.setMinimumHeight(state.look.px(200))

    def show_columns(
        self,
        table: Table,
        columns: Sequence[Column],
        made: Sequence[Column] = (),
        order: np.ndarray | None = None,
    ) -> None:
        """The columns that were `made` stand out from the rest."""
        self.show_rows([ShownColumn(each, made=each in made) for each in columns], Rows(table, order))
        self.measure_again()
