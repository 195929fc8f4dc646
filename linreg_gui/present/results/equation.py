"""The fitted equation, with the digits it needs to predict what the model predicts."""

from __future__ import annotations

import math
import re

from linreg_gui.model.answers.features import once_a_fit
from linreg_gui.model.design.coding import CodedTerm, Coefficient
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import ADD, NEGATE, SUBTRACT
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.numbers import MINUS, number
from linreg_gui.present.formatting.right_to_left import in_place

# Rounding may move a prediction by this share of the target's spread.
_TOLERANCE = 2e-3
_WIDEST = 60
_HATS = {"y": "ŷ", "Y": "Ŷ"}


def predicted(result: Result) -> str:
    """The left-hand side. The equation gives a prediction, never the target itself."""
    label = result.target.label
    if result.event:
        level = "" if result.event.label == label else f" = {in_place(result.event.level)}"
        return f"predicted {result.link.scale or 'chance'} ({in_place(label)}{level})"
    return _HATS.get(label, f"predicted {in_place(label)}")


def equation(result: Result, most_terms: int | None = None) -> str:
    return joined(result, *equation_terms(result, most_terms))


def equation_terms(result: Result, most: int | None = None, widest: int = _WIDEST) -> tuple[list[str], int]:
    """The first terms with their signs, and how many there are in all.

    A category with more than `widest` coefficients stands as its name, and so does any spline.
    """
    parts: list[int | CodedTerm] = [0] if result.has_intercept else []
    for entry in result.coding.terms:
        kept = result.kept_in(entry)
        parts += [entry] if len(kept) > (0 if entry.split else widest) else kept.tolist()
    terms = [_term(result, p) if isinstance(p, int) else f"+ {whole_term(result, p)}" for p in parts[:most]]
    return terms, len(parts)


def joined(result: Result, terms: list[str], count: int) -> str:
    right = re.sub(f"^{MINUS}\\s", MINUS, re.sub(r"^\+\s", "", " ".join(terms))) or "0"
    more = f" + {counted(count - len(terms), 'more term')}" if count > len(terms) else ""
    return f"{predicted(result)} = {right}{more}"


def coefficient_digits(result: Result, j: int) -> int:
    """As many as the equation needs to predict what the model does."""
    column = result.coding.coefficients[j]
    # A level's column is zero on most rows, so its size is judged by the rows that are not.
    rows = 1 if any(level is not None for _, level in column.parts) else result.total_weight
    size = abs(result.centres[j]) + result.spreads[j] * math.sqrt(result.total_weight / rows)
    size = size if any(level is None for _, level in column.parts) else 1.0
    return _digits(float(result.coefficients.estimate[j]), _allowed(result) / (size or 1.0))


def coefficient_text(result: Result, j: int) -> str:
    if result.coefficients.aliased[j]:
        return "dropped"
    return number(result.coefficients.estimate[j], coefficient_digits(result, j))


@once_a_fit
def _allowed(result: Result) -> float:
    """How far the rounding of one coefficient may move a prediction."""
    spread = result.target_spread / math.sqrt(result.total_weight)
    if not result.has_intercept:
        # TSS is then measured from zero, which for dates is decades away.
        spread = float(result.y.std()) or spread
    return _TOLERANCE * spread / math.sqrt(max(result.rank, 1))


def _term(result: Result, j: int) -> str:
    text = coefficient_text(result, j)
    size = text.removeprefix(MINUS)
    return f"{'+' if size == text else MINUS} {size}{_factor(result.coding.coefficients[j], size)}"


def whole_term(result: Result, entry: CodedTerm) -> str:
    """Such as "state (51 levels)"."""
    levels = math.prod(len(result.coding.levels[category]) for category in entry.skipped)
    return " × ".join(map(_bracketed, entry.term)) + (f" ({levels:,} levels)" if entry.skipped else "")


def _digits(value: float, allowed: float) -> int:
    return next((n for n in range(4, 15) if abs(float(f"{value:.{n}g}") - value) <= allowed), 15)


def _factor(column: Coefficient, after: str) -> str:
    labels = [
        _bracketed(variable) if level is None else _indicator(variable, level)
        for variable, level in column.parts
    ]
    text = " × ".join(labels)
    if (re.fullmatch(r"[a-df-z][²³⁴-⁹]?", text) and "e" not in after) or not text:
        return text
    return f" × {text}" if text[0].isdigit() else f" {text}"


def _indicator(variable: Expr, level: str) -> str:
    # A level such as "> 60" would run into the equals sign.
    equals = " = " if level.startswith(("<", ">", "=")) else "="
    return f"[{in_place(variable.label)}{equals}{in_place(level)}]"


def _bracketed(variable: Expr) -> str:
    label = in_place(variable.label)
    return f"({label})" if variable.operator in (ADD, SUBTRACT, NEGATE) else label
