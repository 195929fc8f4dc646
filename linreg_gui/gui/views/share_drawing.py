"""Drawing the observed share of yes in bins of rows."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from linreg_gui.gui.plots.plot import Plot
from linreg_gui.present.scenes.chances import Shares
from linreg_gui.present.scenes.cloud import OBSERVED, Cloud


def draw_shares(plot: Plot, all_shares: Sequence[Shares], small: bool) -> None:
    """A dot for each bin. Its interval is drawn too, unless that would crowd the plot."""
    look = plot.state.look
    with plot.sketch("share intervals", 21) as sketch:
        if not small:
            for shares in all_shares:
                colour = look.ink if shares.group is None else look.groups[shares.group]
                sketch.segments((shares.x, shares.low), (shares.x, shares.high), colour, 1, opacity=0.55)
    if all_shares:
        x, y = np.hstack([[shares.x, shares.share] for shares in all_shares])
        styles = [np.full(len(s.x), OBSERVED if s.group is None else s.group, np.uint8) for s in all_shares]
        plot.set_summaries(Cloud(x, y, style=np.concatenate(styles)), small)
    else:
        plot.set_summaries(None, small)
