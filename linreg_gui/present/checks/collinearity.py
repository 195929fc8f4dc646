"""Overlapping features. Dropping one is offered only where it brings nothing of its own."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.answers.features import estimated_features
from linreg_gui.model.checks.anova import variance_inflation
from linreg_gui.model.checks.collinearity import INFLATION, Collinearity, collinearity
from linreg_gui.model.checks.groups import MANY_LEVELS
from linreg_gui.model.checks.trials import enough_of, left_out_loss, shifts
from linreg_gui.model.fitting.fit import refit
from linreg_gui.model.fitting.joint_tests import joint_test
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.numbers import number, share

from .check import Check, Remedy, Status, Topic, not_judged
from .remedies import dropping
from .target_kind import separation_by

# Dropping a feature moves no other coefficient by more standard errors than its own t.
_IDLE_P = 0.1


def check_collinearity(result: Result) -> Check:
    features = result.feature_names
    if len(features) < 2:
        return not_judged(Topic.COLLINEARITY, "That takes two or more features.", applies=False)
    estimated = estimated_features(result)
    # One that foretells the outcome has no estimate either, but it adds a great deal.
    redundant = tuple(name for name in features if name not in estimated and not separation_by(result, name))
    if redundant and result.df_resid:
        add, have, them = ("add", "have", "them") if redundant[1:] else ("adds", "has", "it")
        detail = (
            f"The rest of the model already determines {listed(redundant)}, which {have} no estimate. "
            f"Dropping {them} changes no other effect."
        )
        verdict, ways = f"{listed(redundant, 2)} {add} nothing", dropping(result, *redundant)
        return Check(Topic.COLLINEARITY, Status.WARNING, verdict, detail, ways, redundant)
    found = collinearity(result)
    if found.inflation < INFLATION:
        return _distinct(result, found)
    detail = (
        f"They move together (correlation {share(found.correlation)} in size, "
        f"VIF {number(found.inflation, 2)}), so their separate effects are hard to tell apart. "
        "Predictions are not harmed."
    )
    verdict = f"{listed(found.columns)} overlap"
    if any(
        v.columns[0] in found.columns and len(levels) >= MANY_LEVELS
        for v, levels in result.coding.levels.items()
    ):
        detail += " That is the price of comparing within groups, and the intervals show it."
        return Check(Topic.COLLINEARITY, Status.ALLOWED, verdict, detail, columns=found.columns)
    terms = {
        name: [t for t in result.spec.formula.terms if name in term_columns(t)] for name in found.columns
    }
    p = {name: joint_test(result, own).p for name, own in terms.items()}
    advice, ways = _dropping_one(result, p)
    # The intervals already show a moderate overlap, so it needs attention only if something can be done.
    status = Status.WARNING if ways or found.inflation >= 2 * INFLATION else Status.ALLOWED
    return Check(
        Topic.COLLINEARITY, status, verdict, f"{detail} {advice}", ways, found.columns, is_cause=bool(ways)
    )


def _distinct(result: Result, found: Collinearity) -> Check:
    table = variance_inflation(result)
    listed_most = float(np.nanmax(table.gvif, initial=1)) if table else found.inflation
    if listed_most < INFLATION:
        detail = f"Each feature brings something of its own. The largest VIF is {number(listed_most, 2)}."
        return Check(Topic.COLLINEARITY, Status.FINE, "Features are distinct", detail)
    detail = (
        f"The VIF of {number(listed_most, 2)} comes from a feature's own powers, products or levels, "
        "and does no harm. Between features there is no overlap that matters."
    )
    return Check(Topic.COLLINEARITY, Status.ALLOWED, "High VIF by construction", detail)


def _dropping_one(result: Result, p: dict[str, float]) -> tuple[str, tuple[Remedy, ...]]:
    formula = result.spec.formula
    idle = max(p, key=lambda name: p[name])
    if p[idle] > _IDLE_P and (ways := dropping(result, idle)):
        before = enough_of(result)
        after = refit(before, formula.without_feature(idle))
        moved = max(shifts(before, after), key=lambda s: abs(s.after - s.before) / s.se_before, default=None)
        if left_out_loss(after) <= left_out_loss(before) + 0.5 / before.n_used:
            if moved is None:
                return f"Without {idle} the model predicts as well.", ways
            figures = f"from {number(moved.before, 3)} to {number(moved.after, 3)}"
            return f"Without {idle}, {moved.label} would go {figures} and stand for both.", ways
    return "Keep both: each may have an effect of its own, which dropping it would pass to the other.", ()
