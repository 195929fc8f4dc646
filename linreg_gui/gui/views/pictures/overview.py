"""The picture of a model of many features: what matters most, beside actual against predicted."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_gui.gui.plots.legend import role_keys
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.state.look import PAD, SMALL
from linreg_gui.gui.views.fit_drawing import FitMarks, draw_panel
from linreg_gui.gui.widgets.directions import direction_colour
from linreg_gui.gui.widgets.eliding import elided
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.present.formatting.axes import NO_AXIS, Axis
from linreg_gui.present.results.feature_effects import Effect
from linreg_gui.present.scenes.overview import Overview, overview

from .picture import Drawing, PicturePage

_FEWEST_BARS, _BARS_SHARE = 6, 0.42
# In pixels.
_BAR_HEIGHT, _AXIS_HEIGHT = 34, 40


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


def _draw(page: PicturePage, scene: Overview) -> None:
    left, right = page.canvas.side_by_side(2)
    room = round(_BARS_SHARE * page.canvas.width())
    left.setMaximumWidth(room)
    # With both axes on one scale, the points' plot is kept near to a square.
    right.setMaximumHeight(page.canvas.width() - room - 3 * PAD)
    look, height = page.state.look, left.parentItem().size().height()
    most = max(2, int(height - look.px(_AXIS_HEIGHT)) // look.px(_BAR_HEIGHT))
    _draw_bars(left, scene.bars(most), scene.title, room - 2 * PAD, min(2 * most // 3, _FEWEST_BARS))
    beside, (panel,) = scene.beside, scene.beside.panels
    right.set_up(panel.axis, beside.axis, beside.y_range, beside.y_range, panel.cloud, crowding=2)
    draw_panel(right, panel, beside, FitMarks())
    page.canvas.title = f"What matters most for {beside.axis.name}"
    page.canvas.show_keys(role_keys(beside.result, beside.has_strays))


def _draw_bars(plot: Plot, bars: list[Effect], title: str, room: int, fewest: int) -> None:
    look, shares = plot.state.look, np.nan_to_num([bar.share for bar in bars])
    rows, longest = max(len(bars), fewest), 1.04 * (shares.max() or 1.0)
    # Each bar lies between two of the axis's grid lines.
    plot.set_up(Axis(title, is_share=True), NO_AXIS, (0, longest), (-rows, 0), y_ticks=False)
    names = [bar.feature for bar in bars]
    plot.tool = _Focusing(names)
    with plot.under as under, plot.over as over:
        for i, bar in enumerate(bars):
            under.boxes(0, shares[i], -i - 0.94, -i - 0.06, direction_colour(look, bar.direction), 0.24)
            bold = metrics(look, SMALL + 1, True)
            taken = bold.horizontalAdvance(f"  {bar.share_text}")
            name = elided(bar.feature, bold, room - taken, names)
            brief = elided(f"{bar.direction} {bar.brief}", metrics(look, SMALL), room)
            over.text(0, -i - 0.5, name, look.ink, (0, 0.8), SMALL + 1, bold=True)
            over.text(longest, -i - 0.5, bar.share_text, look.ink, (1, 0.8), SMALL + 1, bold=True)
            over.text(0, -i - 0.5, brief, look.ink, (0, 0.2))


DRAWINGS = {"overview": Drawing(lambda seen, progress: overview(seen.result, progress), _draw)}
