"""The answer at a glance, above the plots: the equation, how well it fits, and anything odd about it."""

from __future__ import annotations

import re

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.state.app_state import AppState, Message
from linreg_gui.gui.state.look import BODY, GAP, LARGE, PAD, TIGHT, TITLE
from linreg_gui.gui.widgets.banner import Banner
from linreg_gui.gui.widgets.basic import column, label, tooltip
from linreg_gui.gui.widgets.explanation_card import explain_figures
from linreg_gui.gui.widgets.steady_height import Steady
from linreg_gui.gui.widgets.styling import font
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.formatting.numbers import MINUS, number, share
from linreg_gui.present.results.equation import equation
from linreg_gui.present.results.tables import rows_used

_MOST_TERMS, _MOST_LINES, _MOST_IN_TOOLTIP = 16, 3, 60
# Every space but those before a term's sign and round a times sign.
_WITHIN_TERM = re.compile(f"(?<!×) (?![+{MINUS}×] )")
_TERMS_A_LINE = 6
_MOST_NOTICES = 3


class Headline(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._style = ""
        self.equation = label(wrap=True)
        self.equation.setObjectName("equation")
        self.equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.figures = label(role="muted", wrap=True)
        self.explainer = explain_figures(self.figures, state)
        self.notices = label(role="small", wrap=True)
        self.trouble = Banner(state, closable=False)
        layout = column(self.equation, self.figures, self.notices, self.trouble, gap=TIGHT)
        layout.setContentsMargins(PAD, PAD - 2, PAD, GAP - 2)
        self._steady = Steady(layout)
        self.setLayout(column(self._steady))
        state.result_changed.connect(self._refresh)
        state.look_changed.connect(self._refresh)
        state.activity_changed.connect(self._refresh)
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._refresh()

    def _invitation(self) -> tuple[str, str] | None:
        """What stands in for the equation and figures while there is no line yet, or it is to be guessed."""
        state = self._state
        if state.activity is not None and (invitation := state.activity.invitation()):
            return invitation
        if not state.document.table.n_rows:
            return "A blank canvas", "To add points, choose Move points in the Teach menu."
        return None

    def _refresh(self) -> None:
        state, result = self._state, self._state.result
        invitation = self._invitation()
        self.equation.setToolTip("")
        # The figures' explanations quote the fit.
        self.figures.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, invitation is not None)
        if invitation is not None:
            self.equation.setText(invitation[0])
            self.figures.setText(invitation[1])
            self.notices.hide()
            self.trouble.show_message(None)
            self._fit_type()
            return
        self.equation.setText(self._equation(result) if result else "No fit" if state.refusal else "Fitting…")
        if result and self.equation.text().endswith(("term", "terms")):
            self.equation.setToolTip(tooltip(equation(result, _MOST_IN_TOOLTIP)))
        self.figures.setText(_figures(result) if result else "")
        messages = [notice.message for notice in result.notices] if result else []
        if state.activity is not None and state.activity.hides_notices():
            messages = []
        more = len(messages) - _MOST_NOTICES
        self.notices.setText(
            " ".join([*messages[:_MOST_NOTICES], f"Hover for {more} more."] if more > 0 else messages)
        )
        self.notices.setToolTip(tooltip("\n".join(messages[:30])) if more > 0 else "")
        self.notices.setVisible(bool(messages))
        way_out = (("Undo", state.history.undo),) if state.history.count() else ()
        self.trouble.show_message(Message(str(state.refusal), way_out) if state.refusal else None)
        self._fit_type()

    def _equation(self, result: Result) -> str:
        """In front of a class it keeps to one large line, so that the plots hold still under it."""
        look, room = self._state.look, self.width() - 2 * PAD
        metrics = QFontMetrics(font(look, TITLE, bold=True))
        activity = self._state.activity
        one_line = look.scale > 1 or (activity is not None and activity.one_line_equation)
        most = min(result.rank, _TERMS_A_LINE if one_line else _MOST_TERMS)
        plain = QFontMetrics(font(look))
        for terms in range(most, 2, -1):
            text = equation(result, terms)
            if metrics.horizontalAdvance(text) <= room:
                return text
            if not one_line:
                text = _WITHIN_TERM.sub("\N{NO-BREAK SPACE}", text)
                height = plain.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, text).height()
                if height < (_MOST_LINES + 0.5) * plain.lineSpacing():
                    return text
        return equation(result, 2)

    def _fit_type(self) -> None:
        """The largest type that keeps a short equation to one line and a long one to a few."""
        look, room = self._state.look, self.width() - 2 * PAD
        length = QFontMetrics(font(look, TITLE, bold=True)).horizontalAdvance(self.equation.text())
        size = TITLE if length <= room else LARGE if length * LARGE / TITLE <= 1.6 * room else BODY
        style = f"font-size: {look.px(size)}px; font-weight: {400 if size == BODY else 600}"
        if style != self._style:
            self._style = style
            self.equation.setStyleSheet(style)
        self._steady.settle()


def _figures(result: Result) -> str:
    centring = "" if result.spec.formula.intercept else " (uncentred)"
    figures = [
        f"R²{centring} {share(result.summary.r2)}",
        f"RSE {number(result.summary.sigma)}",
        rows_used(result),
    ]
    if result.test:
        figures += [f"Test R² {share(result.test.r2)}", f"Test MSE {number(result.test.mse)}"]
    return "   ·   ".join(figure.replace(" ", "\N{NO-BREAK SPACE}") for figure in figures)
