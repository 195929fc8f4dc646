"""A feature that restates the target explains it perfectly, and says nothing."""

from __future__ import annotations

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.correlation import best_feature
from linreg_gui.model.formulas.restating import restates
from linreg_gui.model.shaping.shaped_table import recipes_of
from linreg_gui.model.wording import listed

from .check import Check, Remedy, Status, Topic
from .remedies import dropping

_FEWEST_SPARE_ROWS = 15


def check_restatement(result: Result) -> Check:
    formula, table = result.spec.formula, result.table
    target = formula.target.columns[0]
    # A smooth series is nearly its own past, which is no fault.
    lags = [recipe.name for recipe in recipes_of(table) if recipe.looks_back]
    names = [
        name for name in formula.features if name not in (target, *lags) and not formula.target.columns[1:]
    ]
    if name := next((name for name in names if restates(table[name], table[target])), None):
        detail = (
            "One can be worked out from the other, as with other units, a logarithm or bands. Unless this "
            "is a calibration, the fit says nothing and hides every other effect."
        )
        ways = dropping(result, name) or _replacing(result, name, target)
        verdict = f"{name} restates {target}"
        return Check(Topic.RESTATEMENT, Status.WARNING, verdict, detail, ways, (name,), is_cause=True)
    if (
        result.has_squares
        and len(names) > 1
        and result.df_resid >= _FEWEST_SPARE_ROWS
        and result.summary.r2 > 1 - 1e-7
    ):
        detail = f"It can be worked out from {listed(names)}, as a total can from its parts."
        verdict = f"The features add up to {target}"
        return Check(Topic.RESTATEMENT, Status.WARNING, verdict, detail, columns=tuple(names), is_cause=True)
    return Check(
        Topic.RESTATEMENT,
        Status.FINE,
        "No feature restates the target",
        "None is the target in another form.",
        applies=False,
    )


def _replacing(result: Result, name: str, target: str) -> tuple[Remedy, ...]:
    if (best := best_feature(result.table, target, [name])) is None:
        return ()
    return (
        Remedy(f"Use {best.name} instead", lambda d: d.with_feature(name, False).with_feature(best.name)),
    )
