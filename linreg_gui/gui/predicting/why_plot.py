"""The waterfall from the average case to this one."""

from __future__ import annotations

import numpy as np

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.present.formatting.axes import Axis, Range, span
from linreg_gui.present.predicting.why import Bar

_HALF_BAR, _LEAST_REACH = 0.32, 0.03


def draw_waterfall(canvas: Canvas, bars: list[Bar], axis: Axis, usual: Range) -> None:
    """`usual` is where most predictions lie."""
    if not bars:
        canvas.wipe()
        return
    plot, look = canvas.single(), canvas.state.look
    ends, places = np.array([bar.end for bar in bars]), np.arange(len(bars))[::-1]
    names = Axis(levels=tuple(bar.label for bar in reversed(bars)))
    # Beside the average case, mere rounding would fill the plot.
    least = _LEAST_REACH * (usual[1] - usual[0])
    left, right = span(ends, (ends[0] - least, ends[0] + least), margin=0.04)
    # The figures stand to the right of their bars.
    plot.set_up(axis, names, (left, right + 0.24 * (right - left)), (-0.6, len(bars) - 0.4))
    with plot.under as under, plot.over as over:
        under.segments((ends[:-1], places[:-1]), (ends[:-1], places[1:]), look.muted, 1, opacity=0.6)
        for bar, y in zip(bars, places.tolist(), strict=True):
            low, high = y - _HALF_BAR, y + _HALF_BAR
            if bar.start is None:
                under.line(bar.end, [low, high], look.ink, 4)
            else:
                colour = look.groups[0 if bar.end >= bar.start else 1] if bar.explained else look.excluded
                under.boxes(bar.start, bar.end, low, high, colour, 0.9)
            x = bar.end if bar.start is None else max(bar.start, bar.end)
            over.text(x, y, f"  {bar.text}", look.ink, (0, 0.5), bold=bar.start is None)
