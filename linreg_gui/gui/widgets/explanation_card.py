"""A card that explains a statistic while the pointer rests on it or the keyboard focus is on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QHelpEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractScrollArea, QLabel, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, SMALL, TIGHT, Look
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.tables.explanations import explain_statistic
from linreg_gui.present.tables.glossary import Explanation

from .toast import floating_card

# The explanations for a place in the widget, or for its current item if given None, and the area they cover.
Finder = Callable[[QPoint | None], tuple[Sequence[Explanation], QRect]]

_WIDTH = 350
_TABS = (Qt.Key.Key_Tab, Qt.Key.Key_Backtab)
_DISMISSING = (QEvent.Type.Leave, QEvent.Type.FocusOut, QEvent.Type.Hide, QEvent.Type.Wheel)


class Explainer(QObject):
    def __init__(self, widget: QWidget, state: AppState, find: Finder) -> None:
        super().__init__(widget)
        self.card: QLabel | None = None
        self._widget, self._state, self._find = widget, state, find
        self._surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        self._surface.setMouseTracking(True)
        for watched in {widget, self._surface}:
            state.filter_events(watched, self)
        state.result_changed.connect(self.hide)

    def hide(self) -> None:
        if self.card is not None:
            self.card.hide()

    def show(self, at: QPoint | None = None) -> None:
        explanations, area = self._find(at) if self._state.result else ((), QRect())
        if not explanations:
            self.hide()
            return
        window, look = self._widget.window(), self._state.look
        if self.card is None:
            self.card = floating_card(window)
            self.card.setWordWrap(True)
            self.card.setTextFormat(Qt.TextFormat.RichText)
        self.card.setText("<hr>".join(_as_html(explanation, look) for explanation in explanations))
        self.card.ensurePolished()
        room = window.width() - 2 * GAP
        width = min(look.px(_WIDTH), room)
        width = width if self.card.heightForWidth(width) <= window.height() - 2 * GAP else room
        height = self.card.heightForWidth(width)
        # Beside the widget where there is room, so that it hides none of the neighbouring figures.
        corner = self._surface.mapTo(window, QPoint(0, area.top()))
        x, y = corner.x() - width - GAP, corner.y()
        x, y = (x, y) if x > width else (min(corner.x(), GAP + room - width), y + area.height() + TIGHT)
        self.card.setGeometry(x, max(0, min(y, window.height() - height - GAP)), width, height)
        self.card.show()
        self.card.raise_()
        if at is None:
            self._widget.setAccessibleDescription(" ".join(" ".join(vars(e).values()) for e in explanations))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind, showing = event.type(), self.card is not None and self.card.isVisible()
        if isinstance(event, QHelpEvent) and kind == QEvent.Type.ToolTip and watched is self._surface:
            self.show(event.pos())
            return True
        if kind == QEvent.Type.MouseMove and showing and watched is self._surface:
            self.show(event.position().toPoint())  # type: ignore[attr-defined]
        elif kind in _DISMISSING:
            self.hide()
        elif isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyRelease:
            # By the release, the key has moved the current item or the focus. Focus alone is no request:
            # it also arrives when a neighbour is hidden.
            if event.key() == Qt.Key.Key_Escape:
                self.hide()
            elif event.key() in _TABS or Qt.Key.Key_Home <= event.key() <= Qt.Key.Key_PageDown:
                self.show()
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
