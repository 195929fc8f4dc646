"""Ridge, lasso and Huber beside least squares, as tables of text and sentences."""

from __future__ import annotations

import math

import numpy as np

from linreg_gui.model.comparing.huber import TUNING, HuberFit
from linreg_gui.model.comparing.penalised import Penalty, PenaltyPath
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.wording import counted

from .formatting.numbers import UNDEFINED, number, percent
from .tables.fit_tables import listed_coefficients
from .tables.text_table import TextTable


def estimator_table(result: Result, name: str, estimate: np.ndarray) -> TextTable:
    """Beside least squares. The usual standard errors and p-values would be wrong, so there are none."""
    usual = result.coefficients
    rows = tuple(
        (label, UNDEFINED if usual.aliased[j] else number(usual.estimate[j]), number(estimate[j]))
        for label, j, folded in listed_coefficients(result)
        if not folded
    )
    return TextTable(f"{name} coefficients", ("Term", "Least squares", name), rows)


def penalty_sentence(path: PenaltyPath, penalty: float, estimate: np.ndarray) -> str:
    error = float(np.interp(math.log(penalty), np.log(path.penalties), path.cv_error))
    least = number(path.cv_error[path.best])
    text = f"Cross-validated error {number(error)}"
    text += (
        ", the least of any penalty." if penalty == path.penalties[path.best] else f"; the least is {least}."
    )
    slopes = estimate[int(path.result.has_intercept) :]
    kept = f" It keeps {np.count_nonzero(slopes):,} of {counted(len(slopes), 'effect')}."
    return text + kept if path.kind is Penalty.LASSO else text


def huber_sentence(fit: HuberFit) -> str:
    reduced, n = int(np.count_nonzero(fit.weights < 1)), len(fit.weights)
    if not reduced:
        return "No row lies far enough out to lose weight, so Huber's fit is that of least squares."
    far = f"more than {number(TUNING * fit.scale, 3)} from" if fit.result.precisions is None else "far from"
    return (
        f"Rows {far} Huber's fit get less weight: {reduced:,} of {n:,} here, or {percent(reduced / n, 2)}. "
        "With no outliers, expect about 18%."
    )
