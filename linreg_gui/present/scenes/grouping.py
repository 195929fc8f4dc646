"""Which other feature splits a feature's line into several."""

from __future__ import annotations

from collections.abc import Mapping

from linreg_gui.model.answers.features import features_of, partners_of
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.present.results.effects import controls

from .cloud import MOST_GROUPS

_FEW_FEATURES = 3


def grouping(
    result: Result, features: Mapping[str, Feature], colour_by: str | None = None, focus: str | None = None
) -> Feature | None:
    """The category whose levels each get a colour and a line, preferring one that changes a slope."""
    interacting = {name for term in result.spec.formula.terms if len(term) > 1 for name in term_columns(term)}
    fitting = [feature for feature in features.values() if 1 < len(feature.levels) <= MOST_GROUPS]
    if colour_by is not None and colour_by in result.table:
        fitting = [feature for feature in fitting if feature.name == colour_by]
    elif len(features) > _FEW_FEATURES:
        # One category among many would multiply every line, and say little.
        fitting = [f for f in fitting if f.name in (partners_of(result, focus) if focus else interacting)]
    elif len(features) == _FEW_FEATURES:
        fitting = [f for f in fitting if f.name in interacting or f.name not in controls(result)]
    partners = partners_of(result, focus) if focus else []
    best = max(
        fitting, key=lambda f: (f.name in partners, f.name in interacting, f.column.is_category), default=None
    )
    return best if len(features) > 1 else None


def is_split(result: Result, name: str) -> bool:
    """Whether its effect depends on a few levels of another feature, which its overall means would hide."""
    counts = {variable.columns[0]: len(levels) for variable, levels in result.coding.levels.items()}
    return any(
        counts[other] <= MOST_GROUPS if other in counts else result.table[other].is_yes_no
        for other in partners_of(result, name)
    )


def moderator(result: Result, feature: Feature, group: Feature | None) -> Feature | None:
    """A number on which this number's slope depends, unless the lines are already split by what does."""
    partners = [features_of(result)[name] for name in partners_of(result, feature.name)]
    numbers = [] if feature.levels or group in partners else [each for each in partners if not each.levels]
    return numbers[0] if numbers else None
