"""The few controls that matter to a scene, under the plot. They are the view setting "knobs"."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QMenu, QWidget

from linreg_gui.files.lessons import FEATURE_CONTROL
from linreg_gui.gui.panels.data.generator_panel import SLIDERS, GeneratorPanel
from linreg_gui.gui.panels.headline import FIGURES, USUAL_FIGURES
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP, LARGE, PAD, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    button,
    checkbox,
    column,
    empty,
    holder,
    label,
    row,
    set_role,
    shortened,
)
from linreg_gui.gui.widgets.menus import add_choice
from linreg_gui.gui.widgets.number_controls import NumberSlider
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.formulas.column_roles import is_informative
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.present.checks.check import Check, Status
from linreg_gui.present.checks.checks import run_checks
from linreg_gui.present.tables.text_table import TextTable
from linreg_gui.present.teaching.output import course_table

from .catalogue import TABS
from .table_board import TableBoard

# The controls that are neither the generator's SLIDERS nor features.
CHECKS, NEW_SAMPLE, TABLE = "checks", "new_sample", "table"
_MOST_FEATURES_OFFERED, _MOST_FEATURES, _LONGEST_NAME = 30, 4, 18


def _table(snapshot: Snapshot, _: Progress) -> TextTable:
    return course_table(snapshot.result)


def _checks(snapshot: Snapshot, progress: Progress) -> tuple[Check, ...]:
    return run_checks(Diagnostics(snapshot.result), progress)


class SceneControls(QWidget):
    def __init__(self, state: AppState, generator: GeneratorPanel) -> None:
        super().__init__()
        self._state, self._generator = state, generator
        self._built: list[str] = []
        self.sliders: dict[str, NumberSlider] = {}
        self.features: dict[str, QCheckBox] = {}
        self.checks = label(wrap=True)
        self.table = TableBoard(state, "Coefficients", LARGE)
        self._rows = column(gap=TIGHT)
        self.setLayout(column(self.table, self.checks, self._rows, gap=TIGHT, margin=(PAD, 0, PAD, GAP)))
        Follower(self.checks, state, _checks, self._show_checks, lambda _: self.checks.clear())
        Follower(self.table, state, _table, self.table.show_table, lambda _: self.table.show_table(None))
        state.document_changed.connect(self.rebuild)
        state.look_changed.connect(self.rebuild)
        self.hide()

    def fill_menu(self, menu: QMenu) -> None:
        view = self._state.view

        def offer(setting: str, chosen: Sequence[str], choices: Mapping[str, str]) -> None:
            for key, text in choices.items():
                toggled = tuple(k for k in chosen if k != key) if key in chosen else (key, *chosen)
                add_choice(menu, text, key in chosen, partial(self._state.set_view, **{setting: toggled}))
            menu.addSeparator()

        offer("figures", USUAL_FIGURES if view.figures is None else view.figures, FIGURES)
        offer("knobs", view.knobs, {TABS: "Tabs in a lesson"} | self._possible(_MOST_FEATURES_OFFERED))

    def rebuild(self) -> None:
        document, chosen = self._state.document, self._state.view.knobs
        possible = self._possible(0) if chosen else {}
        features = [
            k
            for k in chosen
            if k.startswith(FEATURE_CONTROL) and k.removeprefix(FEATURE_CONTROL) in document.table
        ]
        wanted = [key for key in possible if key in chosen] + features[:_MOST_FEATURES]
        if wanted != self._built:
            self._built = wanted
            self._build(wanted)
        for field, slider in self.sliders.items():
            slider.show_value(getattr(document.source, field))
            slider.box.setFixedWidth(self._state.look.px(70))
        for name, box in self.features.items():
            box.setChecked(name in document.spec.formula.features)
            box.setEnabled(name not in document.spec.formula.target.columns)

    def _possible(self, most_features: int) -> dict[str, str]:
        document, controls = self._state.document, {TABLE: "Table of Coef, SE, t and p", CHECKS: "Checks"}
        if isinstance(document.source, Generator):
            controls |= {NEW_SAMPLE: "New sample"} | {field: slider[0] for field, slider in SLIDERS.items()}
        target = document.spec.formula.target.columns
        columns = [
            c for c in document.table.columns[:most_features] if c.name not in target and is_informative(c)
        ]
        return controls | {FEATURE_CONTROL + c.name: f"Feature: {shortened(c.name, 40)}" for c in columns}

    def _build(self, wanted: list[str]) -> None:
        empty(self._rows)
        self.sliders = {key: self._generator.slider_for(key) for key in wanted if key in SLIDERS}
        names = [key.removeprefix(FEATURE_CONTROL) for key in wanted if key.startswith(FEATURE_CONTROL)]
        self.features = {
            name: checkbox(shortened(name, _LONGEST_NAME), partial(self._use, name)) for name in names
        }
        extras: list[QWidget] = [*([label("Features")] if names else []), *self.features.values()]
        extras += [button("New sample", self._generator.draw_again)] if NEW_SAMPLE in wanted else []
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(PAD)
        grid.setVerticalSpacing(TIGHT)
        for i, (field, slider) in enumerate(self.sliders.items()):
            grid.addWidget(label(SLIDERS[field][0]), i // 2, 2 * (i % 2))
            grid.addWidget(slider, i // 2, 2 * (i % 2) + 1)
            grid.setColumnStretch(2 * (i % 2) + 1, 1)
        if len(self.sliders) == 1:
            self._rows.addWidget(holder(row(grid, *extras, gap=PAD)))
        elif self.sliders or extras:
            self._rows.addWidget(holder(column(grid, row(*extras, STRETCH, gap=PAD), gap=0)))
        self.table.setVisible(TABLE in wanted)
        self.checks.setVisible(CHECKS in wanted)
        self.setVisible(bool(wanted))

    def _use(self, name: str, used: bool) -> None:
        self._state.edit(
            f"{'Add' if used else 'Remove'} {name}", self._state.document.with_feature(name, used)
        )

    def _show_checks(self, checks: tuple[Check, ...]) -> None:
        failed = [check.verdict for check in checks if check.status is Status.WARNING]
        self.checks.setText(f"Checks: {'  ·  '.join(failed) or 'no warnings'}")
        set_role(self.checks, "warning" if failed else "muted")
