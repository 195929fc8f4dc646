"""The fitted equation, with the digits it needs to predict what the model predicts."""

from __future__ import annotations

import math
import re

from linreg_gui.model.fitting.coding import Coefficient
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import ADD, NEGATE, SUBTRACT
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.numbers import MINUS, number

# Rounding may move a prediction by this share of the target's spread.
_TOLERANCE = 2e-3


def equation(result: Result, most_terms: int | None = None) -> str:
    columns = result.coding.coefficients
    spread = math.sqrt(result.summary.tss / result.total_weight)
    if not result.spec.formula.intercept:
        # TSS is then measured from zero, which for dates is decades away.
        spread = float(result.y.std()) or spread
    allowed = _TOLERANCE * spread / math.sqrt(max(result.rank, 1))
    kept = [j for j in range(len(columns)) if result.kept[j]]
    pieces = []
    for j in kept[:most_terms]:
        # A level's column is zero on most rows, so its size is judged by the rows that are not.
        rows = 1 if any(level is not None for _, level in columns[j].parts) else result.total_weight
        size = abs(result.centres[j]) + result.spreads[j] * math.sqrt(result.total_weight / rows)
        size = size if any(level is None for _, level in columns[j].parts) else 1.0
        value = float(result.coefficients.estimate[j])
        text = number(abs(value), _digits(value, allowed / size))
        pieces.append(f"{MINUS if value < 0 else '+'} {text}{_factor(columns[j], text)}")
    right = re.sub(f"^{MINUS} ", MINUS, " ".join(pieces).removeprefix("+ ")) or "0"
    more = len(kept) - len(pieces)
    return f"{result.spec.formula.target.label} = {right}" + (
        f" + {counted(more, 'more term')}" if more else ""
    )


def _digits(value: float, allowed: float) -> int:
    return next((n for n in range(4, 15) if abs(float(f"{value:.{n}g}") - value) <= allowed), 15)


def _factor(column: Coefficient, after: str) -> str:
    labels = [
        f"[{variable.label}={level}]" if level is not None else _bracketed(variable)
        for variable, level in column.parts
    ]
    text = " × ".join(labels)
    if (re.fullmatch(r"[a-df-z][²³⁴-⁹]?", text) and "e" not in after) or not text:
        return text
    return f" × {text}" if text[0].isdigit() else f" {text}"


def _bracketed(variable: Expr) -> str:
    return f"({variable.label})" if variable.operator in (ADD, SUBTRACT, NEGATE) else variable.label
