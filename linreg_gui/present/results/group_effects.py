"""Each group's own effects, side by side."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.answers.groups import Groups, fit_by_group
from linreg_gui.model.fitting.inference import Estimates
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.present.formatting.numbers import share

from .effects import signed_size
from .feature_effects import feature_effects
from .fit_tables import ResultTable, coefficient_table, fit_table
from .glossary import NO_EXCEL, Explanation
from .natural_changes import Change, measure, natural_changes

_MOST_FEATURES = 12
_BY_GROUP = Explanation(
    "Fit by group",
    "The same model, fitted to each group's rows alone. The test asks whether one set of effects would do.",
    "each effect is averaged over the group's rows; the test is of the interactions with the group",
    NO_EXCEL,
    "nlme::lmList(y ~ x | g), and anova(lm(y ~ x + g), lm(y ~ x * g))",
)


@dataclass(frozen=True, eq=False)
class GroupEffect:
    feature: str
    title: str
    # One entry for each fitted group, and last one for the model of all the rows.
    found: Estimates


@dataclass(frozen=True, eq=False)
class GroupEffects:
    result: Result
    groups: Groups
    # The focus first, and then by importance.
    effects: list[GroupEffect]


def group_effects(
    result: Result, by: str, focus: str | None = None, progress: Progress = unwatched
) -> GroupEffects:
    groups = fit_by_group(result, by, progress)
    effects: list[GroupEffect] = []
    shown = [
        effect for effect in feature_effects(result, progress) if effect.feature in groups.formula.features
    ]
    for effect in sorted(shown, key=lambda effect: effect.feature != focus)[:_MOST_FEATURES]:
        progress(len(effects) / len(shown) / 2)
        for change in effect.changes:
            each = [measure(fit, effect.feature, [change]) for fit in (*groups.fits.values(), result)]
            found = Estimates(*np.hstack([list(vars(one).values()) for one in each]))
            effects.append(GroupEffect(effect.feature, _title(result, effect.feature, change), found))
    return GroupEffects(result, groups, effects)


def _title(result: Result, name: str, change: Change) -> str:
    feature = natural_changes(result)[name]
    if change.per:
        return f"{name}, per {change.per}"
    return f"{name}: {feature.spell(change.end)} vs {feature.spell(change.start)}"


def verdict(found: GroupEffects, focus: str | None = None) -> str:
    return ""


def groups_table(found: GroupEffects) -> ResultTable:
    result, groups = found.result, found.groups
    rows = [
        (
            name,
            f"{fit.n_used:,}",
            share(fit.summary.r2),
            *(signed_size(result, effect.found.estimate[i]) for effect in found.effects),
        )
        for i, (name, fit) in enumerate([*groups.fits.items(), ("All rows", result)])
    ]
    data = {
        name: {"n_used": fit.n_used, "rank": fit.rank, "df_resid": fit.df_resid}
        | coefficient_table(fit).data
        | fit_table(fit).data
        for name, fit in groups.fits.items()
    }
    return ResultTable(
        f"Fit by {groups.column}",
        (groups.column, "Rows", "R²", *(effect.title for effect in found.effects)),
        tuple(rows),
        data={"groups": data, "unfitted_groups": groups.unfitted},
        explain=lambda _: _BY_GROUP,
    )
