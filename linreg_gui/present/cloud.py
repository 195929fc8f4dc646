"""Points to plot, each tied to its row of the table."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..model.result import Points, Role
from .axes import Range

# A point's style is its group's number, plus HELD_OUT if it is a test row, or one of the last two.
MOST_GROUPS = 8
HELD_OUT = MOST_GROUPS
TEST = 2 * MOST_GROUPS
EXCLUDED = TEST + 1
SELECTED = EXCLUDED + 1


@dataclass(frozen=True, eq=False)
class Cloud:
    """x and y must be finite. Use `Cloud.of` where they may not be."""

    x: np.ndarray
    y: np.ndarray
    # Positions in the table, or None if the points are not rows.
    rows: np.ndarray | None = None
    # uint8 styles, or None if all are plain.
    style: np.ndarray | None = None

    @classmethod
    def of(
        cls, x: np.ndarray, y: np.ndarray, rows: np.ndarray | None = None, style: np.ndarray | None = None
    ) -> Cloud:
        cloud = cls(x, y, rows, style)
        finite = np.isfinite(x) & np.isfinite(y)
        return cloud if finite.all() else cloud.subset(finite)

    def __len__(self) -> int:
        return len(self.x)

    def subset(self, which: np.ndarray | slice) -> Cloud:
        rows, style = (None if values is None else values[which] for values in (self.rows, self.style))
        return Cloud(self.x[which], self.y[which], rows, style)

    def within(self, x: Range, y: Range) -> np.ndarray:
        """The positions of the points inside a box."""
        return np.flatnonzero((self.x >= x[0]) & (self.x <= x[1]) & (self.y >= y[0]) & (self.y <= y[1]))

    def nearest(self, x: float, y: float, reach_x: float, reach_y: float) -> int | None:
        """The position of the closest point within reach, where the reaches are the same length on screen."""
        near = self.within((x - reach_x, x + reach_x), (y - reach_y, y + reach_y))
        distance = ((self.x[near] - x) / reach_x) ** 2 + ((self.y[near] - y) / reach_y) ** 2
        return int(near[distance.argmin()]) if len(near) and distance.min() <= 1 else None


NO_POINTS = Cloud(np.empty(0), np.empty(0))


def point_styles(points: Points, groups: np.ndarray | None = None) -> np.ndarray | None:
    """Styles that tell fitted, test and excluded rows apart, and groups if given."""
    if groups is None:
        return np.array([0, TEST, EXCLUDED], np.uint8)[points.role] if points.role.any() else None
    style = groups.astype(np.uint8) + (points.role == Role.TEST) * np.uint8(HELD_OUT)
    style[(points.role == Role.EXCLUDED) | (groups < 0)] = EXCLUDED
    return style
