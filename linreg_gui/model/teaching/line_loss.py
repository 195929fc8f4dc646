"""A straight line through one feature: the loss of any other line, and the way down to the best one."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result

# An intercept and a slope.
Line = tuple[float, float]

# Beyond this correlation of intercept and slope, the valley of the loss is too thin to see.
_THINNEST_VALLEY = 0.97
# A descent has flown off once its loss is this many times what it started with.
_FLOWN_OFF = 1e6
_CONTOUR_POINTS = 73


def lone_feature(result: Result) -> str | None:
    """The model's only feature, if that is a measurement."""
    features = result.feature_names
    if len(features) != 1 or result.coding.levels or result.table[features[0]].is_yes_no:
        return None
    return features[0]


def is_straight(result: Result) -> bool:
    """Whether the model is an intercept plus a slope times a column, with every row counting the same."""
    formula = result.spec.formula
    plain = [variable.is_column for variable in formula.variables] == [True]
    return plain and formula.intercept and result.weights is None and lone_feature(result) is not None


@dataclass(frozen=True, eq=False)
class Loss:
    """The residual sum of squares as a function of the line."""

    x: np.ndarray
    y: np.ndarray
    mean_x: float
    mean_y: float
    sxx: float
    best: Line
    least: float

    @classmethod
    def of(cls, result: Result) -> Loss:
        """For a straight fit with a slope."""
        x = result.table[result.feature_names[0]].values[result.design.rows]
        centred = x - x.mean()
        intercept, slope = result.coefficients.estimate.tolist()
        means = float(x.mean()), float(result.y.mean())
        return cls(x, result.y, *means, float(centred @ centred), (intercept, slope), result.summary.rss)

    @property
    def flat(self) -> Line:
        return self.mean_y, 0.0

    @property
    def origin(self) -> float:
        """The x at which a line's height is measured: 0, unless the data lies far from there."""
        far = abs(self.mean_x) > _THINNEST_VALLEY * math.sqrt(self.mean_x**2 + self.sxx / len(self.x))
        return self.mean_x if far else 0.0

    def at(self, line: Line) -> float:
        gap, tilt = self._departure(line)
        return self.least + len(self.x) * gap * gap + self.sxx * tilt * tilt

    def contour(self, excess: float) -> tuple[np.ndarray, np.ndarray]:
        """The heights at `origin` and the slopes of the lines whose loss is `excess` above the least."""
        angle = np.linspace(0, 2 * np.pi, _CONTOUR_POINTS)
        slopes = self.best[1] + math.sqrt(excess / self.sxx) * np.sin(angle)
        middles = self.mean_y + math.sqrt(excess / len(self.x)) * np.cos(angle)
        return middles + slopes * (self.origin - self.mean_x), slopes

    def descend(self, start: Line, rate: float, steps: int) -> list[Line]:
        """Gradient descent on the mean squared error, from `start`. It stops early if it flies off.

        x is measured from `origin` in units of its root mean square, so a rate means the same on any data.
        """
        origin, path, limit = self.origin, [start], _FLOWN_OFF * self.at(start)
        lever, variance = self.mean_x - origin, self.sxx / len(self.x)
        while len(path) <= steps and self.at(path[-1]) <= limit:
            (intercept, slope), (gap, tilt) = path[-1], self._departure(path[-1])
            turn = 2 * rate * (gap * lever + tilt * variance) / (lever**2 + variance)
            path.append((intercept - 2 * rate * gap + turn * origin, slope - turn))
        return path

    def _departure(self, line: Line) -> tuple[float, float]:
        """How far a line is from the best one: in height at the mean of x, and in slope."""
        return line[0] + line[1] * self.mean_x - self.mean_y, line[1] - self.best[1]
