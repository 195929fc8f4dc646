"""Natural cubic splines, spanning the same curves as R's ns(x, n).

Each column of the basis is 1 at one knot and 0 at the others, so a coefficient is the curve's height at its
knot, measured from the lowest.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from linreg_gui.model.table import Column

from .expression import Expr
from .operators import SPLINE, Operator

USUAL_PIECES = 4
MOST_PIECES = 50


@dataclass(frozen=True, repr=False)
class Curve(Operator):
    """The natural spline through given heights at its knots."""

    knots: tuple[float, ...] = ()
    heights: tuple[float, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Curve) and (self.knots, self.heights) == (other.knots, other.heights)

    def __hash__(self) -> int:
        return hash((self.knots, self.heights))

    @classmethod
    def through(cls, knots: Iterable[float], heights: Iterable[float]) -> Curve:
        at, high = tuple(map(float, knots)), tuple(map(float, heights))
        cubics = _cubics(np.array(at), np.array(high))
        listed = [", ".join(map(repr, values)) for values in (at, high)]
        return cls(
            "curve",
            1,
            partial(_heights, np.array(at), cubics),
            excel=_piecewise(at, cubics, "MAX({},{})", "MIN({},{})").replace("e", "E"),
            r=f'splinefun(c({listed[0]}), c({listed[1]}), method = "natural")({{0}})',
            python=_piecewise(at, cubics, "np.maximum({}, {})", "np.minimum({}, {})"),
            knots=at,
            heights=high,
        )


def spline(x: Expr, pieces: int = USUAL_PIECES) -> Expr:
    return Expr(SPLINE, (x, Expr.number(pieces)))


def spline_basis(
    variable: Expr, x: np.ndarray, others: np.ndarray, column: Column | None
) -> tuple[Expr, ...]:
    """The columns that spline(x, n) stands for, given x on the fitted rows, and its column if it is one.

    `others` count towards the knots too, unless that would leave a piece with no fitted rows to shape it.
    """
    pieces, x, others = int(variable.args[1].value), x[np.isfinite(x)], others[np.isfinite(others)]
    knots = _knots(np.sort(np.append(x, others)), pieces)
    if len(others) and np.histogram(np.unique(x), knots)[0].min() < 2:
        knots = _knots(np.sort(x), pieces)
    return tuple(
        Expr(Curve.through(knots, np.arange(len(knots)) == j), (variable,), _place(knots, j, column), j)
        for j in range(1, len(knots))
    )


def _knots(ordered: np.ndarray, pieces: int) -> np.ndarray:
    """Quantiles, or those of the distinct values if ties would put two knots in one place."""
    if not len(ordered) or ordered[0] == ordered[-1]:
        # Any straight line will do: the fit reports that it has no slope.
        start = ordered[0] if len(ordered) else 0.0
        return np.array([start, start + max(1.0, abs(start))])
    for values in (ordered, ordered[np.append(True, np.diff(ordered) > 0)]):
        places = np.linspace(0, len(values) - 1, min(pieces + 1, len(values)))
        below = places.astype(int)
        knots = values[below] + (places - below) * (values[np.ceil(places).astype(int)] - values[below])
        if (np.diff(knots) > 0).all():
            break
    return np.unique(knots)


def _place(knots: np.ndarray, j: int, column: Column | None) -> str:
    """A knot in no more digits than tell it from its neighbours."""
    gap = np.diff(knots)[j - 1 : j + 1].min()
    if column is not None and column.is_date:
        return column.spell(np.floor(knots[j]) if gap > 1 else knots[j])
    return f"{round(knots[j], 1 - int(np.floor(np.log10(gap)))) + 0.0:.15g}"


def _cubics(knots: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """By power, the coefficients of the line below, each piece and the line above, each from its start."""
    widths = np.diff(knots)
    slopes = np.diff(heights) / widths
    bends = np.zeros(len(knots))
    if len(knots) > 2:
        beside = np.diag(widths[1:-1], 1)
        system = np.diag(2 * (widths[:-1] + widths[1:])) + beside + beside.T
        bends[1:-1] = np.linalg.solve(system, 3 * np.diff(slopes))
    first = slopes - widths * (2 * bends[:-1] + bends[1:]) / 3
    pieces = np.array([heights[:-1], first, bends[:-1], np.diff(bends) / (3 * widths)])
    above = [heights[-1], slopes[-1] + widths[-1] * bends[-2] / 3, 0, 0]
    return np.column_stack([[heights[0], first[0], 0, 0], pieces, above])


def _heights(knots: np.ndarray, cubics: np.ndarray, x: np.ndarray) -> np.ndarray:
    # Counting is quicker than a binary search among so few knots.
    passed = np.zeros(np.shape(x), np.int8)
    for knot in knots:
        passed += x >= knot
    piece = passed.astype(np.intp)
    along = x - np.append(knots[0], knots).take(piece)
    found = cubics[3].take(piece)
    for power in (2, 1, 0):
        found *= along
        found += cubics[power].take(piece)
    return found


def _piecewise(knots: Sequence[float], cubics: np.ndarray, larger: str, smaller: str) -> str:
    """The sum of what each piece rises by before x, which keeps its digits however uneven the knots are."""
    (start, below, _, _), *pieces, (_, above, _, _) = cubics.T.tolist()
    parts = [repr(start), f"({below!r})*{smaller.format(f'{{0}}-({knots[0]!r})', 0)}"]
    for left, right, (_, first, second, third) in zip(knots, knots[1:], pieces, strict=False):
        t = smaller.format(larger.format(f"{{0}}-({left!r})", 0), repr(right - left))
        parts.append(f"{t}*({first!r}+{t}*({second!r}+{t}*({third!r})))")
    return "+".join([*parts, f"({above!r})*{larger.format(f'{{0}}-({knots[-1]!r})', 0)}"])
