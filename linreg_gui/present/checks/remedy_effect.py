"""Saying what a remedy changed."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.present.formatting.numbers import fixed, number

from .checks import Check


def what_changed(before: Result, was: Check, after: Result, now: Check) -> str:
    """What a remedy did to the check that offered it, and to the model."""
    changes = [f"Was: {was.verdict}. Now: {now.verdict}."]
    if before.spec.formula.target != after.spec.formula.target:
        changes.append("Effects are now percentages, and R² cannot be compared with before.")
    elif before.spec.errors == after.spec.errors:
        old, new = before.summary, after.summary
        changes.append(f"R² {fixed(old.r2, 3)} → {fixed(new.r2, 3)},")
        changes.append(f"RSE {number(old.sigma, 3)} → {number(new.sigma, 3)}.")
    if before.spec.formula.target == after.spec.formula.target and not (
        set(after.coefficients.names) - set(before.coefficients.names)
    ):
        changes.append(_largest_move(before, after))
    return " ".join(filter(None, changes))


def _largest_move(before: Result, after: Result) -> str:
    old, new = before.coefficients, after.coefficients
    first = int(after.spec.formula.intercept)
    position = {name: j for j, name in enumerate(old.names)}
    at = [position[name] for name in new.names[first:]]
    same_estimates = before.spec.errors != after.spec.errors
    was, now = (old.se[at], new.se[first:]) if same_estimates else (old.estimate[at], new.estimate[first:])
    with np.errstate(all="ignore"):
        moves = np.nan_to_num(np.abs(now - was) / new.se[first:])
    if not moves.any():
        return ""
    j = int(moves.argmax())
    what = "standard error" if same_estimates else "coefficient"
    return f"The {what} of {new.labels[first + j]} moved most: {number(was[j], 3)} → {number(now[j], 3)}."
