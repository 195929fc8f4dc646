"""A table of new cases with an answer beside each: its prediction, or the feature that was solved for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.answers.why import Parts, prediction_parts
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.column_matching import beside, matched, namesakes
from linreg_gui.model.predicting.inverse import solve_for
from linreg_gui.model.predicting.predictor import Predictions, Predictor, rows_without_target
from linreg_gui.model.predicting.typical_rows import describe_inputs
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.present.formatting.numbers import percent

from .predictions import prediction_columns, summary_of, typical_note
from .scale import Scale


@dataclass(frozen=True, eq=False)
class PredictedCases:
    given: Table
    # The answer comes first, and the note last.
    added: Sequence[Column]
    found: Predictions
    scale: Scale
    summary: str
    # The confidence level, as text.
    level: str
    parts: Parts | None = None
    means: np.ndarray | None = None

    @property
    def table(self) -> Table:
        return beside(self.given, self.added)

    @property
    def interval_name(self) -> str:
        return f"{self.level} interval"

    def interval(self, row: int) -> str:
        """For one case, or for the average where a case has none."""
        return self.scale.interval(*self.found.widest[:, row].tolist())


def predict_cases(
    predictor: Predictor, new: Table, progress: Progress = unwatched, why: bool = False
) -> PredictedCases:
    cases = predictor.shaped(matched(predictor.result, new, predictor.recipes, predictor.inputs))
    return _predicted(predictor, new, cases, progress, why)


def predict_missing_targets(result: Result, progress: Progress = unwatched) -> PredictedCases:
    """For `rows_without_target`, which have the model's own columns already."""
    cases = result.table.take(rows_without_target(result))
    return _predicted(Predictor(result), cases, cases, progress, why=False)


def _predicted(
    predictor: Predictor, new: Table, cases: Table, progress: Progress, why: bool
) -> PredictedCases:
    found = predictor.predict(cases, progress)
    *added, notes = prediction_columns(predictor, found)
    scale, parts = Scale.of(predictor), prediction_parts(predictor.result, cases) if why else None
    if parts:
        parts.parts[:, np.isnan(found.fit)] = np.nan
        unit = scale.column.unit if scale.column else ""
        added.append(scale.as_column("Average case", np.full(new.n_rows, parts.average)))
        for name, values in zip(parts.features, parts.parts, strict=True):
            added.append(Column(f"Part of {name}", Kind.NUMBER, values, unit=unit))
    sentences = [summary_of(found, "predicted"), typical_note(predictor), _weight_note(predictor, cases)]
    summary, level = " ".join(filter(None, sentences)), percent(predictor.result.spec.level)
    return PredictedCases(
        new, (*added, notes), found, scale, summary, level, parts, predictor.means(found.fit)
    )


def solve_cases(
    predictor: Predictor, new: Table, name: str, progress: Progress = unwatched
) -> PredictedCases:
    """`new` holds the wanted target and the other features."""
    result = predictor.result
    cases = matched(result, new, predictor.recipes, predictor.columns_for_solving(name))
    if predictor.is_chance:
        wanted = _wanted_chances(predictor, new)
    else:
        wanted = predictor.units.quantity.evaluate(lambda column: cases[column].values)
    feature = describe_inputs(result, [predictor.recipes.columns[name]])[name]
    others = Table(tuple(column for column in cases.columns if column.name != name))
    found, scale = solve_for(predictor, feature, others, wanted, progress), Scale(name, feature.column)
    added = prediction_columns(predictor, found, scale)
    summary = f"{summary_of(found, 'solved')} {_weight_note(predictor, cases)}".strip()
    return PredictedCases(new, added, found, scale, summary, percent(result.spec.level))


def _wanted_chances(predictor: Predictor, new: Table) -> np.ndarray:
    target = predictor.units.quantity.columns[0]
    column = namesakes(predictor.result.table, new, [target]).get(target)
    if column is not None and column.is_number and not column.doubt:
        chances = column.values / (100 if column.percent_sign else 1)
        if not ((chances <= 0) | (chances >= 1)).any():
            return chances
    raise Refusal(f"The new cases need a column {target} of the chances wanted, such as 0.9 or 90%.")


def _weight_note(predictor: Predictor, cases: Table) -> str:
    weights = predictor.case_weights
    if not weights or weights in cases:
        return ""
    return f"With no {weights} given, the intervals for one case assume the average weight."
