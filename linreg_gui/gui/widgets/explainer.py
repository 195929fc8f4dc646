"""A tooltip that explains a statistic while the pointer rests on it or the keyboard focus is on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QCursor, QHelpEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import SMALL, TIGHT, Look
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.tables.explanations import explain_statistic
from linreg_gui.present.tables.glossary import Explanation

# The explanations for a place in the widget, or for its current item if given None, and the area they cover.
Finder = Callable[[QPoint | None], tuple[Sequence[Explanation], QRect]]

_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
# In pixels, at the usual size of type.
_TALLEST_TIP = 300


class Explainer(QObject):
    def __init__(self, widget: QWidget, state: AppState, find: Finder) -> None:
        super().__init__(widget)
        self._widget, self._state, self._find = widget, state, find
        self._surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        for watched in {widget, self._surface}:
            state.filter_events(watched, self)
        state.result_changed.connect(QToolTip.hideText)

    def show(self, at: QPoint | None = None) -> None:
        explanations, area = self._find(at) if self._state.result else ((), QRect())
        text = "<hr>".join(_as_html(explanation, self._state.look) for explanation in explanations)
        place = self._place_for_keyboard() if at is None else self._surface.mapToGlobal(at)
        QToolTip.showText(place, text, self._surface, area)
        if at is None:
            self._widget.setAccessibleDescription(" ".join(" ".join(vars(e).values()) for e in explanations))

    def _place_for_keyboard(self) -> QPoint:
        """Under the whole widget, and under a pointer that rests there, as that would close the tooltip."""
        place, pointer = self._widget.mapToGlobal(self._widget.rect().bottomLeft()), QCursor.pos()
        if 0 < pointer.y() - place.y() < self._state.look.px(_TALLEST_TIP):
            place.setY(pointer.y())
        return place

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and watched is self._surface:
            self.show(event.pos())
            return True
        # By the release, the key has moved the current item or the focus. Focus alone is no request:
        # it also arrives when a neighbour is hidden.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyRelease:
            if event.key() in _TABS or Qt.Key.Key_Home <= event.key() <= Qt.Key.Key_PageDown:
                self.show()
            else:
                QToolTip.hideText()
        return False


def explain_figures(figures: QWidget, state: AppState) -> Explainer:
    """For a widget that shows R², the RSE and any test R² together."""

    def find(_: QPoint | None) -> tuple[list[Explanation], QRect]:
        result = state.result
        assert result is not None
        words = words_for(result)
        keys = (*words.headline, words.held_out) if result.test else words.headline
        return [explain_statistic(result, key) for key in keys], figures.rect()

    figures.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return Explainer(figures, state, find)


def _as_html(explanation: Explanation, look: Look) -> str:
    title, meaning, formula, excel, r = map(escape, vars(explanation).values())
    spaced = f"margin: {TIGHT}px 0 0 0"
    return (
        f'<p style="margin: 0"><b>{title}</b></p><p style="{spaced}">{meaning}</p>'
        f'<p style="{spaced}; color: {look.accent}">{formula}</p>'
        f'<p style="{spaced}; color: {look.muted}; font-size: {look.px(SMALL)}px">'
        f"Excel: {excel}<br>R: {r}</p>"
    )
