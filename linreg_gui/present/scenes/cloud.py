"""Points to plot, each tied to its row of the table."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.model.fitting.result import Points, Role
from linreg_gui.present.formatting.axes import Range, span

# A point's style is its colour's number, plus HELD_OUT if it is a test row, or one of the last four.
MOST_GROUPS = 8
# After the groups' colours come shades for a number from low to high, a grey, one for the 3D view, and ink.
FIRST_SHADE, N_SHADES = MOST_GROUPS, 5
OTHER = FIRST_SHADE + N_SHADES
BELOW = OTHER + 1
OBSERVED = BELOW + 1
HELD_OUT = OBSERVED + 1
TEST = 2 * HELD_OUT
EXCLUDED = TEST + 1
# An excluded point that is drawn at the edge, since it lies far beyond it.
STRAY = EXCLUDED + 1
SELECTED = STRAY + 1


@dataclass(frozen=True, eq=False)
class Cloud:
    """x and y must be finite. Use `Cloud.of` where they may not be."""

    x: np.ndarray
    y: np.ndarray
    # Positions in the table, or None if the points are not rows.
    rows: np.ndarray | None = None
    # uint8 styles, or None if all are plain.
    style: np.ndarray | None = None
    # How far each point lies above the model, if that is a distance along y.
    residual: np.ndarray | None = None
    # Whether tied values of x were moved apart.
    spread: bool = False

    @classmethod
    def of(
        cls,
        x: np.ndarray,
        y: np.ndarray,
        rows: np.ndarray | None = None,
        style: np.ndarray | None = None,
        residual: np.ndarray | None = None,
    ) -> Cloud:
        cloud = cls(x, y, rows, style, residual)
        finite = np.isfinite(x) & np.isfinite(y)
        return cloud if finite.all() else cloud.subset(finite)

    def __len__(self) -> int:
        return len(self.x)

    @cached_property
    def x_ends(self) -> Range:
        return ends_in_view(self.x, self.style)

    @cached_property
    def y_ends(self) -> Range:
        return ends_in_view(self.y, self.style)

    @cached_property
    def strays(self) -> np.ndarray:
        """The positions of the excluded points that the ends leave out."""
        if self.style is None or not (self.style == EXCLUDED).any():
            return np.empty(0, dtype=np.intp)
        return np.flatnonzero(outside(self.x, self.x_ends) | outside(self.y, self.y_ends))

    def with_strays_inside(self, x: Range, y: Range) -> Cloud:
        """The same points, with any stray that is out of a view moved to its edge."""
        strays = self.strays[outside(self.x[self.strays], x) | outside(self.y[self.strays], y)]
        if self.style is None or not len(strays):
            return self
        style = self.style.copy()
        moved = replace(self, x=self.x.copy(), y=self.y.copy(), style=style)
        for values, view in ((moved.x, x), (moved.y, y)):
            values[strays] = values[strays].clip(*span(view, margin=-0.035))
        style[strays] = STRAY
        return moved

    def subset(self, which: np.ndarray | slice) -> Cloud:
        rows, style, residual = (v if v is None else v[which] for v in (self.rows, self.style, self.residual))
        return Cloud(self.x[which], self.y[which], rows, style, residual, self.spread)

    def within(self, x: Range, y: Range) -> np.ndarray:
        """The positions of the points inside a box."""
        return np.flatnonzero((self.x >= x[0]) & (self.x <= x[1]) & (self.y >= y[0]) & (self.y <= y[1]))

    def nearest(self, x: float, y: float, reach_x: float, reach_y: float) -> int | None:
        """The position of the closest point within reach, where the reaches are the same length on screen."""
        near = self.within((x - reach_x, x + reach_x), (y - reach_y, y + reach_y))
        distance = ((self.x[near] - x) / reach_x) ** 2 + ((self.y[near] - y) / reach_y) ** 2
        return int(near[distance.argmin()]) if len(near) and distance.min() <= 1 else None


NO_POINTS = Cloud(np.empty(0), np.empty(0))


def outside(values: np.ndarray, ends: Range) -> np.ndarray:
    return (values < ends[0]) | (values > ends[1])


def ends_in_view(values: np.ndarray, style: np.ndarray | None) -> Range:
    """The least and greatest value, but for excluded ones so far out that they would squash the rest."""
    if style is None or not 0 < np.count_nonzero(excluded := style == EXCLUDED) < len(style):
        return span(values, margin=0)
    kept, others = span(values[~excluded], margin=0), values[excluded]
    return span(kept, others[~outside(others, span(kept, margin=0.5))], margin=0)


def point_styles(points: Points, groups: np.ndarray | None = None) -> np.ndarray | None:
    """Styles that tell fitted, test and excluded rows apart, and groups if given."""
    if groups is None:
        return np.array([0, TEST, EXCLUDED], np.uint8)[points.role] if points.role.any() else None
    style = groups.astype(np.uint8) + (points.role == Role.TEST) * np.uint8(HELD_OUT)
    style[(points.role == Role.EXCLUDED) | (groups < 0)] = EXCLUDED
    return style
