"""What if: one made-up case, its prediction, and how that moves with each feature."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linreg_gui.model.fitting.design import Design
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.model.predicting.typical_rows import Feature, describe_features, typical_table
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Kind, Table
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.axes import Axis, Range, span

from .predictions import flag_message, target_column, typical_note

_CURVE_POINTS = 61
_MOST_LEVELS = 40
# How far past the data a plot reaches, as a share of the range.
_OVERHANG = 0.1


@dataclass(frozen=True, eq=False)
class Curve:
    """The prediction along one feature. Levels stand at 0, 1, 2 and so on."""

    feature: Feature
    axis: Axis
    x: np.ndarray
    x_range: Range
    # Where the case is.
    at: float
    # Rows for the prediction, both ends for the centre, and both ends for one case.
    figures: np.ndarray


@dataclass(frozen=True, eq=False)
class Case:
    values: dict[str, float]
    # The case's own five figures, in the order of a curve's.
    figures: np.ndarray
    warning: str
    curves: tuple[Curve, ...]
    y_range: Range


def step_of(feature: Feature) -> float:
    """The power of ten that divides the feature's range into hundreds of steps, and whole days if it can."""
    width = feature.high - feature.low or abs(feature.high) or 1.0
    if feature.column.kind is Kind.DATE:
        return 1.0 if width > 5 else 1 / 1440
    return 10.0 ** math.floor(math.log10(width / 100))


def is_whole(feature: Feature) -> bool:
    """Whether the feature holds grades, counts or the like."""
    values = feature.column.values
    return not (values[subsample(len(values), 500)] % 1 > 0).any()


def rounded(feature: Feature, value: float) -> float:
    step = max(step_of(feature), is_whole(feature))
    return float(f"{round(value / step) * step:.15g}")


class WhatIf:
    """Making one costs a pass over the rows. After that a case costs the same however many there are."""

    def __init__(self, result: Result) -> None:
        self.result, self.predictor = result, Predictor(result)
        self._all = describe_features(result)
        columns = result.coding.coefficients
        # A redundant column cannot be set by itself, so it takes the value that the others imply.
        self._following = {
            variable.name: relation
            for j, relation in result.aliasing.items()
            for variable, level in columns[j].parts
            if level is None
            and variable.is_column
            and [term for term in result.spec.formula.terms if any(variable.name in v.columns for v in term)]
            == [(variable,)]
        }
        self.features = {name: f for name, f in self._all.items() if name not in self._following}
        target = target_column(self.predictor)
        self.axis = Axis(self.predictor.units.quantity.label, bool(target and target.kind is Kind.DATE))
        # The plots hold every fitted case and most of its band, so their scale stays still during a drag.
        scatter = np.nan_to_num(2 * result.summary.sigma / math.sqrt(result.total_weight / result.n_used))
        low, high = result.y.min(), result.y.max()
        band = np.clip(
            [result.fitted.min() - scatter, result.fitted.max() + scatter], low - scatter, high + scatter
        )
        self._seen = self.predictor.units.restore(band)

    @property
    def remarks(self) -> str:
        weights = self.result.spec.weights
        sentences = (
            typical_note(self.predictor),
            f"The other features determine {listed(list(self._following), 3)}." if self._following else "",
            f"One new case is given the average weight, {weights}." if weights else "",
        )
        return " ".join(filter(None, sentences))

    def case(self, chosen: Mapping[str, Any], shown: Sequence[str]) -> Case:
        """`chosen` holds numbers and level names by feature. Whatever it lacks is typical."""
        values = {name: _value(feature, chosen.get(name)) for name, feature in self.features.items()}
        sweeps = [_sweep(self.features[name], values[name]) for name in shown]
        ends = np.cumsum([1, *(len(swept) for swept, _ in sweeps)])
        varied: dict[str, Any] = dict(values)
        for name, (swept, _), start, stop in zip(shown, sweeps, ends, ends[1:], strict=False):
            varied[name] = np.full(ends[-1], values[name])
            varied[name][start:stop] = swept
        found = self.predictor.predict(self._table(varied))
        figures = np.array([found.fit, found.ci_low, found.ci_high, found.pi_low, found.pi_high])
        curves = tuple(
            replace(curve, figures=figures[:, start:stop])
            for (_, curve), start, stop in zip(sweeps, ends, ends[1:], strict=False)
        )
        warnings = [flag_message(self.predictor, flag) for flag in found.flags if flag.rows[0] == 0]
        more = f" ({len(warnings) - 1} more like this.)" if len(warnings) > 1 else ""
        y_range = span(self._seen, figures[:, 0], margin=0.05)
        return Case(values, figures[:, 0], "".join(warnings[:1]) + more, curves, y_range)

    def _table(self, varied: Mapping[str, Any]) -> Table:
        table = typical_table(self._all, varied)
        if not self._following:
            return table
        block = Design(self.result.coding, table, slice(None)).block(slice(None))
        block = np.nan_to_num(block, posinf=0, neginf=0) - self.result.centres[:, None]
        implied = {name: table[name].values - v @ block for name, v in self._following.items()}
        for name, values in implied.items():
            # Rounding must not carry a value from the end of its range to outside it.
            inside = values.clip(self._all[name].low, self._all[name].high)
            implied[name] = np.where(np.isclose(values, inside, rtol=1e-12, atol=1e-12), inside, values)
        return typical_table(self._all, {**varied, **implied})


def setting_at(curve: Curve, x: float) -> float | str:
    """What to put in `chosen` for a place on the curve's axis."""
    if curve.axis.levels:
        return curve.axis.levels[min(max(round(x), 0), len(curve.axis.levels) - 1)]
    return rounded(curve.feature, x)


def _value(feature: Feature, chosen: Any) -> float:
    if feature.levels:
        return feature.levels.get(str(chosen), feature.typical)
    if isinstance(chosen, int | float) and math.isfinite(chosen):
        return float(chosen)
    return min(max(rounded(feature, feature.typical), feature.low), feature.high)


def _sweep(feature: Feature, value: float) -> tuple[np.ndarray, Curve]:
    """The values to predict at, and the curve that still lacks their figures."""
    if feature.levels:
        codes = list(feature.levels.values())
        first, at = divmod(codes.index(value), _MOST_LEVELS)
        part = slice(first * _MOST_LEVELS, (first + 1) * _MOST_LEVELS)
        names = tuple(feature.levels)[part]
        x = np.arange(len(names), dtype=float)
        return np.array(codes[part]), Curve(
            feature, Axis(feature.name, levels=names), x, (-0.5, len(x) - 0.5), at, x
        )
    reach = span((feature.low, feature.high), margin=_OVERHANG)
    if not reach[0] <= value <= reach[1]:
        reach = span((feature.low, feature.high), (value, value), margin=_OVERHANG)
    x = np.sort(np.append(np.linspace(*reach, _CURVE_POINTS), value))
    return x, Curve(feature, Axis.of(feature.column), x, reach, value, x)
