"""Importance, means and their differences, as tables."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from linreg_gui.model.answers.features import reference_value
from linreg_gui.model.answers.importance import importance
from linreg_gui.model.answers.means import Means, level_means, pairwise_differences
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.level_order import has_own_order
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.wording import figure, values_of
from linreg_gui.present.formatting.logarithms import unlogged
from linreg_gui.present.formatting.numbers import UNDEFINED, interval, p_value, percent
from linreg_gui.present.formatting.quantities import estimated
from linreg_gui.present.results.effects import signed_size
from linreg_gui.present.results.feature_effects import feature_effects

from .fit_tables import ResultTable
from .glossary import NO_EXCEL, Explanation
from .text_table import LazyRows, interval_name

SHARE = Explanation(
    "Share explained",
    "The share is its part in what the model explains. Features that overlap split what they have in common.",
    "what it adds to the fit, averaged over every order of adding the features (Shapley's value, or LMG)",
    NO_EXCEL,
    'relaimpo::calc.relimp(fit, type = "lmg")',
)
_MEAN = Explanation(
    "Adjusted mean",
    "What the average would be if every row had this level and kept its other features: like for like.",
    "the mean of the predictions for the fitted rows, with the feature set to the level",
    NO_EXCEL,
    "marginaleffects::avg_predictions(fit, variables = …)",
)
_DIFFERENCE = Explanation(
    "Difference of adjusted means",
    "The gap between two levels, like for like. Its p allows for the number of pairs. Its interval does not.",
    "one adjusted mean less the other, with p adjusted by Holm's method",
    NO_EXCEL,
    'marginaleffects::avg_comparisons(fit), then p.adjust(p, "holm")',
)


def importance_table(result: Result) -> ResultTable:
    found = importance(result)
    return ResultTable(
        "What matters most" if found.exact else "What matters most (approximate shares)",
        ("Feature", "Effect", "Explains"),
        tuple((effect.feature, effect.brief, effect.share_text) for effect in feature_effects(result)),
        name_columns=2,
        data={"importance": {"features": found.features, "share": found.share, "exact": found.exact}},
        explain=lambda _: SHARE,
    )


def target_value(result: Result, value: float, digits: int = 4) -> str:
    """A mean in the target's own units. That of a logarithm comes back as the geometric mean."""
    target = result.target
    if not math.isfinite(value):
        return UNDEFINED
    if result.yes_no_target:
        return percent(value, min(digits, 3))
    if target.log_base:
        value = unlogged(value, target.log_base)
    return estimated(value, result.plain_column(target.unlogged), digits)


def mean_order(result: Result, feature: Feature, means: Means) -> np.ndarray:
    """Highest first, unless the levels have an order of their own."""
    if has_own_order(result.table[feature.name]):
        return np.arange(len(means.levels))
    return np.argsort(-means.adjusted.estimate, kind="stable")


def means_table(result: Result, feature: Feature) -> ResultTable:
    means = level_means(result, feature)
    adjusted, kind = means.adjusted, "Geometric means" if result.target.log_base else "Means"
    spell, shown = partial(target_value, result), {"Raw": means.raw, "Adjusted": adjusted.estimate}
    if len(result.feature_names) == 1:
        shown = {"Mean": adjusted.estimate}

    def row(i: int) -> tuple[str, ...]:
        ends = interval(adjusted.ci_low[i], adjusted.ci_high[i], 4, spell)
        return means.levels[i], f"{means.n[i]:,}", *(spell(values[i]) for values in shown.values()), ends

    data = {"levels": means.levels, "n": means.n, "raw": means.raw, "adjusted": adjusted.estimate}
    return ResultTable(
        f"{kind} by {feature.name}",
        (feature.name, "Rows" if result.counts is None else "Cases", *shown, interval_name(result)),
        LazyRows(mean_order(result, feature, means).tolist(), row),
        data={"means": data | {"se": adjusted.se, "ci_low": adjusted.ci_low, "ci_high": adjusted.ci_high}},
        explain=lambda _: _MEAN,
    )


def differences_table(result: Result, feature: Feature) -> ResultTable:
    """The clearest pairs lead. Each is against its lower level, or a lone pair against its reference."""
    pairs = pairwise_differences(result, feature)
    found = pairs.found

    def row(i: int) -> tuple[str, ...]:
        a, b, size, low, high = pairs.a[i], pairs.b[i], found.estimate[i], found.ci_low[i], found.ci_high[i]
        is_backwards = size < 0 if len(pairs.a) > 1 else feature.levels[a] == reference_value(result, feature)
        if is_backwards:
            a, b, size, low, high = b, a, -size, -high, -low
        ends = interval(low, high, 3, partial(signed_size, result))
        ends = figure(ends.replace(" points", ""), *values_of(ends))
        return a, b, signed_size(result, size), ends, p_value(pairs.adjusted_p[i])

    order = np.argsort(-np.abs(found.t), kind="stable")
    p = "p (Holm)" if len(pairs.a) > 1 else "p"
    among = f", among its {pairs.n_levels} commonest levels" if pairs.n_levels < len(feature.levels) else ""
    data = {"a": pairs.a, "b": pairs.b, "estimate": found.estimate, "se": found.se, "p": pairs.adjusted_p}
    return ResultTable(
        f"Differences by {feature.name}{among}",
        ("Level", "Against", "Difference", interval_name(result), p),
        LazyRows(order[np.isfinite(found.estimate[order])].tolist(), row),
        name_columns=2,
        data={"differences": data},
        explain=lambda _: _DIFFERENCE,
    )


def level_tables(result: Result, feature: Feature | None) -> list[ResultTable]:
    """Its means and their differences, if it has levels."""
    return (
        [means_table(result, feature), differences_table(result, feature)]
        if feature and feature.levels
        else []
    )
