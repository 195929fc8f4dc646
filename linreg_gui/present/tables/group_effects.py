"""Each group's own effects, side by side."""

from __future__ import annotations

from dataclasses import asdict, dataclass

import numpy as np

from linreg_gui.model.answers.features import features_of
from linreg_gui.model.answers.groups import Groups, fit_by_group, tests_of_difference
from linreg_gui.model.fitting.inference import Estimates
from linreg_gui.model.fitting.joint_tests import JointTest
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.numbers import UNDEFINED, equals_p, fixed, p_value, share
from linreg_gui.present.results.effects import signed_size
from linreg_gui.present.results.feature_effects import feature_effects
from linreg_gui.present.results.natural_changes import MANY_LEVELS, Change, measure, natural_changes, stacked

from .fit_tables import ResultTable, coefficient_table, fit_table
from .glossary import NO_EXCEL, Explanation

_FEW_FEATURES, _MOST_FEATURES = 3, 12
_MOST_ROWS_REFITTED = 200_000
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
    # By feature, and under None for all together.
    tests: dict[str | None, JointTest]


def group_effects(
    result: Result, by: str, focus: str | None = None, progress: Progress = unwatched
) -> GroupEffects:
    groups = fit_by_group(result, by, progress)
    effects: list[GroupEffect] = []
    features = features_of(result)
    # A category of several levels would crowd out the rest, and each group may lack some of them.
    most_levels = MANY_LEVELS if len(groups.formula.features) <= _FEW_FEATURES else 2
    shown = [
        effect
        for effect in feature_effects(result, progress)
        if effect.feature in groups.formula.features
        and (len(features[effect.feature].levels) <= most_levels or effect.feature == focus)
    ]
    for effect in sorted(shown, key=lambda effect: effect.feature != focus)[:_MOST_FEATURES]:
        progress(len(effects) / len(shown) / 2)
        for change in effect.changes:
            found = stacked(measure(fit, effect.feature, [change]) for fit in (*groups.fits.values(), result))
            effects.append(GroupEffect(effect.feature, _title(result, effect.feature, change), found))
    tested = list(dict.fromkeys(effect.feature for effect in effects))
    if not result.has_squares:
        # Each of its tests is another fit.
        tested = tested[: max(1, _MOST_ROWS_REFITTED // result.n_used)]
    return GroupEffects(result, groups, effects, tests_of_difference(result, groups, tested, progress))


def _title(result: Result, name: str, change: Change) -> str:
    feature = natural_changes(result)[name]
    if change.per:
        return f"{name}, per {change.per}"
    return f"{name}: {feature.spell(change.end)} vs {feature.spell(change.start)}"


def verdict(found: GroupEffects, focus: str | None = None) -> str:
    """Whether the groups differ, in the focus's effect if there is one."""
    by, features = found.groups.column, found.groups.formula.features
    name = focus if focus in found.tests and focus else features[0] if len(features) == 1 else None
    test = found.tests.get(name)
    if test is None or not np.isfinite(test.p):
        text = "Whether the groups' effects differ cannot be tested with this model and these errors."
    else:
        effects, differ = (f"effect of {name}", "differs") if name else ("effects", "differ")
        effects += f" on the {scale}" if (scale := found.result.link.scale) else ""
        text = tested(found.result, test, f"{effects} {differ} by {by}")
    if unfitted := found.groups.unfitted:
        text += f" No fit for {listed(list(unfitted), 3)}: {next(iter(unfitted.values()))}"
    return text


def tested(result: Result, test: JointTest, claim: str) -> str:
    """A claim that follows "the", with its test."""
    start = "The" if test.p < 1 - result.spec.level else "There is no clear sign that the"
    return (
        f"{start} {claim} ({test.name} = {fixed(test.statistic, 2)} on {test.df:,} df, p {equals_p(test.p)})."
    )


def groups_table(found: GroupEffects) -> ResultTable:
    result, groups = found.result, found.groups
    rows = [
        (
            name,
            f"{fit.n_used:,}",
            share(fit.summary.explained),
            *(signed_size(result, effect.found.estimate[i]) for effect in found.effects),
        )
        for i, (name, fit) in enumerate([*groups.fits.items(), ("All rows", result)])
    ]
    tests = [found.tests.get(effect.feature) for effect in found.effects]
    if found.tests:
        rows.append(
            ("p for a difference", "", "", *(p_value(test.p) if test else UNDEFINED for test in tests))
        )
    by_feature = {name: asdict(test) for name, test in found.tests.items() if name is not None}
    overall = asdict(found.tests[None]) | {"features": by_feature} if found.tests else None
    data = {
        name: {"n_used": fit.n_used, "rank": fit.rank, "df_resid": fit.df_resid}
        | coefficient_table(fit).data
        | fit_table(fit).data
        for name, fit in groups.fits.items()
    }
    return ResultTable(
        f"Fit by {groups.column}",
        (groups.column, "Rows", result.family.explained_name, *(effect.title for effect in found.effects)),
        tuple(rows),
        data={"groups": data, "group_test": overall, "unfitted_groups": groups.unfitted},
        explain=lambda _: _BY_GROUP,
    )
