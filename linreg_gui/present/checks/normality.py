"""Normal residuals, on which prediction intervals depend."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.checks.normality import MISFIT, odd_shape
from linreg_gui.model.checks.spread import evened_residuals, uneven_spread
from linreg_gui.present.formatting.numbers import fixed
from linreg_gui.present.formatting.row_names import named_rows

from .check import Check, Status, Topic, not_judged
from .remedies import looking_at
from .reshaping import Reshaper, is_rating

# From here on the coefficients' intervals no longer depend on the shape of the residuals.
# A rating has no far values, and gets there much sooner.
_MANY_SPARE_ROWS = 500


def check_normality(reshaper: Reshaper) -> Check:
    result = reshaper.judged
    if result.yes_no_target:
        return not_judged(
            Topic.NORMALITY, "A target with two values never has normal residuals.", applies=False
        )
    found = odd_shape(result)
    figure = f"Shapiro-Wilk's W is {fixed(1 - found.size, 3)}"
    if not (found.suggestive or found.size >= 2 * MISFIT):
        detail = f"The residuals do not clearly depart from a bell curve: {figure}."
        return Check(Topic.NORMALITY, Status.FINE, "Residuals near normal", detail)
    if not (found.suggestive and reshaper.confirms(found, reshaper.logs())):
        return not_judged(Topic.NORMALITY, f"{figure}, which is low, but there are too few rows to tell.")
    spread = uneven_spread(result)
    if spread.serious and not odd_shape(result, evened_residuals(result, spread.variable)).serious:
        detail = (
            f"Mixing small and large misses makes long tails ({figure}). Part by part they are near normal."
        )
        return Check(Topic.NORMALITY, Status.ALLOWED, "Long tails, from uneven spread", detail)
    side = "high" if found.figure > 0 else "low"
    verdict = (
        f"Residuals have a long {side} tail" if abs(found.figure) >= 0.5 else "Residuals are not bell-shaped"
    )
    rows = result.rows[np.argsort(-np.abs(result.scaled_residuals))[:5]]
    logs = reshaper.that_help(reshaper.logs(), found, odd_shape)
    many = result.df_resid >= _MANY_SPARE_ROWS or is_rating(result)
    harm = (
        "With this many rows the coefficients' intervals still hold, but prediction intervals may be off."
        if many
        else "Prediction intervals may be off and, with few rows, so may p-values."
    )
    status = Status.ALLOWED if many and not logs else Status.WARNING
    detail = f"{harm} Far out: {named_rows(result.table, rows)}."
    return Check(
        Topic.NORMALITY, status, verdict, detail, (*logs, looking_at(rows)), rows=rows, is_cause=bool(logs)
    )
