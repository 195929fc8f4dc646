"""What if: one made-up case, its prediction, and how that moves with each feature."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linreg_gui.model.design.cross_products import combined
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.inverse import solve_for
from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.model.predicting.typical_rows import Feature, describe_inputs, typical_table
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Table
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.axes import Axis, Range, span

from .predictions import below_zero_note, flag_message, typical_note
from .scale import Scale

_CURVE_POINTS, _DATE_POINTS = 61, 731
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
    # The case as one row, with its computed columns.
    table: Table
    # The case's own five figures, in the order of a curve's.
    figures: np.ndarray
    warning: str
    curves: tuple[Curve, ...]
    y_range: Range
    # The feature that was solved for, its five figures, and the target that was wanted.
    solved: tuple[Feature, np.ndarray, float] | None = None


def step_of(feature: Feature) -> float:
    """The power of ten that divides the feature's range into hundreds of steps, and whole days if it can."""
    width = feature.high - feature.low or abs(feature.high) or 1.0
    if feature.column.is_date:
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
        self.result, self.predictor = result, Predictor.for_typing(result)
        self._all = describe_inputs(result, self.predictor.recipes.columns.values())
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
        self.scale = Scale.of(self.predictor)
        # The plots hold nearly every fitted case and its band, so their scale stays still during a drag.
        scatter = np.nan_to_num(2 * result.summary.sigma / math.sqrt(result.total_weight / result.n_cases))
        low, high = result.y.min(), result.y.max()
        least, most = np.quantile(result.fitted[subsample(result.n_used)], (0.01, 0.99), method="nearest")
        band = np.clip([least - scatter, most + scatter], low - scatter, high + scatter)
        self._seen = self.scale.bounds or self.predictor.units.restore(band)

    @property
    def remarks(self) -> str:
        weights = self.predictor.case_weights
        sentences = (
            typical_note(self.predictor),
            f"The other features determine {listed(list(self._following), 3)}." if self._following else "",
            f"One new case is given the average weight, {weights}." if weights else "",
        )
        return " ".join(filter(None, sentences))

    def case(self, chosen: Mapping[str, Any], shown: Sequence[str]) -> Case:
        """`chosen` holds numbers and level names by feature. Whatever it lacks is typical."""
        values = self._values(chosen)
        sweeps = [_sweep(self.features[name], values[name]) for name in shown]
        ends = np.cumsum([1, *(len(swept) for swept, _ in sweeps)])
        varied: dict[str, Any] = dict(values)
        for name, (swept, _), start, stop in zip(shown, sweeps, ends, ends[1:], strict=False):
            varied[name] = np.full(ends[-1], values[name])
            varied[name][start:stop] = swept
        table = self._table(varied)
        found = self.predictor.predict(table)
        figures = found.figures
        curves = tuple(
            replace(curve, figures=figures[:, start:stop])
            for (_, curve), start, stop in zip(sweeps, ends, ends[1:], strict=False)
        )
        warnings = [flag_message(self.predictor, flag) for flag in found.flags if flag.rows[0] == 0]
        more = f" ({len(warnings) - 1} more like this.)" if len(warnings) > 1 else ""
        warning = "".join(warnings[:1]) + more or below_zero_note(self.predictor, figures[:, 0])
        y_range = span(self._seen, figures[:, 0], margin=0.05)
        return Case(values, table.take(np.array([0])), figures[:, 0], warning, curves, y_range)

    def solved_case(
        self, chosen: Mapping[str, Any], shown: Sequence[str], name: str, wanted: float | None
    ) -> Case:
        """The case with `name` moved to where it gives the `wanted` target, or else the chosen one's own."""
        feature, table = self.features[name], typical_table(self._all, self._values(chosen))
        if wanted is None:
            wanted = float(self.predictor.figures(self._completed(table))[0, 0])
        found = solve_for(self.predictor, feature, table, np.array([wanted]), complete=self._completed)
        # What is left of 0 after rounding.
        found.figures[np.abs(found.figures) < 1e-10 * (feature.high - feature.low)] = 0
        several = [flag.solutions[0, 0] for flag in found.flags if flag.solutions is not None]
        x = float(several[0] if several else found.fit[0])
        case = self.case({**chosen, name: x} if math.isfinite(x) else chosen, shown)
        warning = " ".join(flag_message(self.predictor, flag) for flag in found.flags[:2])
        y_range = span(case.y_range, (wanted, wanted), margin=0)
        return replace(case, warning=warning, y_range=y_range, solved=(feature, found.figures[:, 0], wanted))

    def answer(self, case: Case) -> tuple[str, Scale, np.ndarray]:
        """What was asked for, how it is written, and its five figures."""
        if case.solved is None:
            return self.predictor.name, self.scale, case.figures
        feature, figures, wanted = case.solved
        return (
            f"{feature.name} that gives {self.scale.text(wanted, 5)}",
            Scale(feature.name, feature.column),
            figures,
        )

    def solved_name(self, *preferred: str | None) -> str:
        """The first of these that can be solved for, or else any that can. Empty if none can."""
        return next((name for name in (*preferred, *self.solvable) if name and name in self.solvable), "")

    @property
    def solvable(self) -> list[str]:
        target = self.predictor.units.quantity.columns
        return [name for name, feature in self.features.items() if not feature.levels and name not in target]

    def of_row(self, row: int) -> dict[str, float | str]:
        """A row's own values as `chosen`, less any that it lacks or that the model never saw."""
        chosen: dict[str, float | str] = {}
        for name, feature in self.features.items():
            column = feature.column
            if not column.missing[row] and (not feature.levels or column.text(row) in feature.levels):
                chosen[name] = column.text(row) if feature.levels else float(column.values[row])
        return chosen

    def actual(self, row: int) -> float:
        result = self.result
        with np.errstate(all="ignore"):
            return float(self.predictor.units.restore(result.target_values(result.table, np.array([row])))[0])

    def _values(self, chosen: Mapping[str, Any]) -> dict[str, float]:
        return {name: _value(feature, chosen.get(name)) for name, feature in self.features.items()}

    def _table(self, varied: Mapping[str, Any]) -> Table:
        return self._completed(typical_table(self._all, varied))

    def _completed(self, cases: Table) -> Table:
        """With the computed columns, and each redundant one at the value that the others imply."""
        result, table = self.result, self.predictor.shaped(cases)
        design, implied = result.design_of(table), []
        for name, relation in self._following.items():
            with np.errstate(all="ignore"):
                values = table[name].values - combined(design, result.centres, relation)
            # Rounding must not carry a value from the end of its range to outside it.
            inside = values.clip(*self.predictor.ranges[name])
            values = np.where(np.isclose(values, inside, rtol=1e-12, atol=1e-12), inside, values)
            implied.append(
                replace(table[name], values=np.where(np.isfinite(values), values, table[name].values))
            )
        return table.with_columns(implied)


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
    x = _dates(reach, value) if feature.column.is_date else np.linspace(*reach, _CURVE_POINTS)
    x = np.sort(np.append(x, value))
    return x, Curve(feature, Axis.of(feature.column), x, reach, value, x)


def _dates(reach: Range, own: float) -> np.ndarray:
    """Where too few to follow the hours or weekdays, they keep the case's own, or a false wave shows."""
    x, step = np.linspace(*reach, _DATE_POINTS, retstep=True)
    cycle = next((days for days in (7, 1) if step > days / 7), None)
    return x if cycle is None else np.unique(own + cycle * np.trunc((x - own) / cycle))
