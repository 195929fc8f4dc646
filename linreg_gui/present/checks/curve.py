"""Straightness: is the model too high in some ranges and too low in others?"""

from __future__ import annotations

from linreg_gui.model.checks.curve import bend
from linreg_gui.present.formatting.numbers import percent

from .check import Check, Status, Topic, not_judged, place
from .reshaping import Reshaper


def check_curve(reshaper: Reshaper) -> Check:
    found = bend(reshaper.judged)
    if not found.suggestive:
        return Check(Topic.CURVE, Status.FINE, "No bend left over", "No curve would fit clearly better.")
    if not found.serious:
        return not_judged(Topic.CURVE, f"There may be a bend along {place(found)}, but too few rows to tell.")
    detail = (
        "The model is too high in some ranges and too low in others. "
        f"A curve would explain {percent(found.size, 2)} of what is left."
    )
    ways = reshaper.that_help(reshaper.straightenings(found.variable), found, bend)
    status = Status.WARNING
    if not ways:
        detail += " But none that was tried predicts better on rows left out."
        # Linked rows wander together, which looks like a bend.
        explained = reshaper.whole.spec.errors.columns or (found.variable and found.variable.is_spline)
        status = Status.ALLOWED if explained else status
    columns = found.variable.columns if found.variable else ()
    verdict = f"Bends along {place(found)}"
    return Check(
        Topic.CURVE,
        status,
        verdict,
        detail,
        ways,
        columns,
        variable=found.variable,
        is_cause=bool(ways),
    )
