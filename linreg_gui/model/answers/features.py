"""The feature as a unit: a column, with every term that reads it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

from linreg_gui.model.design.coding import CodedTerm
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.predicting.typical_rows import Feature, describe_inputs
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import listed

Found = TypeVar("Found")


def once_a_fit(work: Callable[..., Found]) -> Callable[..., Found]:
    """Keep what `work(result, ...)` finds for as long as the result lives. It must not hold the result."""
    known: WeakKeyDictionary[Result, Found] = WeakKeyDictionary()

    @wraps(work)
    def remembered(result: Result, *others: object) -> Found:
        if result not in known:
            known[result] = work(result, *others)
        return known[result]

    return remembered


@once_a_fit
def features_of(result: Result) -> dict[str, Feature]:
    return describe_inputs(result, [result.table[name] for name in result.feature_names])


@once_a_fit
def estimated_features(result: Result) -> tuple[str, ...]:
    """Those that the other features do not wholly determine."""
    kept = (entry for entry in result.coding.terms if result.kept[entry.positions].any())
    return term_columns(variable for entry in kept for variable in entry.term)


def feature_named(result: Result, name: str) -> Feature:
    features = features_of(result)
    if name not in features:
        known = f" Its features are {listed(list(features))}." if features else ""
        raise Refusal(f"{name} is not a feature of the model.{known}")
    return features[name]


@once_a_fit
def _terms_by_feature(result: Result) -> dict[str, list[CodedTerm]]:
    found: dict[str, list[CodedTerm]] = {name: [] for name in result.feature_names}
    for entry in result.coding.terms:
        for name in term_columns(entry.term):
            found[name].append(entry)
    return found


def terms_reading(result: Result, names: Collection[str]) -> list[CodedTerm]:
    return list(
        {entry.term: entry for name in names for entry in _terms_by_feature(result).get(name, [])}.values()
    )


def partners_of(result: Result, name: str) -> list[str]:
    """The features on which this one's effect depends."""
    variables = (variable for entry in terms_reading(result, [name]) for variable in entry.term)
    variables = (v for v in variables if not (v.is_sum_of_logs and name in v.columns))
    return [other for other in term_columns(variables) if other != name]


def reference_value(result: Result, feature: Feature) -> float:
    """The level from which the others are measured."""
    coded = (levels[0] for v, levels in result.coding.levels.items() if v.columns == (feature.name,))
    return feature.levels.get(next(coded, ""), feature.low)
