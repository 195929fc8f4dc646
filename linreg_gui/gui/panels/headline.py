"""The answer at a glance: the equation and how well it fits. Its height is fixed, so the tabs never move."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.background import Message
from linreg_gui.gui.state.follower import Follower
from linreg_gui.gui.state.look import BODY, GAP, LARGE, PAD, TIGHT, TITLE
from linreg_gui.gui.widgets.banner import Banner
from linreg_gui.gui.widgets.basic import ElidedLabel, column, keep_in_step, label, tooltip
from linreg_gui.gui.widgets.explainer import explain_figures
from linreg_gui.gui.widgets.steady_height import Steady
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import repeats
from linreg_gui.model.formulas.spec import Condition
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.teaching.line_loss import is_straight
from linreg_gui.present.results.equation import equation, equation_terms, joined, predicted
from linreg_gui.present.results.misses import median_miss
from linreg_gui.present.tables.statistics import fit_statistics
from linreg_gui.present.tables.text_table import rows_used

_MOST_TERMS, _MOST_IN_TOOLTIP = 16, 60
# A category with more coefficients than this stands as its name.
_WIDEST = 3
_LINES = 2
_NO_BREAK = "\N{NO-BREAK SPACE}"
# What the view setting "figures" chooses among.
FIGURES = {"r": "Correlation r", "r2": "R²", "rse": "RSE", "rows": "Number of rows", "test": "Test scores"}
USUAL_FIGURES = ("r2", "rse", "rows", "test")


def _opened_on_words(document: Document) -> bool:
    """A survey with no numbers cannot be fitted until some of its answers are put in order."""
    if document.spec is not document.guess:
        return False
    target = document.table[document.spec.formula.target.name]
    return len(target.levels) > 2 and repeats(target)


class Headline(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._style = ""
        # The median miss takes a pass over the rows, so it may come a little after its fit's other figures.
        self._miss = ""
        self.equation = label(wrap=True)
        self.equation.setObjectName("equation")
        self.equation.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.figures = ElidedLabel(role="muted")
        self.explainer = explain_figures(self.figures, state)
        self.trouble = Banner(state, closable=False)
        self._parts = column(self.equation, self.figures, self.trouble, gap=0)
        # The window puts this under the views, for a refusal that is too long to stand here.
        self.overflow = column()
        self._steady = Steady(self._parts)
        self.setLayout(column(self._steady))
        state.result_changed.connect(self._forget_miss)
        state.on_view(["figures", "equation"], self._refresh)
        Follower(
            self,
            state,
            lambda seen, _: median_miss(seen.result),
            self._take_miss,
            lambda _: None,
            low_priority=True,
        )
        keep_in_step(self._refresh, state.look_changed, state.activity_changed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._refresh()

    def _invitation(self) -> tuple[str, str] | None:
        """What stands in for the equation and figures while there is no line yet, or it is to be guessed."""
        state = self._state
        if state.activity is not None and (invitation := state.activity.invitation()):
            return invitation
        if state.document.is_typed and state.document.table.n_rows == 1 and state.result is None:
            return "A new table", "Type its rows in the Data tab."
        if not state.document.table.n_rows:
            return "A blank canvas", "To add points, choose Move points in the Teach menu."
        if _opened_on_words(state.document):
            return "These answers are words", "Choose a question as the Target, and score its answers."
        return None

    def _forget_miss(self) -> None:
        # During a drag it is worked out less often than the fit, and must not flicker.
        self._miss = self._miss if self._state.history.in_gesture and self._state.result else ""
        self._refresh()

    def _take_miss(self, miss: str) -> None:
        self._miss = miss
        if self._state.result is not None and self._invitation() is None:
            self.figures.setText(self._figures(self._state.result))

    def _refresh(self) -> None:
        state, result, invitation = self._state, self._state.result, self._invitation()
        refusal = None if invitation else state.refusal
        if result is None or invitation:
            text, figures = invitation or (
                ("No fit", "The reason is at the foot of the window.") if refusal else ("Fitting…", "")
            )
            size, whole = self._size_for(text) or BODY, True
        else:
            (text, size, whole), figures = self._equation(result), self._figures(result)
        self.equation.setText(text)
        self.equation.setToolTip(tooltip(equation(result, _MOST_IN_TOOLTIP)) if result and not whole else "")
        self.figures.setText(figures)
        # The figures' explanations quote the fit.
        self.figures.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents, invitation is not None)
        self.trouble.show_message(self._with_ways_out(refusal) if refusal else None)
        self._dress(size)
        self._arrange(invited=invitation is not None)

    def _with_ways_out(self, refusal: Refusal) -> Message:
        state = self._state

        def keep_positive() -> None:
            rules = (*state.document.spec.conditions, Condition(str(refusal.column), ">", ("0",)))
            state.edit("Filter the rows", state.document.with_spec(conditions=rules))

        mend = (("Filter them out", keep_positive),) if refusal.code == "not_positive" else ()
        undo = (("Undo", state.history.undo),) if state.history.count() else ()
        return Message(str(refusal), (*mend, *undo))

    def _arrange(self, invited: bool) -> None:
        view, trouble = self._state.view, self.trouble
        refused = trouble.message is not None
        here = refused and trouble.height_at(self.width() - 2 * PAD) + TIGHT <= self._steady.least
        if refused and (place := self._parts if here else self.overflow).indexOf(trouble) < 0:
            place.addWidget(trouble)
            trouble.show()
        self.equation.setHidden(here or not (view.equation or invited))
        self.figures.setHidden(here or (view.figures == () and not invited))
        self._parts.setContentsMargins(PAD, TIGHT if here else GAP, PAD, 0 if here else TIGHT)
        self._steady.settle()

    def _equation(self, result: Result) -> tuple[str, int, bool]:
        """As much of it as fits, the size of its type, and whether that is every coefficient."""
        terms, count = equation_terms(result, _MOST_TERMS, _WIDEST)
        if self._size_for(text := joined(result, terms, count)) == TITLE:
            return text, TITLE, count == result.rank
        left, room, sizes = predicted(result), self.width() - 2 * PAD, metrics(self._state.look)
        # A name that is longer than a line is cut, so that it leaves room for the coefficients.
        start, *brief = (
            sizes.elidedText(part, Qt.TextElideMode.ElideMiddle, room * 3 // 4)
            if sizes.horizontalAdvance(part) > room
            else part
            for part in (left, *terms)
        )
        unbroken = [term.replace(" ", _NO_BREAK) for term in brief]
        for shown in range(len(terms), 0, -1):
            if size := self._size_for(
                text := joined(result, unbroken[:shown], count).replace(left, start, 1)
            ):
                return text, size, shown == result.rank and (start, brief) == (left, terms)
        return self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room), BODY, False

    def _size_for(self, text: str) -> int | None:
        """The largest type in which the text fits."""
        look, room = self._state.look, self.width() - 2 * PAD
        for size, lines in ((TITLE, 1), (LARGE, _LINES), (BODY, _LINES)):
            sizes = metrics(look, size, bold=size > BODY)
            box = sizes.boundingRect(0, 0, room, 0, Qt.TextFlag.TextWordWrap, text)
            if box.width() <= room and box.height() < (lines + 0.5) * sizes.lineSpacing():
                return size
        return None

    def _dress(self, size: int) -> None:
        look = self._state.look
        style = f"font-size: {look.px(size)}px; font-weight: {400 if size == BODY else 600}"
        if style != self._style:
            self._style = style
            self.equation.setStyleSheet(style)
            height = _LINES * metrics(look, LARGE, bold=True).lineSpacing() + TIGHT
            self.equation.setFixedHeight(height)
            self.figures.setFixedHeight(look.px(BODY + GAP))
        view = self._state.view
        parts = ((self.equation, view.equation), (self.figures, view.figures != ()))
        self._steady.least = sum(part.height() for part, wanted in parts if wanted) + GAP + TIGHT

    def _figures(self, result: Result) -> str:
        chosen, statistics = self._state.view.figures, fit_statistics(result)

        def spelt(*keys: str) -> list[str]:
            """Those that this fit has, without their degrees of freedom."""
            found = filter(None, map(statistics.get, keys))
            return [f"{each.label.partition(' on ')[0]} {each.value}" for each in found]

        figures = {
            "r": spelt("r") if is_straight(result) else [],
            "r2": spelt("r2", "explained"),
            "rse": spelt("sigma"),
            "rows": [rows_used(result)],
            "test": spelt("test_r2", "test_mse", "test_log_loss"),
        }
        wanted = USUAL_FIGURES if chosen is None else chosen
        line = "   ·   ".join(text for key, texts in figures.items() if key in wanted for text in texts)
        longer = f"{line}   ·   half of the misses are under {self._miss}"
        fits = metrics(self._state.look).horizontalAdvance(longer) <= self.width() - 2 * PAD
        return longer if self._miss and fits and self._state.activity is None and chosen is None else line
