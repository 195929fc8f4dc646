"""A table of new cases with an answer beside each: its prediction, or the feature that was solved for."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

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
from linreg_gui.present.tables.text_table import interval_name

from .predictions import below_zero_note, prediction_columns, summary_of, typical_note
from .scale import Scale


@dataclass(frozen=True, eq=False)
class PredictedCases:
    given: Table
    # The answer comes first, and the note last.
    added: Sequence[Column]
    found: Predictions
    scale: Scale
    summary: str
    interval_name: str
    means: np.ndarray | None
    parts: Parts | None = None

    @property
    def table(self) -> Table:
        return beside(self.given, self.added)

    def interval(self, row: int) -> str:
        """For one case, or for the average where a case has none."""
        return self.scale.interval(*self.found.widest[:, row].tolist())


def answered(
    predictor: Predictor,
    given: Table,
    found: Predictions,
    verb: str,
    remarks: list[str],
    solved: Scale | None = None,
) -> PredictedCases:
    """`verb` says what was done to the rows, and `solved` is for a feature that was solved for."""
    added = prediction_columns(predictor, found, solved)
    floor = "" if solved else below_zero_note(predictor, found.figures)
    summary = filter(None, [summary_of(found, verb), *remarks, floor])
    scale, means = (
        (solved, None) if solved else (Scale.of(predictor), predictor.means(found.fit, found.scatter))
    )
    return PredictedCases(
        given, added, found, scale, " ".join(summary), interval_name(predictor.result), means
    )


def predict_cases(
    predictor: Predictor, new: Table, progress: Progress = unwatched, why: bool = False
) -> PredictedCases:
    cases = predictor.shaped(matched(predictor.result, new, predictor.recipes, predictor.inputs))
    predicted = _predicted(predictor, new, cases, progress)
    return _with_parts(predicted, prediction_parts(predictor.result, cases)) if why else predicted


def predict_missing_targets(result: Result, progress: Progress = unwatched) -> PredictedCases:
    """For `rows_without_target`, which have the model's own columns already."""
    cases = result.table.take(rows_without_target(result))
    return _predicted(Predictor(result), cases, cases, progress)


def _predicted(predictor: Predictor, given: Table, cases: Table, progress: Progress) -> PredictedCases:
    remarks = [typical_note(predictor), _weight_note(predictor, cases)]
    return answered(predictor, given, predictor.predict(cases, progress), "predicted", remarks)


def _with_parts(predicted: PredictedCases, parts: Parts) -> PredictedCases:
    parts.parts[:, np.isnan(predicted.found.fit)] = np.nan
    *added, notes = predicted.added
    average = predicted.scale.as_column("Average case", np.full(predicted.given.n_rows, parts.average))
    added.append(average)
    for name, values in zip(parts.features, parts.parts, strict=True):
        added.append(Column(f"Part of {name}", Kind.NUMBER, values, unit=average.unit))
    return replace(predicted, added=(*added, notes), parts=parts)


def solve_cases(
    predictor: Predictor, new: Table, name: str, progress: Progress = unwatched
) -> PredictedCases:
    """`new` holds the wanted target and the other features."""
    result = predictor.result
    cases = matched(result, new, predictor.recipes, predictor.columns_for_solving(name))
    if result.event:
        wanted = _wanted_chances(predictor, new)
    else:
        wanted = predictor.units.quantity.evaluate(lambda column: cases[column].values)
    feature = describe_inputs(result, [predictor.recipes.columns[name]])[name]
    others = Table(tuple(column for column in cases.columns if column.name != name))
    found = solve_for(predictor, feature, others, wanted, progress)
    return answered(
        predictor, new, found, "solved", [_weight_note(predictor, cases)], Scale(name, feature.column)
    )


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
