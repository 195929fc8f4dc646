"""The features of a large model, the most important first. Each opens to its coefficients."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListView

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP, TIGHT
from linreg_gui.gui.widgets.basic import STRETCH, column, heading, label, row
from linreg_gui.gui.widgets.explanation_card import Explainer
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.present.results.effect_lines import (
    FeatureLine,
    LevelLine,
    feature_lines,
    level_lines,
)
from linreg_gui.present.tables.answer_tables import SHARE
from linreg_gui.present.tables.explanations import explain_coefficient
from linreg_gui.present.tables.glossary import Explanation

from .effect_rows import ARROW, EffectPainter, EffectRows
from .painted_list import CHOOSING_KEYS, PaintedList
from .result_section import ResultSection, all_tables_link, lists_effects

# The list takes whatever the sentences and the checks leave, but no less than this many pixels.
_LEAST_HEIGHT = 218


class _View(PaintedList):
    """A click, Space or Enter chooses a row. Its arrow, Right and Left open and close it."""

    chosen = Signal(int)
    # Carries the row, and whether to open it, or None to switch.
    unfolded = Signal(int, object)
    least = arrow = 0

    def sizeHint(self) -> QSize:
        return QSize(1, self.least)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        at = event.position().toPoint()
        if (i := self.indexAt(at).row()) >= 0 and event.button() == Qt.MouseButton.LeftButton:
            if at.x() < self.arrow:
                self.unfolded.emit(i, None)
            else:
                self.chosen.emit(i)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        i, key = max(self.currentIndex().row(), 0), event.key()
        if key in CHOOSING_KEYS:
            self.chosen.emit(i)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.unfolded.emit(i, key == Qt.Key.Key_Right)
        else:
            super().keyPressEvent(event)


class EffectList(ResultSection):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.rows = EffectRows(self)
        self._painter = EffectPainter(self.rows, state)
        self.view = view = _View("Effects", self.rows, self._painter)
        view.setAccessibleDescription("Space puts a feature in focus. Right opens its coefficients.")
        view.chosen.connect(self._choose)
        view.unfolded.connect(self._unfold)
        self.explainer = Explainer(view, state, self._explain)
        self._title = label(role="small")
        self._header = row(heading("Effects"), self._title, STRETCH, all_tables_link(state))
        self.setLayout(column(self._header, view, gap=TIGHT))
        self.follower = Follower(
            self,
            state,
            self._prepare,
            self._draw,
            lambda _: self._draw(None),
            wanted=lambda: lists_effects(state.result),
            slow=True,
            # The overview has then worked out the same effects.
            low_priority=True,
        )
        state.without_selection_changed.connect(self.follower.refresh)
        state.document_replaced.connect(self.rows.opened.clear)
        state.on_view(["focus"], self._show_focus)

    def _prepare(self, snapshot: Snapshot, progress: Progress) -> tuple[Result, list[FeatureLine]]:
        without = self.state.without_selection
        same = without is not None and without.spec.formula == snapshot.result.spec.formula
        return snapshot.result, feature_lines(snapshot.result, without if same else None, progress)

    def _draw(self, found: tuple[Result, list[FeatureLine]] | None) -> None:
        self.caught_up()
        lines: list[FeatureLine | LevelLine] = []
        if found is not None:
            self._title.setText(f"and share of {found[0].family.explained_name}")
            for line in found[1]:
                name = line.effect.feature
                lines += [line, *(level_lines(found[0], name) if name in self.rows.opened else ())]
        if self.view.currentIndex().row() >= len(lines):
            self.view.setCurrentIndex(self.rows.index(0))
        self.rows.show_lines(lines)
        look, whole = self.state.look, sum(map(self._painter.height, lines)) + 2
        self.view.least, self.view.arrow = min(whole, look.px(_LEAST_HEIGHT)), look.px(ARROW)
        self.view.setMinimumHeight(self.view.least)
        self.view.setMaximumHeight(whole)
        self.setMaximumHeight(whole + self._header.sizeHint().height() + GAP)
        self.view.updateGeometry()

    def _feature_at(self, i: int) -> str | None:
        if i >= len(self.rows.lines):
            return None
        return line.effect.feature if isinstance(line := self.rows.lines[i], FeatureLine) else line.feature

    def _choose(self, i: int) -> None:
        """Choosing the focus again goes back to all the features."""
        if (name := self._feature_at(i)) is not None:
            again = name == self.state.view.focus and isinstance(self.rows.lines[i], FeatureLine)
            self.state.set_focus(None if again else name)

    def _unfold(self, i: int, wanted: bool | None) -> None:
        if (name := self._feature_at(i)) is not None:
            opened = name not in self.rows.opened if wanted is None else wanted
            (self.rows.opened.add if opened else self.rows.opened.discard)(name)
            self.follower.redraw()
            self._go_to(
                name, QListView.ScrollHint.PositionAtTop if opened else QListView.ScrollHint.EnsureVisible
            )

    def _go_to(self, name: str | None, place: QListView.ScrollHint) -> None:
        i = next((i for i in range(len(self.rows.lines)) if self._feature_at(i) == name), None)
        if i is not None:
            self.view.setCurrentIndex(self.rows.index(i))
            self.view.scrollTo(self.rows.index(i), place)

    def _show_focus(self) -> None:
        self.view.viewport().update()
        if self._feature_at(max(self.view.currentIndex().row(), 0)) != self.state.view.focus:
            self._go_to(self.state.view.focus, QListView.ScrollHint.EnsureVisible)

    def _explain(self, at: QPoint | None) -> tuple[list[Explanation], QRect]:
        i = self.view.row_at(at)
        if self.follower.scene is None or not 0 <= i < len(self.rows.lines):
            return [], QRect()
        line, area = self.rows.lines[i], self.view.visualRect(self.rows.index(i))
        if isinstance(line, FeatureLine):
            return [replace(SHARE, title=f"{line.effect.feature}: {line.effect.brief}")], area
        if (j := line.position) is None:
            return [], area
        return [explain_coefficient(self.follower.scene[0], j, key) for key in ("estimate", "interval")], area
