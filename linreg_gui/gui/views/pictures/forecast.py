"""The picture for a date: actual and fitted over time, and what comes next, given any typed values."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QWidget

from linreg_gui.files.second_file.for_prediction import planned_value
from linreg_gui.gui.plots.legend import Key, role_keys
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import STRETCH, Picker, checkbox, label, link, wrapping_row
from linreg_gui.gui.widgets.cell_table import TableCell
from linreg_gui.gui.widgets.number_controls import NumberBox
from linreg_gui.model.formulas.spec import Split
from linreg_gui.model.predicting.forecast import MOST_PERIODS
from linreg_gui.model.table import Column
from linreg_gui.present.formatting.axes import span
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.scenes.forecast import MOST_JOINED, ForecastScene, forecast_scene

from .picture import Drawing, PicturePage

_BAND_OPACITY, _ROWS_ON_SHOW = 0.18, 3


class ForecastControls(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self._times: tuple[str, ...] = ()
        self.ahead = NumberBox(
            "Periods ahead", 1, MOST_PERIODS, lambda count: state.set_view(ahead=int(count))
        )
        self._noun = label()
        self.group = Picker("Group to forecast", lambda name: state.set_view(forecast_group=name), 12)
        self.hold_out = checkbox(
            "Hold out the last rows",
            self._hold_out,
            tip="Fit the earlier rows alone, and see how the model does on the rest.",
        )
        self.reset = link("Clear typed values", lambda: state.set_view(plans=None))
        self.setLayout(
            wrapping_row(
                label("Next"),
                self.ahead,
                self._noun,
                self.group,
                STRETCH,
                self.reset,
                self.hold_out,
                margin=(PAD, TIGHT, GAP, 0),
            )
        )

    def show_scene(self, scene: ForecastScene) -> None:
        series, count, split = scene.series, len(scene.table.rows), scene.result.spec.split
        self._times = tuple(column.name for column in series.time_columns)
        self.ahead.show_value(count)
        self._noun.setText(series.noun + ("" if count == 1 else "s") + (" for" if scene.groups else ""))
        self.group.offer(scene.groups, scene.group)
        self.group.setVisible(bool(scene.groups))
        self.hold_out.setChecked(bool(split and split.time))
        self.reset.setVisible(bool(self._state.view.plans))

    def _hold_out(self, wanted: bool) -> None:
        split = Split(time=self._times) if wanted else None
        self._state.edit("Change the test split", self._state.document.with_spec(split=split))


def _draw(page: PicturePage, scene: ForecastScene) -> None:
    plot, look, cloud, found = page.canvas.single(), page.state.look, scene.cloud, scene.forecast.found
    # Dates explain themselves, and in front of a class the plot needs the room.
    x_axis = scene.x_axis.unnamed if look.presenting else scene.x_axis
    plot.set_up(x_axis, scene.y_axis, scene.x_range, scene.y_range, cloud, crowding=4)
    (floor, ceiling), x = span(scene.y_range, margin=50), scene.forecast.rows.times
    fit, low, high = np.clip([found.fit, *found.widest], floor, ceiling)
    step = x[0] - cloud.x[-1] if len(cloud) else 1.0
    with plot.under as under, plot.over as over:
        under.boxes(x[0] - step / 2, scene.x_range[1], floor, ceiling, look.muted, 0.06)
        if len(x) > 1:
            under.band(x, low, high, look.fit, _BAND_OPACITY)
        else:
            under.boxes(x - step / 2, x + step / 2, low, high, look.fit, _BAND_OPACITY)
        if scene.series.one_a_period:
            under.line(cloud.x[-MOST_JOINED:], cloud.y[-MOST_JOINED:], look.groups[0], 1, opacity=0.5)
        times, fitted = scene.fitted
        over.line(times, fitted, look.fit, 1.5)
        start = cloud.y if scene.forecast.carries_over else fitted
        over.line(np.append(times[-1:], x), np.append(start[-1:], fit), look.fit, 2.2, DASHED)
    keys = role_keys(scene.result, bool(len(cloud.strays)))
    page.canvas.show_keys(
        [
            *(keys if scene.result.spec.split else [Key("Actual", style=0), *keys]),
            Key("Fitted" if scene.series.one_a_period else "Fitted, averaged", look.fit, line=SOLID),
            Key("Forecast", look.fit, line=DASHED),
            Key(f"{percent(scene.result.spec.level)} interval", look.fit, opacity=_BAND_OPACITY),
        ]
    )
    page.canvas.title = scene.title
    if controls := page.findChild(ForecastControls):
        controls.show_scene(scene)
    _show_table(page, scene)
    sentences = [scene.total, scene.caption]
    if scene.forecast.rows.free and not page.state.view.plans:
        sentences.append("Type other values in the table.")
    if len(cloud) and cloud.x[0] < scene.x_range[0]:
        sentences.append("Zoom out for earlier rows.")
    # In front of a class, the plot needs the room.
    page.set_caption(scene.total if look.presenting else " ".join(sentences).strip())


def _show_table(page: PicturePage, scene: ForecastScene) -> None:
    state, table, rows = page.state, scene.table, scene.forecast.rows
    first_free = len(table.header) - len(rows.free)

    def cell(i: int, j: int) -> TableCell:
        if j < first_free:
            return TableCell(table.rows[i][j], j == 0, bold=j == 1)
        column, place = rows.table[table.header[j]], (scene.group, float(rows.times[i]))
        is_typed = any(typed[:2] == place for typed in (state.view.plans or {}).get(column.name, ()))
        tip = f"Type a value. It holds from this period on{f', for {scene.group}' if scene.group else ''}."
        return TableCell(
            table.rows[i][j],
            False,
            state.look.accent,
            is_typed,
            tip,
            edit=partial(_plan, state, column, place),
        )

    page.show_table(table)
    # In front of a class there is none.
    if page.table is None or state.look.presenting:
        return
    page.table.show_cells(
        [TableCell(text, j == 0) for j, text in enumerate(table.header)], len(table.rows), cell
    )
    page.table.fit_height(_ROWS_ON_SHOW)


def _plan(state: AppState, column: Column, place: tuple[str, float], text: str) -> None:
    """Empty text takes a typed value away."""
    plans = dict(state.view.plans or {})
    typed = [other for other in plans.pop(column.name, ()) if other[:2] != place]
    with state.reporting():
        typed += [(*place, planned_value(text, column, QLocale().decimalPoint()))] if text.strip() else []
        state.set_view(plans=(plans | {column.name: tuple(typed)} if typed else plans) or None)


DRAWINGS = {
    "forecast": Drawing(
        lambda seen, progress: forecast_scene(seen.result, seen.view, progress), _draw, ForecastControls
    )
}
