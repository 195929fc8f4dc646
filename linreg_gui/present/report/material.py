"""What a report draws on. Each costly piece is worked out once, when a part first needs it."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

from linreg_gui.document import Document
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import label_column
from linreg_gui.model.predicting.series import Series, time_column
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.checks.check import Check
from linreg_gui.present.checks.checks import run_checks, unused_columns_needed
from linreg_gui.present.scenes.forecast import ForecastScene, forecast_scene
from linreg_gui.present.tables.group_effects import GroupEffects, group_effects
from linreg_gui.view_settings import ViewSettings


class Material:
    """Its document has no trace of the columns that the analysis does not use."""

    def __init__(self, document: Document, result: Result, view: ViewSettings) -> None:
        self.progress: Progress = unwatched
        self.focus = result.spec.formula.subject(view.focus)
        # Then the question is whether groups differ, and not how well single cases can be called.
        self.compares_levels = self.focus is not None and len(features_of(result)[self.focus].levels) > 1
        self.by = view.by if view.by is not None and view.by in result.table else None
        self.labels = label_column(result.table)
        timing = _timing_columns(result, view)
        self.has_forecast = bool(timing)
        self.document = document.shareable(
            [*unused_columns_needed(result), *timing, *filter(None, [self.by])]
        )
        self.result = result
        if self.document.table.names != result.table.names:
            self.result = replace(result, table=self.document.table, spec=self.document.spec)
        self.view = view.without_columns(set(result.table.names) - set(self.document.table.names))

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        return tuple(check for check in run_checks(Diagnostics(self.result), self.progress) if check.applies)

    @cached_property
    def forecast(self) -> ForecastScene | None:
        return forecast_scene(self.result, self.view, self.progress) if self.has_forecast else None

    @cached_property
    def groups(self) -> GroupEffects | None:
        return group_effects(self.result, self.by, self.focus, self.progress) if self.by else None


def _timing_columns(result: Result, view: ViewSettings) -> list[str]:
    if (time := time_column(result, view.focus)) is None:
        return []
    try:
        series = Series.of(result, time)
    except Refusal:
        return []
    return [column.name for column in (*series.time_columns, *series.groups)]
