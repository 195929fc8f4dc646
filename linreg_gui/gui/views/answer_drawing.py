"""Drawing what matters most, a category's means, and each group's effects."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from linreg_gui.gui.plots.axis_text import metrics
from linreg_gui.gui.plots.legend import Key, role_keys
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.look import PAD, SMALL
from linreg_gui.gui.widgets.directions import direction_colour
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.formatting.direction import in_place
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.results.feature_effects import Effect
from linreg_gui.present.scenes.cloud import NO_POINTS, Cloud
from linreg_gui.present.scenes.groups import GroupLines, GroupsScene
from linreg_gui.present.scenes.intervals import Intervals, MeansScene
from linreg_gui.present.scenes.overview import Overview

from .fit_drawing import FitMarks, draw_panel
from .picture import PicturePage

_FEWEST_BARS, _BARS_SHARE = 8, 0.42
# In pixels.
_BAR_HEIGHT, _AXIS_HEIGHT = 27, 40


@dataclass(frozen=True)
class _Focusing:
    """A click on a feature's bar puts it in focus."""

    names: list[str]

    def drag(self, plot: Plot, event: Any) -> bool:
        return True

    def click(self, plot: Plot, event: Any) -> bool:
        i = math.floor(-plot.to_data(event.scenePos()).y())
        if 0 <= i < len(self.names) and self.names[i] in plot.state.document.spec.formula.features:
            plot.state.set_focus(self.names[i])
        return True


def draw_overview(page: PicturePage, scene: Overview) -> None:
    left, right = page.canvas.arrange([(0, 0, 1), (0, 1, 1)])
    room = round(_BARS_SHARE * page.canvas.width())
    left.setMaximumWidth(room)
    # With both axes on one scale, the points' plot is kept near to a square.
    right.setMaximumHeight(page.canvas.width() - room - 3 * PAD)
    look, height = page.state.look, left.parentItem().size().height()
    most = max(2, int(height - look.px(_AXIS_HEIGHT)) // look.px(_BAR_HEIGHT))
    _draw_bars(left, scene.bars(most), scene.title, room - 2 * PAD, min(most, _FEWEST_BARS))
    beside, (panel,) = scene.beside, scene.beside.panels
    frame(right, panel.axis, beside.axis, beside.y_range, beside.y_range)
    right.set_points(panel.cloud, crowd=2 * len(panel.cloud))
    draw_panel(right, panel, beside, FitMarks())
    page.canvas.title = f"What matters most for {beside.axis.name}"
    page.canvas.show_keys(role_keys(beside.result, beside.has_strays))


def _draw_bars(plot: Plot, bars: list[Effect], title: str, room: int, fewest: int) -> None:
    look, shares = plot.state.look, np.nan_to_num([bar.share for bar in bars])
    rows, longest = max(len(bars), fewest), 1.04 * (shares.max() or 1.0)
    # Each bar lies between two of the axis's grid lines.
    frame(
        plot,
        Axis(title, is_share=True),
        Axis(levels=("",)),
        (0, longest),
        (-rows, 0),
        named=False,
    )
    plot.tool = _Focusing([bar.feature for bar in bars])
    with plot.under as under, plot.over as over:
        for i, bar in enumerate(bars):
            under.boxes(
                [0], [shares[i]], [-i - 0.94], [-i - 0.06], direction_colour(look, bar.direction), 0.24
            )
            name = metrics(look, SMALL + 1, True).elidedText(
                bar.feature, Qt.TextElideMode.ElideMiddle, room - look.px(50)
            )
            brief = metrics(look).elidedText(
                f"{bar.direction} {bar.brief}", Qt.TextElideMode.ElideRight, room
            )
            over.text(0, -i - 0.5, name, look.ink, (0, 0.8), SMALL + 1, bold=True)
            over.text(longest, -i - 0.5, bar.share_text, look.ink, (1, 0.8), SMALL + 1, bold=True)
            over.text(0, -i - 0.5, brief, look.ink, (0, 0.2))


def draw_means(page: PicturePage, scene: MeansScene) -> None:
    look, adjusted = page.state.look, scene.columns[0].raw is not None
    plots = page.canvas.arrange([(0, i, 1) for i in range(len(scene.columns))])
    for plot, intervals in zip(plots, scene.columns, strict=True):
        _draw_intervals(plot, intervals)
    mean = f"{'Adjusted mean' if adjusted else 'Mean'} and {percent(scene.result.spec.level)} interval"
    raw = [Key("Raw mean", style=1)] if adjusted else []
    page.canvas.title = scene.title
    page.canvas.show_keys(
        [Key(mean, look.groups[0], 0, SOLID), *raw, Key("All rows", look.muted, line=DASHED)]
    )
    page.show_table(scene.differences)
    page.set_caption(scene.caption)


def draw_groups(page: PicturePage, scene: GroupsScene) -> None:
    look, count = page.state.look, len(scene.effects) + (scene.lines is not None)
    plots = page.canvas.arrange([(0, i, 1) for i in range(count)])
    keys = [Key(f"Effect and {percent(scene.result.spec.level)} interval", look.groups[0], 0, SOLID)]
    if scene.lines is not None:
        _draw_lines(plots[0], scene.lines)
        keys = [Key(name, look.groups[i], i, SOLID) for i, name in enumerate(scene.lines.lines)]
        keys.insert(0, Key(f"{scene.column}:"))
    for i, intervals in enumerate(scene.effects):
        _draw_intervals(plots[i - len(scene.effects)], intervals, named=i == 0, lines=scene.lines)
    page.canvas.title = scene.table.title
    page.canvas.show_keys([*keys, Key("All rows", look.muted, line=DASHED)])
    page.show_table(scene.table, alone=not count)
    page.set_caption(scene.caption)


def _draw_lines(plot: Plot, found: GroupLines) -> None:
    xs, ys = zip(*found.lines.values(), strict=True)
    frame(plot, found.x_axis, found.y_axis, span(*xs), span(found.cloud.y, *ys))
    plot.set_points(found.cloud, crowd=3 * len(found.cloud))
    plot.under.clear()
    with plot.over as over:
        for colour, x, y in zip(plot.state.look.groups, xs, ys, strict=False):
            over.line(x, y, colour, 2.4)


def _draw_intervals(
    plot: Plot, found: Intervals, named: bool = True, lines: GroupLines | None = None
) -> None:
    """With `lines`, each group keeps the colour of its line."""
    look, count = plot.state.look, max(found.lines, len(found.names))
    y, ends = count - 1.0 - np.arange(len(found.names)), (-0.6, count - 0.3)
    names = (*[""] * (count - len(y)), *found.names[::-1])
    frame(plot, found.axis, Axis(levels=names), found.x_range, ends, named)
    colours = np.array(
        [[*map(in_place, lines.lines)].index(name) if lines else 0 for name in found.names], np.uint8
    )
    x, style = found.estimate, colours
    if found.raw is not None:
        x, style = np.append(found.raw, x), np.append(colours + np.uint8(1), colours)
    plot.set_points(Cloud.of(x, np.resize(y, len(x)), style=style))
    with plot.under as under, plot.over as over:
        under.line([found.zero] * 2, ends, look.muted, 1)
        under.line([found.overall] * 2, ends, look.muted, 1, DASHED, 0.6)
        for colour in np.unique(colours):
            own = colours == colour
            under.segments((found.low[own], y[own]), (found.high[own], y[own]), look.groups[colour], 2.2)
        for i, text in enumerate(found.texts):
            if np.isfinite(found.estimate[i]):
                over.text(found.estimate[i], y[i], text, look.ink, (0.5, 1))


def frame(plot: Plot, x: Axis, y: Axis, x_range: Range, y_range: Range, named: bool = True) -> None:
    plot.setXLink(None)
    plot.set_axes(x, y, y_ticks=named)
    plot.frame(x_range, y_range)
    plot.set_points(NO_POINTS)
