"""A fit worked by hand, with as many digits as a calculator needs to get the same answers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.teaching.line_loss import Loss, is_straight
from linreg_gui.present.formatting.numbers import MINUS, number
from linreg_gui.present.results.equation import coefficient_digits, coefficient_text
from linreg_gui.present.tables.text_table import TextTable

_MOST_ROWS, _MOST_COEFFICIENTS = 10, 5
_ANSWER_DIGITS, _MOST_DIGITS = 4, 16
_LETTERS = ("a", "b₁", "b₂", "b₃", "b₄", "b₅")


@dataclass(frozen=True)
class Stage:
    title: str
    # Each formula, and the same with this data's numbers.
    lines: tuple[tuple[str, str], ...]
    table: TextTable | None = None


def working(result: Result) -> tuple[Stage, ...]:
    if is_straight(result) and result.rank == 2 and result.summary.tss and result.df_resid:
        return _line_stages(result, Loss.of(result))
    return (_normal_equations(result),)


def _enough_digits(
    values: Sequence[float], answers: Callable[..., Sequence[float]], printed_with: Sequence[int]
) -> int:
    """The fewest digits of `values` from which the `answers` come out as they are printed."""

    def printed(given: Sequence[float]) -> list[str]:
        return list(map(number, answers(*given), printed_with))

    wanted = printed(values)
    for digits in range(_ANSWER_DIGITS, _MOST_DIGITS):
        # `number` never rounds whole digits away.
        shown = [round(v, 0) if abs(v) >= 10**digits else float(f"{v:.{digits}g}") for v in values]
        if printed(shown) == wanted:
            return digits
    return _MOST_DIGITS


def _worked(
    formula: str, pattern: str, answer: Callable[..., float], *values: float, to: int = _ANSWER_DIGITS
) -> tuple[str, str]:
    digits = _enough_digits(values, lambda *given: [answer(*given)], [to])
    texts = [f"({number(v, digits)})" if v < 0 else number(v, digits) for v in values]
    return formula, f"= {pattern.format(*texts)} = {number(answer(*values), to)}"


def _line_stages(result: Result, loss: Loss) -> tuple[Stage, ...]:
    n, slope, rss, syy, sxx = len(loss.x), loss.best[1], loss.least, result.summary.tss, loss.sxx
    dx, dy = loss.x - loss.mean_x, loss.y - loss.mean_y
    sxy, sx, sy = float(dx @ dy), math.sqrt(sxx / (n - 1)), math.sqrt(syy / (n - 1))
    r, s = sxy / math.sqrt(sxx) / math.sqrt(syy), math.sqrt(rss / (n - 2))
    of_intercept, of_slope = (coefficient_digits(result, j) for j in range(2))
    means = (
        _worked("x̄ = Σx / n", "{} / {}", np.divide, loss.x.sum(), n),
        _worked("ȳ = Σy / n", "{} / {}", np.divide, loss.y.sum(), n),
    )
    line = (
        _worked("Slope b = Sxy / Sxx", "{} / {}", np.divide, sxy, sxx, to=of_slope),
        _worked(
            "Intercept a = ȳ − b x̄",
            "{} − {} × {}",
            lambda y, b, x: y - b * x,
            loss.mean_y,
            slope,
            loss.mean_x,
            to=of_intercept,
        ),
    )
    from_r = (
        _worked("sx = √(Sxx / (n − 1))", "√({} / {})", _root_of_ratio, sxx, n - 1),
        _worked("sy = √(Syy / (n − 1))", "√({} / {})", _root_of_ratio, syy, n - 1),
        _worked(
            "r = Sxy / √(Sxx Syy)",
            "{} / √({} × {})",
            lambda a, b, c: a / math.sqrt(b) / math.sqrt(c),
            sxy,
            sxx,
            syy,
        ),
        _worked("Slope b = r sy / sx", "{} × {} / {}", lambda a, b, c: a * b / c, r, sy, sx, to=of_slope),
    )
    scatter = (
        _worked("R² = 1 − RSS / Syy", "1 − {} / {}", lambda a, b: 1 - a / b, rss, syy),
        _worked("RSE = √(RSS / (n − 2))", "√({} / {})", _root_of_ratio, rss, n - 2),
        _worked("Classical SE of b = RSE / √Sxx", "{} / √{}", lambda a, b: a / math.sqrt(b), s, sxx),
    )
    deviations = {
        "x": loss.x,
        "y": loss.y,
        "x − x̄": dx,
        "y − ȳ": dy,
        "(x − x̄)²": dx * dx,
        "(y − ȳ)²": dy * dy,
    }
    deviations["(x − x̄)(y − ȳ)"] = dx * dy
    sums = "Sxx, Syy and Sxy are the sums of the last three columns."
    return (
        Stage("Means", means),
        Stage("Deviations", ((sums, ""),), _summed(deviations)),
        Stage("Line", line),
        Stage("From r", from_r),
        Stage("Scatter", scatter),
    )


def _root_of_ratio(top: float, bottom: float) -> float:
    return math.sqrt(top / bottom)


def _summed(columns: dict[str, np.ndarray]) -> TextTable:
    """The first rows, and the sums of all."""
    count = len(columns["x"])
    shown = count if count <= _MOST_ROWS else _MOST_ROWS - 1

    def cells(values: np.ndarray) -> list[str]:
        # What is left of a sum that cancels is rounding.
        noise = 1e-12 * np.abs(values).sum()
        texts = [number(v if abs(v) > noise else 0, 6) for v in (*values[:shown], values.sum())]
        return [*texts[:-1], *(["…"] if shown < count else []), texts[-1]]

    labels = [*[""] * shown, *([f"{count - shown:,} more"] if shown < count else []), "Sum"]
    return TextTable("", ("", *columns), tuple(zip(labels, *map(cells, columns.values()), strict=True)))


def _normal_equations(result: Result) -> Stage:
    width = result.coding.width
    if width > _MOST_COEFFICIENTS:
        raise Refusal(f"The working is shown for up to {_MOST_COEFFICIENTS} coefficients.")
    if result.rank < width:
        raise Refusal("A feature repeats the others, so the normal equations have no single solution.")
    x = result.design.block(slice(None))
    weighted = x if result.weights is None else x * result.weights
    sums = np.column_stack([weighted @ x.T, weighted @ result.y])

    def solved(*cells: float) -> list[float]:
        system = np.reshape(cells, sums.shape).astype(float)
        try:
            return np.linalg.solve(system[:, :-1], system[:, -1]).tolist()
        except np.linalg.LinAlgError:
            return [math.nan] * width

    estimates, cells = result.coefficients.estimate, sums.ravel().tolist()
    if not np.allclose(solved(*cells), estimates, rtol=1e-5, atol=1e-9 * np.abs(estimates).max()):
        raise Refusal("These normal equations need more digits than a calculator has. Centre the features.")
    digits = _enough_digits(cells, solved, [coefficient_digits(result, j) for j in range(width)])
    letters = _LETTERS[0 if result.has_intercept else 1 :][:width]
    labels = [
        "1" if letter == "a" else label
        for letter, label in zip(letters, result.coefficients.labels, strict=True)
    ]

    def equation(row: np.ndarray) -> list[str]:
        signs = [MINUS if value < 0 else "+" if j else "" for j, value in enumerate(row[:-1])]
        terms = [
            f"{s} {number(abs(v), digits)} {name}".strip()
            for s, v, name in zip(signs, row, letters, strict=False)
        ]
        return [*terms, f"= {number(row[-1], digits)}"]

    table = TextTable(
        "",
        ("Sum of", *(f"× {label}" for label in (*labels, result.target.label))),
        tuple((label, *equation(row)) for label, row in zip(labels, sums, strict=True)),
    )
    solution = ",   ".join(f"{name} = {coefficient_text(result, j)}" for j, name in enumerate(letters))
    matrices = "X′X b = X′y" if result.weights is None else "X′WX b = X′Wy"
    return Stage("Normal equations", ((f"The solution of {matrices}", solution),), table)
