"""What one diagnostic plot shows."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.present.formatting.axes import Axis, Range, span

from .chances import Shares
from .cloud import Cloud

Curve = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class Figure:
    x_axis: Axis
    y_axis: Axis
    cloud: Cloud
    x_range: Range
    y_range: Range
    caption: str
    # The height of a level line.
    level: float | None = 0.0
    # Each of these comes with its name in the legend. NaN breaks a curve.
    trend: tuple[str, Curve] | None = None
    guide: tuple[str, Curve] | None = None
    band: tuple[str, np.ndarray, np.ndarray, np.ndarray] | None = None
    # Whether a thin line runs from each point to the next.
    joined: bool = False
    texts: tuple[tuple[float, float, str], ...] = ()
    shares: tuple[str, Shares] | None = None


def about_zero(*values: np.ndarray | Range) -> Range:
    reach = max(map(abs, span(*values)))
    return -reach, reach
