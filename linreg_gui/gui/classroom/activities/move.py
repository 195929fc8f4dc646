"""Hands on: add, drag and delete points, with the axes held still and a ghost of the line before."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLayout

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.state.look import LARGE
from linreg_gui.gui.views.fit_page import FitPage
from linreg_gui.gui.widgets.basic import STRETCH, ElidedLabel, button, row, tooltip
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.teaching.line_loss import is_straight, lone_feature
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.scenes.fit import FitScene

from .base import Activity, framed, given_frame, needs_line
from .point_edits import with_new_point, with_point, without_points

_BLANK = ((0.0, 10.0), (0.0, 10.0))
_ROOM = 0.15
_FEW_SPARE_ROWS = 3
# What one key press moves, as a share of the plot.
_NUDGE = 0.02


class Move(Activity[str]):
    """Its figures are the name of the feature."""

    drawing_keys = ("frame",)
    keeps_controls = True
    without_squares = "A yes or a no has no height to drag. Change it on the Data tab."

    def __init__(self, page: FitPage) -> None:
        super().__init__(page)
        self.ghost: tuple[np.ndarray, np.ndarray] | None = None
        self._latest: FitScene | None = None
        self._held: tuple[Range, Range] | None = None
        # The columns along the two axes.
        self._names = ("", "")
        self._subject: object = None
        self._dragged: int | None = None
        self._ghost_is_set = False
        self._keys = [
            QShortcut(QKeySequence(key), self.canvas, run, context=Qt.ShortcutContext.WidgetShortcut)
            for key, run in (
                ("Delete", self._delete),
                ("Backspace", self._delete),
                ("A", self._add_in_middle),
                ("N", self._select_next),
            )
        ]
        # The keys wait for the first drawing, which takes a moment on a long table.
        self.withdraw()
        self.state.selection_changed.connect(self._show_selection)

    def controls(self) -> QLayout:
        self.readout.hide()
        hint = ElidedLabel("Click to add a point, drag to move one. This edits the data.", "small")
        hint.setToolTip(tooltip("Keys: A adds a point, N selects the next, Shift and the arrows move it."))
        self.delete = button(
            "Delete selected",
            self._delete,
            tip="Points you added are removed. Rows of the data are only excluded.",
        )
        undo = button("Undo", self.state.history.undo)
        done = button("Done", lambda: self.state.set_view(activity=None))
        return row(self.tool("edit", undo, self.delete, hint), STRETCH, self.tool("done", done))

    def invitation(self) -> tuple[str, str] | None:
        document = self.state.document
        if not document.table.n_rows == document.added_rows < 2:
            return None
        if document.added_rows:
            return "One point", "Add another, and there is a line."
        return "A blank canvas", "Two points make a line. From the third on, it has to compromise."

    def hides_notices(self) -> bool:
        """On a canvas they would come and go with the first few clicks, and move the plot each time."""
        return self.state.document.added_rows == self.state.document.table.n_rows

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> str:
        feature, target = lone_feature(snapshot.result), snapshot.result.target
        if feature is None or not target.is_column or target.name == feature:
            raise needs_line(
                snapshot.result, "Points can be moved when the plot shows two columns as they are."
            )
        for name in (feature, target.name):
            snapshot.document.editable(name)
        return feature

    def draw(self, scene: FitScene, figures: str) -> None:
        self._names = figures, scene.result.target.name
        look, frame = self.state.look, self._frame(scene)
        before, self._latest = self._latest, scene
        if before is not None and before.result is not scene.result and not self._ghost_is_set:
            self.ghost = _across(before, frame[0]) if before.result.rank > 1 else None
            self._ghost_is_set = self._dragged is not None
        if self.ghost is None and (earlier := self.state.view.earlier_line):
            self.ghost = np.array(frame[0]), earlier[0] + earlier[1] * np.array(frame[0])
        keys = [Key("Before", look.excluded, line=SOLID)] if self.ghost else []
        reach = (frame[1][1] - frame[1][0]) / 4
        plots = self.page.draw(
            framed(scene, *frame), replace(self.page.shown(scene, _FEW_SPARE_ROWS), strip_reach=reach), keys
        )
        with plots[0].sketch("ghost", 15) as sketch:
            if self.ghost is not None:
                sketch.line(*self.ghost, look.excluded, 2.4, SOLID, 0.8)
            if scene.result.rank > 1 and is_straight(scene.result):
                sketch.line(*_across(scene, frame[0]), look.fit, 1.2, DASHED)
        self._arm()

    def withdraw(self) -> None:
        self.canvas.viewport().unsetCursor()
        for key in self._keys:
            key.setEnabled(False)
        self._held = self._latest = self.ghost = None
        self._let_go()

    def drag(self, plot: Plot, event: Any) -> bool:
        if event.isStart():
            self._dragged = plot.row_at(event.buttonDownScenePos()) if plot is self.canvas.plots[0] else None
        if self._dragged is None or self._dragged >= self.state.document.table.n_rows:
            return False
        values = self._values(plot.to_data(event.scenePos()))
        self.state.edit(
            "Move a point", with_point(self.state.document, self._dragged, values), "move a point"
        )
        if event.isFinish():
            self._let_go()
        return True

    def click(self, plot: Plot, event: Any) -> bool:
        if plot is not self.canvas.plots[0] or plot.row_at(event.scenePos()) is not None:
            return event.double()
        self._add(plot.to_data(event.scenePos()))
        return True

    def nudge(self, across: int, up: int) -> None:
        state = self.state
        if self.figures is None or state.selection is None or np.count_nonzero(state.selection) != 1:
            return
        chosen, view = int(state.selection.argmax()), self.canvas.plots[0].vb.viewRect()
        x, y = (state.document.table[name].values[chosen] for name in self._names)
        if np.isfinite(x + y):
            at = QPointF(x + across * _NUDGE * view.width(), y + up * _NUDGE * view.height())
            name = self._names[1 if up else 0]
            state.edit("Move a point", with_point(state.document, chosen, {name: self._values(at)[name]}))

    def _clear(self, reason: Refusal | None) -> None:
        held = self._held
        super()._clear(reason)
        document = self.state.document
        formula = document.spec.formula
        plain = len(formula.features) == 1 and formula.target.is_column
        if reason is None and not document.table.n_rows and plain:
            self._names = formula.features[0], formula.target.name
            self._subject = (document.source, self._names)
            self._held = given_frame(self.state.view) or held or _BLANK
            self._draw_blank(*self._held)

    def _draw_blank(self, across: Range, up: Range) -> None:
        plot, look = self.canvas.single(), self.state.look
        plot.set_up(Axis(self._names[0]), Axis(self._names[1]), across, up)
        plot.tool = self
        # The key takes its place now, so that the first point lands where it was clicked.
        self.canvas.show_keys([Key("Fitted", look.fit, line=SOLID)])
        with plot.over as over:
            over.text(sum(across) / 2, sum(up) / 2, "Click anywhere to add a point", look.accent, size=LARGE)
        self._controls.show()
        self._arm()

    def _arm(self) -> None:
        self.canvas.viewport().setCursor(Qt.CursorShape.CrossCursor)
        for key in self._keys:
            key.setEnabled(True)
        self._show_selection()

    def forget(self) -> None:
        self._subject = self._held = None
        self._let_go()

    def _let_go(self) -> None:
        if self._dragged is not None:
            self.state.end_gesture()
        self._dragged, self._ghost_is_set = None, False

    def _frame(self, scene: FitScene) -> tuple[Range, Range]:
        """The axes stay as they are for as long as they hold every point."""
        cloud, subject = scene.panels[0].cloud, (self.state.fitted_document.source, self._names)
        if subject != self._subject:
            self._subject, self._held, self._latest, self.ghost = subject, None, None, None
        for frame in (self._held, given_frame(self.state.view)):
            if frame and (self._dragged is not None or len(cloud.within(*frame)) == len(cloud)):
                self._held = frame
                return frame
        self._held = span(cloud.x, margin=_ROOM), span(cloud.y, margin=_ROOM)
        return self._held

    def _values(self, at: QPointF) -> dict[str, float]:
        """A place in view, with no more digits than a pointer can give."""
        values = {}
        ranges = self.canvas.plots[0].vb.viewRange()
        for name, value, (low, high) in zip(self._names, (at.x(), at.y()), ranges, strict=True):
            edge = (high - low) / 100
            values[name] = round(min(max(value, low + edge), high - edge), -math.floor(math.log10(edge / 5)))
        return values

    def _add(self, at: QPointF) -> None:
        with self.state.reporting():
            self.state.edit("Add a point", with_new_point(self.state.document, self._values(at)))

    def _add_in_middle(self) -> None:
        self._add(self.canvas.plots[0].vb.viewRect().center())
        self.state.select_rows([self.state.document.table.n_rows - 1])

    def _select_next(self) -> None:
        rows, mask = self.canvas.plots[0].cloud.rows, self.state.selection
        if rows is not None and len(rows):
            after = 0 if mask is None else int(np.searchsorted(rows, mask.argmax(), "right"))
            self.state.select_rows([rows[after % len(rows)]])

    def _delete(self) -> None:
        if (mask := self.state.selection) is not None:
            self.state.select(None)
            self.state.edit("Delete points", without_points(self.state.document, mask))

    def _show_selection(self) -> None:
        self.delete.setEnabled(self.state.selection is not None)


def _across(scene: FitScene, ends: Range) -> tuple[np.ndarray, np.ndarray]:
    """The fitted curve or, if it is straight, the line from one end to the other."""
    curve = scene.panels[0].curves[0]
    x, y = curve.x, curve.prediction.fit
    if not is_straight(scene.result):
        return x, y
    return np.array(ends), y[0] + scene.result.coefficients.estimate[1] * (np.array(ends) - x[0])
