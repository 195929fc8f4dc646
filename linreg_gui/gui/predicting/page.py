"""The Predict page."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QSizePolicy, QWidget

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    holder,
    label,
    link,
    row,
    set_role,
    tooltip,
)
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.predicting.predictions import (
    centre_word,
    predicted_name,
    spelt,
    spelt_interval,
    target_column,
)
from linreg_gui.present.predicting.what_if import Case, WhatIf

from .new_cases import choose_new_cases
from .spreadsheet import copy_excel_formula
from .what_if_plots import CASE_OPACITY, CENTRE_OPACITY, WhatIfCanvas

_PLOTS_A_PAGE = 6
_ROOMY_WIDTH = 600
_HINT = "Drag in a plot, or type a value, to ask “what if?”"


class PredictPage(QWidget):
    """The case is the view setting "what_if": numbers and level names, by feature."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self._first = 0
        self.name, self.value = ElidedLabel(role="muted"), label(role="title")
        self.value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._captions = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self.centre, self.one_case = label(role="strong"), label(role="strong")
        intervals = QGridLayout()
        intervals.setHorizontalSpacing(GAP)
        intervals.setVerticalSpacing(TIGHT)
        for i, (caption, figures) in enumerate(
            zip(self._captions, (self.one_case, self.centre), strict=True)
        ):
            figures.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            intervals.addWidget(caption, i, 0)
            intervals.addWidget(figures, i, 1)
        # A long name gives way, so that the two intervals can still be told apart.
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._answer = row(column(self.name, self.value, gap=0), intervals)
        self._answer.setStretch(0, 1)
        self.note = label(role="small", wrap=True)
        top = column(self._answer, self.note, gap=0)
        top.setContentsMargins(PAD, GAP, PAD + GAP, 0)

        self.canvas = WhatIfCanvas(state, self._choose)
        self.reset = link("Reset", lambda: state.set_view(what_if=None))
        self.reset.setToolTip(
            tooltip("Put each number near its mean, and each category at its commonest level.")
        )
        self._place = label(role="small")
        earlier, later = link("‹", lambda: self._turn(-1)), link("›", lambda: self._turn(1))
        earlier.setAccessibleName("Earlier features")
        later.setAccessibleName("Later features")
        self._pager = holder(row(earlier, self._place, later, gap=0))
        actions = row(
            self._pager,
            self.reset,
            STRETCH,
            button("Copy as Excel formula", lambda: copy_excel_formula(state)),
            button("Predict a file…", lambda: choose_new_cases(self, state)),
        )
        actions.setContentsMargins(PAD, 0, PAD + GAP, 0)
        body = column(top, self.canvas, actions, gap=0)
        body.setStretchFactor(self.canvas, 1)
        self._body = holder(body)
        self.setMinimumWidth(1)
        self.setLayout(column(self._body))
        self.follower = Follower(
            self, state, lambda snapshot, _: WhatIf(snapshot.result), self._draw, self._clear
        )
        state.view_changed.connect(self._on_view_changed)
        self._clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        roomy, ways = self.width() >= self.state.look.px(_ROOMY_WIDTH), QBoxLayout.Direction
        self._answer.setDirection(ways.LeftToRight if roomy else ways.TopToBottom)

    def _choose(self, name: str, value: float | str) -> None:
        self.state.set_view(what_if={**self._chosen, name: value})

    @property
    def _chosen(self) -> dict[str, float | str]:
        return dict(self.state.view.what_if or {})

    def _on_view_changed(self, keys: set[str]) -> None:
        if "what_if" in keys:
            self.follower.redraw()

    def _turn(self, pages: int) -> None:
        if self.follower.scene is not None:
            count = -(-len(self.follower.scene.features) // _PLOTS_A_PAGE)
            self._first = (self._first + pages * _PLOTS_A_PAGE) % (count * _PLOTS_A_PAGE)
            self.follower.redraw()

    def _clear(self, *_: object) -> None:
        self.canvas.wipe()
        self._body.hide()

    def _draw(self, what_if: WhatIf) -> None:
        names = list(what_if.features)
        self._first = self._first if self._first < len(names) else 0
        shown = names[self._first : self._first + _PLOTS_A_PAGE]
        case, look = what_if.case(self._chosen, shown), self.state.look
        self._show_answer(what_if, case)
        self.canvas.draw(case, what_if.axis)
        keys = [
            Key("One new case", look.fit, opacity=CASE_OPACITY),
            Key(centre_word(what_if.predictor).capitalize(), look.fit, opacity=CENTRE_OPACITY),
            Key("Beyond the data", look.muted, opacity=0.14),
        ]
        self.canvas.show_keys(keys if shown else [])
        self._pager.setVisible(len(names) > _PLOTS_A_PAGE)
        self._place.setText(f"{self._first + 1}–{self._first + len(shown)} of {len(names)}")
        self.reset.setVisible(bool(self._chosen))
        self._body.show()

    def _show_answer(self, what_if: WhatIf, case: Case) -> None:
        predictor, level = what_if.predictor, percent(what_if.result.spec.level)
        target, centre = target_column(predictor), centre_word(predictor)
        fit, *ends = case.figures.tolist()
        self.name.setText(predicted_name(predictor))
        self.value.setText(spelt(target, fit))
        self._captions[0].setText(f"One new case like this, {level} sure:")
        self._captions[1].setText(f"{centre.capitalize()} of such cases, {level} sure:")
        self.one_case.setText(spelt_interval(target, *ends[2:]))
        self.centre.setText(spelt_interval(target, *ends[:2]))
        self.one_case.setToolTip(tooltip("The prediction interval. It adds the scatter of single cases."))
        self.centre.setToolTip(tooltip("The confidence interval. It narrows as there are more rows."))
        hint = _HINT if case.curves else "Tick a feature to see how the prediction moves with it."
        self.note.setText(f"⚠ {case.warning}" if case.warning else what_if.remarks or hint)
        set_role(self.note, "warning" if case.warning else "small")
        # The plots must not shift under a drag when a warning appears.
        self.note.setFixedHeight(self.state.look.px(34))
