"""Even spread: are the misses as large everywhere?"""

from __future__ import annotations

from dataclasses import replace

from linreg_gui.model.checks.spread import uneven_spread
from linreg_gui.present.formatting.numbers import number
from linreg_gui.present.tables.text_table import errors_name

from .check import Check, Status, Topic, not_judged, place
from .remedies import robust_errors
from .reshaping import Reshaper


def check_spread(reshaper: Reshaper) -> Check:
    whole = reshaper.whole
    if not whole.has_squares:
        return not_judged(Topic.SPREAD, "The spread of a yes or no follows from its chance.", applies=False)
    found = uneven_spread(reshaper.judged)
    if not found.suggestive:
        return Check(Topic.SPREAD, Status.FINE, "Even spread", "The residuals' size does not clearly change.")
    if not reshaper.confirms(found, reshaper.logs()):
        return not_judged(
            Topic.SPREAD, f"It may change with {place(found)}, but there are too few rows to tell."
        )
    times = number(found.figure, 2) if found.figure < 100 else "over 100"
    part = "level" if found.variable in whole.coding.levels else "range"
    detail = f"The residuals are {times} times as large in one {part} of {place(found)} as in another"
    logs = reshaper.that_help(reshaper.logs(), found, uneven_spread)
    check = Check(
        Topic.SPREAD,
        Status.WARNING,
        f"Spread changes with {place(found)}",
        f"{detail}, so intervals and p-values may be off.",
        (*logs, robust_errors(whole)),
        found.variable.columns if found.variable else (),
        variable=found.variable,
        is_cause=bool(logs),
    )
    if whole.spec.errors.is_classical:
        return check
    detail += f". The standard errors allow for it: {errors_name(whole)}. Prediction intervals do not."
    return replace(
        check, status=Status.ALLOWED, verdict="Uneven spread, allowed for", detail=detail, remedies=logs
    )
