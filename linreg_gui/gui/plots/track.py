"""A model's line and its bands, along a number or level by level."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt

from .sketch import SOLID, Sketch


class Track(NamedTuple):
    x: np.ndarray
    # Of the level mark at each x. Without it, they are joined into a curve.
    half_width: float = 0

    def line(
        self, sketch: Sketch, y: np.ndarray, colour: str, width: float, style: Qt.PenStyle = SOLID
    ) -> None:
        x, half = self
        if half:
            sketch.segments((x - half, y), (x + half, y), colour, width, style)
        else:
            sketch.line(x, y, colour, width, style)

    def band(self, sketch: Sketch, low: np.ndarray, high: np.ndarray, colour: str, opacity: float) -> None:
        x, half = self
        if half:
            known = np.isfinite(x + low + high)
            sketch.boxes(x[known] - half, x[known] + half, low[known], high[known], colour, opacity)
        else:
            sketch.band(x, low, high, colour, opacity)
