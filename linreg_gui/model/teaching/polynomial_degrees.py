"""Polynomials of every degree in one feature, and how each does on the training and the test rows."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.design.matrix import evaluate
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.progress import Progress, unwatched

HIGHEST_DEGREE = 10
_BLOCK_ROWS = 512
_NOTHING_NEW = 1e-9


def polynomial(formula: Formula, degree: int) -> Formula:
    """The formula's first variable, with its powers up to `degree`."""
    base = formula.variables[0]
    base = base.args[0] if base.whole_power else base
    powers: list[Expr] = [base, *(base.to_power(power) for power in range(2, degree + 1))]
    return replace(formula, terms=tuple((power,) for power in powers), intercept=True)


def degree_of(formula: Formula) -> int | None:
    degree = len(formula.terms)
    return degree if degree and polynomial(formula, degree) == formula else None


@dataclass(frozen=True, eq=False)
class DegreeErrors:
    """Mean squared errors for degrees 1, 2 and so on, as far as the training rows allow."""

    train: np.ndarray
    test: np.ndarray


def degree_errors(result: Result, progress: Progress = unwatched) -> DegreeErrors:
    """For a polynomial with test rows. One QR holds every degree, since each extends the one before."""
    spec, table, sample = result.spec, result.table, result.row_selection
    x, y = (evaluate(v, table) for v in (spec.formula.variables[0], spec.formula.target))
    low, high, level = x[sample.train].min(), x[sample.train].max(), result.y.mean()

    def triangle(mask: np.ndarray, test: bool) -> np.ndarray:
        rows, upper = np.flatnonzero(mask), np.zeros((HIGHEST_DEGREE + 2,) * 2)
        weights = sample.weights(table, spec, rows, test) if len(rows) else None
        for start in range(0, len(rows), _BLOCK_ROWS):
            progress(start / len(rows))
            some = rows[start : start + _BLOCK_ROWS]
            scaled = 2 * (x[some] - low) / ((high - low) or 1) - 1
            block = np.column_stack(
                [np.polynomial.legendre.legvander(scaled, HIGHEST_DEGREE), y[some] - level]
            )
            if weights is not None:
                block *= np.sqrt(weights[start : start + _BLOCK_ROWS, None])
            upper[:] = np.linalg.qr(np.vstack([upper, block]), mode="r")
        cases = len(rows) if weights is None or result.counts is None else weights.sum()
        return upper / np.sqrt(max(cases, 1))

    train, test = triangle(sample.train, False), triangle(sample.tested, True)
    errors = []
    for width in range(2, HIGHEST_DEGREE + 2):
        if abs(train[width - 1, width - 1]) <= _NOTHING_NEW * abs(train[0, 0]):
            break
        fitted = np.linalg.solve(train[:width, :width], train[:width, -1])
        errors.append([np.sum((upper[:, :width] @ fitted - upper[:, -1]) ** 2) for upper in (train, test)])
    return DegreeErrors(*np.reshape(errors, (-1, 2)).T)
