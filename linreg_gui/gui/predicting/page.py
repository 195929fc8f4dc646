"""The Predict page: what a case would give, why, and what it would take to give something else."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP, PAD
from linreg_gui.gui.state.quick import is_quick
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    Picker,
    column,
    holder,
    label,
    link,
    named,
    row,
    show_text,
    wrapping_row,
)
from linreg_gui.gui.widgets.switch import Switch
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.progress import Progress
from linreg_gui.model.table import Column
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.quantities import quantity
from linreg_gui.present.formatting.row_names import row_name
from linreg_gui.present.predicting.what_if import Case, WhatIf
from linreg_gui.present.predicting.why import waterfall

from .answer import Answer
from .new_cases import choose_new_cases
from .value_editor import ValueEditor, editor_key
from .what_if_plots import CASE_OPACITY, CENTRE_OPACITY, WhatIfCanvas
from .why_plot import draw_waterfall

_MOST_PLOTS = 6
# In pixels: the least height of a page with two rows of plots, and the least width with three in a row.
_TWO_ROWS, _THREE_COLUMNS = 455, 480
_QUESTIONS = {"what_if": "What if", "why": "Why", "solve": "Solve"}
_HINTS = {
    "what_if": "Drag in a plot, or type a value, to ask “what if?”",
    "why": "Each feature's part in the gap from the average. Select a row in any view to explain that row.",
    "solve": "Type the target that you want, or drag its dashed line. The other features stay as they are.",
}


def _prepare(snapshot: Snapshot, _: Progress) -> WhatIf:
    what_if = WhatIf(snapshot.result)
    # The first case costs passes over the rows, which the window must not wait for.
    what_if.case({}, [])
    what_if.predictor.means(np.empty(0))
    return what_if


def _note(what_if: WhatIf, question: str) -> str:
    if question == "what_if" and what_if.remarks:
        return what_if.remarks
    return _HINTS[question] if what_if.features else "Tick a feature to see how the prediction moves with it."


def _spelt(feature: Feature, value: float) -> str:
    column = feature.column
    return column.levels[int(value)] if column.is_category else quantity(value, column, 6)


class PredictPage(QWidget):
    """The case is the one selected row, or else the view setting `what_if`."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state, self._explaining = state, state.new_worker()
        # Which page of plots is on show. It wraps round at either end.
        self._page = 0
        self._solved, self._plots_a_page = "", _MOST_PLOTS
        self.questions = Switch(lambda key: state.set_view(question=key))
        self.solve_for = Picker("Feature to solve for", lambda name: state.set_view(solve_for=name), 9)
        self.wanted: ValueEditor | None = None
        self._goal = row(label("Find", "muted"), self.solve_for, label("to give", "muted"))
        self._solving = holder(self._goal)
        self.row_name = ElidedLabel(role="strong")
        self._file = link("", lambda: choose_new_cases(self, state, self._solved))
        bar = wrapping_row(
            self.questions, self._solving, self.row_name, STRETCH, self._file, margin=(PAD, GAP, PAD + GAP, 0)
        )

        self.answer = Answer(state)
        self.canvas, self.why_canvas = WhatIfCanvas(state, self._choose), Canvas(state, "Why this prediction")
        self.reset = link(
            "Reset",
            self._reset,
            tip="Put each number near its mean, and each category at its commonest level.",
        )
        self._place = label(role="small")
        earlier, later = (
            named(link("‹", lambda: self._turn_to(self._page - 1)), "Earlier features"),
            named(link("›", lambda: self._turn_to(self._page + 1)), "Later features"),
        )
        self._pager = holder(row(earlier, self._place, later, gap=0))
        self.answer.last_line.addWidget(self.reset)
        self.answer.last_line.addWidget(self._pager)
        body = column(bar, self.answer, self.canvas, self.why_canvas, gap=0)
        for canvas in (self.canvas, self.why_canvas):
            body.setStretchFactor(canvas, 1)
        self._body = holder(body)
        self.setMinimumWidth(1)
        self.setLayout(column(self._body))
        self.follower = Follower(self, state, _prepare, self._draw, self._clear)
        state.on_view(["what_if", "wanted"], self.follower.redraw)
        # These choose the feature that comes first.
        state.on_view(["question", "solve_for", "focus"], lambda: self._turn_to(0))
        state.selection_changed.connect(self.follower.redraw)
        self._clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A small window shows fewer plots at a time, rather than squashing them flat."""
        px = self.state.look.px
        rows = 2 if self.height() >= px(_TWO_ROWS) else 1
        columns = 3 if self.width() >= px(_THREE_COLUMNS) else 2
        if rows * columns != self._plots_a_page:
            self._plots_a_page = rows * columns
            self._turn_to(0)

    def _row(self, what_if: WhatIf) -> int | None:
        mask = self.state.selection
        is_one = mask is not None and len(mask) == what_if.result.n_total and np.count_nonzero(mask) == 1
        return int(np.argmax(mask)) if mask is not None and is_one else None

    def _chosen(self, what_if: WhatIf) -> dict[str, float | str]:
        selected = self._row(what_if)
        return dict(self.state.view.what_if or {}) if selected is None else what_if.of_row(selected)

    def _choose(self, name: str, value: float | str) -> None:
        if (what_if := self.follower.scene) is not None:
            self.state.set_view(what_if={**self._chosen(what_if), name: value})
            self._leave_row(what_if)

    def _reset(self) -> None:
        self.state.set_view(what_if=None, wanted=None)
        self._leave_row(self.follower.scene)

    def _leave_row(self, what_if: WhatIf | None) -> None:
        if what_if is not None and self._row(what_if) is not None:
            self.state.select(None)

    def _turn_to(self, page: int) -> None:
        self._page = page
        self.follower.redraw()

    def _clear(self, *_: object) -> None:
        self._explaining.abandon()
        self.canvas.wipe()
        self.why_canvas.wipe()
        self._body.hide()

    def _draw(self, what_if: WhatIf) -> None:
        view, chosen, selected = self.state.view, self._chosen(what_if), self._row(what_if)
        question = self._offer_questions(what_if)
        shown = self._page_of_features(what_if, question)
        if self._solved:
            case = what_if.solved_case(chosen, shown, self._solved, view.wanted)
            self._show_wanted(what_if, case)
        else:
            case = what_if.case(chosen, shown)
        lacking = [] if selected is None else [name for name in what_if.features if name not in chosen]
        if lacking:
            case = replace(
                case, warning=f"This row has no usable {listed(lacking, 3)}, so a typical one stands in."
            )
        self.answer.show_case(what_if, case, _note(what_if, question))
        self._title_copies(what_if, case)
        show_text(self.row_name, "" if selected is None else row_name(what_if.result.table, selected))
        self.reset.setVisible(bool(chosen) or (bool(self._solved) and view.wanted is not None))
        self.canvas.setVisible(question != "why")
        self.why_canvas.setVisible(question == "why")
        if question == "why":
            self._explain(what_if, case, None if lacking else selected)
        else:
            self._draw_curves(what_if, case)
        self._body.show()

    def _offer_questions(self, what_if: WhatIf) -> str:
        """Offer those that the model can answer, and return the one that is asked."""
        view = self.state.view
        possible = {"what_if": True, "why": what_if.features, "solve": what_if.solvable}
        question = view.question if possible.get(view.question) else "what_if"
        self.questions.offer({key: title for key, title in _QUESTIONS.items() if possible[key]}, question)
        self._solved = what_if.solved_name(view.solve_for, view.focus) if question == "solve" else ""
        self.solve_for.offer(what_if.solvable, self._solved)
        self._solving.setVisible(bool(self._solved))
        self._file.setText("Solve for a file…" if self._solved else "Predict a file…")
        return question

    def _page_of_features(self, what_if: WhatIf, question: str) -> list[str]:
        """Those that get a plot. The one that is solved for, or else the focus, comes first."""
        leader, size = self._solved or self.state.view.focus, self._plots_a_page
        names = [] if question == "why" else sorted(what_if.features, key=lambda name: name != leader)
        n_pages = max(1, math.ceil(len(names) / size))
        first = self._page % n_pages * size
        shown = names[first : first + size]
        self._pager.setVisible(n_pages > 1)
        self._place.setText(f"{first + 1}–{first + len(shown)} of {len(names)}")
        return shown

    def _title_copies(self, what_if: WhatIf, case: Case) -> None:
        """A copy of a plot has neither the answer above it nor the boxes below."""
        features = (
            (what_if.features[name], value) for name, value in case.values.items() if name != self._solved
        )
        values = [f"{feature.name} = {_spelt(feature, value)}" for feature, value in features]
        for canvas in (self.canvas, self.why_canvas):
            canvas.title = what_if.predictor.name
            canvas.subtitle = self.answer.text + (f". For {listed(values, 12)}." if values else ".")

    def _draw_curves(self, what_if: WhatIf, case: Case) -> None:
        look = self.state.look
        self._explaining.abandon()
        self.why_canvas.wipe()
        self.canvas.draw(case, what_if.scale.axis)
        keys = [Key("One new case", look.fit, opacity=CASE_OPACITY)] if what_if.result.has_squares else []
        keys += [
            Key(what_if.predictor.centre_name.capitalize(), look.fit, opacity=CENTRE_OPACITY),
            Key("Beyond the data", look.muted, opacity=0.14),
        ]
        self.canvas.show_keys(keys if case.curves else [])

    def _explain(self, what_if: WhatIf, case: Case, selected: int | None) -> None:
        actual = math.nan if selected is None else what_if.actual(selected)
        self._explaining.run(
            partial(waterfall, what_if.predictor, case.table, actual),
            lambda bars: draw_waterfall(self.why_canvas, bars, what_if.scale.axis, case.y_range),
            self.why_canvas.wipe,
            quick=is_quick(self.state.fitted_document),
        )

    def _show_wanted(self, what_if: WhatIf, case: Case) -> None:
        """A chance is typed in percent."""
        assert case.solved is not None
        scale, (factor, unit) = what_if.scale, what_if.scale.typed_as
        like = scale.column or Column.from_values(scale.label, [0.5])
        low, high = (factor * end for end in case.y_range)
        target = Feature(replace(like, name=f"Wanted {scale.label}"), low, low, high, {})
        if self.wanted is None or self.wanted.key != editor_key(target):
            if self.wanted is not None:
                self.wanted.deleteLater()
            self.wanted = ValueEditor(
                self, target, lambda value: self.state.set_view(wanted=float(value) / factor)
            )
            self._goal.addWidget(self.wanted)
        self.wanted.setFixedWidth(self.state.look.px(104))
        self.wanted.show_value(target, factor * np.nan_to_num(case.solved[2]), unit)
