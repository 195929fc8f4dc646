"""Where the values of a number feature, or of the target, go along an axis."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.present.formatting.axes import Axis

# The share of its range within which a skewed column has its mean.
_CRUSHED = 0.2


class FeatureScale(NamedTuple):
    axis: Axis
    # For each of `result.points`.
    places: np.ndarray
    values_at: Callable[[np.ndarray], np.ndarray]


def feature_scale(result: Result, feature: Feature, plain: bool = False) -> FeatureScale:
    axis, values = Axis.of(feature.column), result.points.of(feature.column)
    if plain or not _needs_log_scale(result, feature):
        return FeatureScale(axis, values, np.asarray)
    return FeatureScale(_log_axis(axis, math.e), np.log(np.where(values > 0, values, np.nan)), np.exp)


def target_axis(result: Result) -> Axis:
    target, curved = result.target, result.link.curved
    if result.event is not None:
        return Axis(f"Chance of {result.event.label}" if curved else result.event.label, is_share=curved)
    if target.log_base:
        return _log_axis(_variable_axis(result, target.args[0]), target.log_base)
    return Axis.of(result.target_column) if result.target_column else Axis(target.label)


def _variable_axis(result: Result, variable: Expr) -> Axis:
    column = result.plain_column(variable)
    return Axis.of(column) if column else Axis(variable.label)


def _log_axis(plain: Axis, base: float) -> Axis:
    return Axis(f"{plain.label} (log scale)", log_base=base, unit=plain.unit)


def _needs_log_scale(result: Result, feature: Feature) -> bool:
    """Whether the model reads only its logarithm, and a plain axis would crush most points into one end."""
    plain = Expr.column(feature.name)

    def unlogged(part: Expr) -> bool:
        return part == plain or (part.unlogged != plain and any(map(unlogged, part.args)))

    crushed = feature.typical - feature.low < _CRUSHED * (feature.high - feature.low)
    return crushed and not any(map(unlogged, result.spec.formula.variables))
