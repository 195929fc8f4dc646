"""The one object that panels and plots know: the document, the selection and the latest result."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from linreg_gui.document import Document, Example
from linreg_gui.files.export.file_names import source_files
from linreg_gui.model import Spec, Table
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.shaped_table import groups_of
from linreg_gui.source import FileSource
from linreg_gui.view_settings import DEFAULT_VIEW, ViewSettings

from .activity import ShownActivity
from .background import Background
from .history import NO_PAST, History, Past
from .look import LIGHT, Look
from .quick import is_quick

# Stands in while the file that the app was started with is read.
NOTHING_YET = Document(Table.from_mapping({"y": []}), Example("Opening"), Spec(Formula.of("y")))


@dataclass(frozen=True)
class Work:
    """The user's own work, while a lesson has the window."""

    document: Document
    view: ViewSettings
    selection: np.ndarray | None
    past: Past


class AppState(Background):
    document_changed = Signal()
    # Another document took this one's place, with no way back by undo.
    document_replaced = Signal()
    # The work was set aside for a visit, or has come back.
    suspension_changed = Signal()
    result_changed = Signal()
    selection_changed = Signal()
    without_selection_changed = Signal()
    # Carries the set of keys that changed.
    view_changed = Signal(object)
    # Another activity is shown, or it asks something else of the window.
    activity_changed = Signal()
    look_changed = Signal()

    def __init__(
        self,
        document: Document,
        parent: QObject | None = None,
        *,
        look: Look = LIGHT,
        result: Result | None = None,
    ) -> None:
        """A `result` of the document spares the first fit."""
        super().__init__(parent)
        self.document = document
        self.look = look
        # The newest finished fit and the document it belongs to. They lag `document` while a fit runs.
        self.result = result
        self.fitted_document = document
        self.refusal: Refusal | None = None
        # A mask over the document's rows, or None if nothing is selected.
        self.selection: np.ndarray | None = None
        self._among: tuple[np.ndarray, np.ndarray] | None = None
        self.without_selection: Result | None = None
        self.view = DEFAULT_VIEW
        self.activity: ShownActivity | None = None
        # Every spreadsheet that has been read since the window opened. Nothing is saved over these.
        self.files_read = source_files(document)
        self.history = History(self, self._show)
        self.suspended_work: Work | None = None
        self._fitting = self.new_worker()
        self._comparing = self.new_worker()
        self._editing = self.new_worker()
        self._refit()

    def check_not_fitting(self) -> None:
        """Whatever leaves the window must be of the model on show, and not of the one before."""
        if self.fitted_document is not self.document:
            raise Refusal("The model is still being fitted. Try again in a moment.")

    def fitted(self) -> tuple[Document, Result]:
        self.check_not_fitting()
        if self.result is None:
            raise Refusal("There is no fitted model yet. Put the model right first.")
        return self.document, self.result

    def edit(self, label: str, document: Document, gesture: str | None = None) -> None:
        """Make an undoable change. Edits with the same `gesture` are one step, until `end_gesture`."""
        if document != self.document:
            self.history.record(label, self.document, document, gesture)

    def edit_in_background(
        self,
        label: str,
        change: Callable[[Document], Document],
        title: str,
        quick: bool,
        *,
        done: Callable[[], None] = lambda: None,
        refused: Callable[[Refusal], None] | None = None,
    ) -> None:
        """The change is dropped if the document has moved on meanwhile."""
        old = self.document

        def finish(new: Document) -> None:
            if self.document is old:
                self.edit(label, new)
                done()

        self._editing.run(lambda _: change(old), finish, refused or self.report, quick=quick, title=title)

    def end_gesture(self) -> None:
        self.history.end_gesture()

    def replace_document(self, document: Document, view: ViewSettings | None = None) -> None:
        """Start afresh on other work. Without a `view`, only the open tab carries over."""
        self.come_back()
        self._replace(document, view)

    def visit(self, document: Document, view: ViewSettings) -> None:
        """Show a scene that is not the user's work, which waits in `suspended_work` until `come_back`."""
        if self.suspended_work is None:
            self.suspended_work = Work(self.document, self.view, self.selection, self.history.past())
            self.suspension_changed.emit()
        self._replace(document, view)

    def come_back(self) -> None:
        if (work := self.suspended_work) is not None:
            self._replace(work.document, work.view, work.past)
            self.select(work.selection)
            self.suspended_work = None
            self.suspension_changed.emit()

    def _replace(self, document: Document, view: ViewSettings | None, past: Past = NO_PAST) -> None:
        self.loading.abandon()
        self.history.restore(past)
        if self.document is not NOTHING_YET:
            self.message_posted.emit(None)
        self.select(None)
        self.document, self.result, self.refusal = document, None, None
        self._show_view(view or ViewSettings(tab=self.view.tab))
        self.document_replaced.emit()
        self._show(document)
        if self.result is None and self.refusal is None:
            self.result_changed.emit()

    def select(self, mask: np.ndarray | None, among: tuple[np.ndarray, np.ndarray] | None = None) -> None:
        """`among` is some rows and the answer of `selected_among` for them, if that is known already."""
        chosen = mask if mask is not None and len(mask) == self.document.table.n_rows and mask.any() else None
        if chosen is not None or self.selection is not None:
            self.selection, self._among = chosen, among
            self.selection_changed.emit()
            self._compare()

    def mask_from(self, start: np.ndarray | None) -> np.ndarray:
        """A new mask over the rows. It begins as `start`, if that still fits them."""
        n_rows = self.document.table.n_rows
        return start.copy() if start is not None and len(start) == n_rows else np.zeros(n_rows, dtype=bool)

    def select_rows(self, rows: np.ndarray | list[int]) -> None:
        mask = self.mask_from(None)
        mask[rows] = True
        self.select(mask)

    def selected_among(self, rows: np.ndarray) -> np.ndarray:
        """The positions in `rows` that are selected. Plots that show the same rows share one answer."""
        if self.selection is None:
            return np.empty(0, dtype=np.intp)
        if self._among is None or self._among[0] is not rows:
            self._among = rows, np.flatnonzero(self.selection.take(rows, mode="clip"))
        return self._among[1]

    def set_view(self, **changes: Any) -> None:
        """Change view settings. None puts a setting back to its default."""
        self._show_view(self.view.changed(**changes))

    def on_view(self, keys: Collection[str], follow: Callable[[], object]) -> None:
        """Call `follow` after any change to those settings, for as long as this state lasts."""

        def on_change(changed: set[str]) -> None:
            if not changed.isdisjoint(keys):
                follow()

        self.view_changed.connect(on_change)

    def _show_view(self, view: ViewSettings) -> None:
        if changed := set(view.differences(self.view)):
            self.view = view
            self.view_changed.emit(changed)

    def set_focus(self, feature: str | None) -> None:
        """Each feature opens on the picture that suits it."""
        self.set_view(focus=feature, picture=None)

    def set_look(self, look: Look) -> None:
        if look != self.look:
            self.look = look
            self.look_changed.emit()

    def _show(self, document: Document) -> None:
        # Another reading of a file, or another roll-up, may have its rows in another order.
        reread = isinstance(document.source, FileSource) and document.source is not self.document.source
        moved = reread or groups_of(document.table) is not groups_of(self.document.table)
        if self.selection is not None and (moved or len(self.selection) != document.table.n_rows):
            self.select(None)
        self.document = document
        self.files_read |= source_files(document)
        self.document_changed.emit()
        self._refit()

    def _refit(self) -> None:
        document, result = self.document, self.result
        if result is not None and result.table is document.table and result.spec == document.spec:
            self._fitting.abandon()
            self._finish(document, result, None)
            return
        self._fitting.run(
            lambda progress: _fitted(document, progress),
            lambda found: self._finish(document, found, None),
            lambda refusal: self._finish(document, None, refusal),
            quick=is_quick(document),
            title="Fitting",
        )

    def _finish(self, document: Document, result: Result | None, refusal: Refusal | None) -> None:
        self.fitted_document, self.result, self.refusal = document, result, refusal
        self.without_selection = None
        self.result_changed.emit()
        self._compare()

    def _compare(self) -> None:
        document, result, mask = self.fitted_document, self.result, self.selection
        if (
            result is None
            or mask is None
            or len(mask) != result.n_total
            or not (mask & result.row_selection.train).any()
        ):
            self._comparing.abandon()
            self._compared(None)
            return
        self._comparing.run(
            lambda progress: _fitted(document.excluding(mask), progress),
            self._compared,
            lambda _: self._compared(None),
            quick=is_quick(document),
        )

    def _compared(self, result: Result | None) -> None:
        if result is not self.without_selection:
            self.without_selection = result
            self.without_selection_changed.emit()


def _fitted(document: Document, progress: Progress) -> Result:
    result = fit_spec(document.table, document.spec, progress)
    # The panels read these on the GUI thread, so they are worked out here.
    _ = result.coefficients, result.summary, result.notices, result.test
    return result
