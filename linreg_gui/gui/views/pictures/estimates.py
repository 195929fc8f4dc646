"""The pictures of estimates with their intervals: a category's means, and each group's effects."""

from __future__ import annotations

import numpy as np

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.present.formatting.axes import Axis, span
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.scenes.cloud import Cloud
from linreg_gui.present.scenes.groups import GroupLines, GroupsScene, groups_scene
from linreg_gui.present.scenes.intervals import Intervals, MeansScene, means_scene
from linreg_gui.present.tables.answer_tables import differences_table
from linreg_gui.present.tables.fit_tables import ResultTable

from .picture import Drawing, PicturePage


def _feature(seen: Snapshot) -> Feature:
    return features_of(seen.result)[str(seen.result.spec.formula.subject(seen.view.focus))]


def _draw_differences(page: PicturePage, table: ResultTable) -> None:
    page.show_table(table, alone=True)
    page.set_caption(f"{table.title}, like for like, with the clearest first.")


def _draw_means(page: PicturePage, scene: MeansScene) -> None:
    look, adjusted = page.state.look, scene.columns[0].raw is not None
    plots = page.canvas.side_by_side(len(scene.columns))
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


def _draw_groups(page: PicturePage, scene: GroupsScene) -> None:
    look, count = page.state.look, len(scene.effects)
    if scene.lines is not None:
        count += 1
    plots = page.canvas.side_by_side(count)
    keys = [Key(f"Effect and {percent(scene.result.spec.level)} interval", look.groups[0], 0, SOLID)]
    if scene.lines is not None:
        _draw_lines(plots[0], scene.lines)
        keys = [Key(name, look.groups[i], i, SOLID) for i, name in enumerate(scene.lines.lines)]
        keys.insert(0, Key(f"{scene.column}:"))
    for i, intervals in enumerate(scene.effects):
        _draw_intervals(plots[i - len(scene.effects)], intervals, named=i == 0)
    page.canvas.title = scene.table.title
    page.canvas.show_keys([*keys, Key("All rows", look.muted, line=DASHED)])
    page.show_table(scene.table, alone=not count)
    page.set_caption(scene.caption)


def _draw_lines(plot: Plot, found: GroupLines) -> None:
    xs, ys = zip(*found.lines.values(), strict=True)
    plot.set_up(found.x_axis, found.y_axis, span(*xs), span(found.cloud.y, *ys), found.cloud, crowding=3)
    plot.under.clear()
    with plot.over as over:
        for colour, x, y in zip(plot.state.look.groups, xs, ys, strict=False):
            over.line(x, y, colour, 2.4)


def _draw_intervals(plot: Plot, found: Intervals, named: bool = True) -> None:
    look, count = plot.state.look, max(found.lines, len(found.names))
    y, ends = count - 1.0 - np.arange(len(found.names)), (-0.6, count - 0.3)
    names = (*[""] * (count - len(y)), *found.names[::-1])
    colours = np.array(found.colours or [0] * len(y), np.uint8)
    x, style = found.estimate, colours
    if found.raw is not None:
        x, style = np.append(found.raw, x), np.append(colours + np.uint8(1), colours)
    y_axis = Axis(found.label if named else "", levels=names)
    cloud = Cloud.of(x, np.resize(y, len(x)), style=style)
    plot.set_up(found.axis, y_axis, found.x_range, ends, cloud, y_ticks=named)
    with plot.under as under, plot.over as over:
        under.line(found.zero, ends, look.muted, 1)
        under.line(found.overall, ends, look.muted, 1, DASHED, 0.6)
        for colour in np.unique(colours):
            own = colours == colour
            under.segments((found.low[own], y[own]), (found.high[own], y[own]), look.groups[colour], 2.2)
        for i, text in enumerate(found.texts):
            if np.isfinite(found.estimate[i]):
                over.text(found.estimate[i], y[i], text, look.ink, (0.5, 1))


DRAWINGS = {
    "groups": Drawing(
        lambda seen, progress: groups_scene(seen.result, str(seen.view.by), seen.view.focus, progress),
        _draw_groups,
    ),
    "means": Drawing(lambda seen, _: means_scene(seen.result, _feature(seen)), _draw_means),
    "differences": Drawing(lambda seen, _: differences_table(seen.result, _feature(seen)), _draw_differences),
}
