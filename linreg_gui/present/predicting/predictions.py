"""Predictions in words, and as columns beside the cases that they are for."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.column_matching import matched
from linreg_gui.model.predicting.predictor import Flag, Predictions, Predictor, Trouble, rows_without_target
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Column, Kind, Table, estimates
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.numbers import UNDEFINED, interval, percent
from linreg_gui.present.formatting.quantities import estimated_date, quantity

_SUMMARIES = {
    Trouble.MISSING: "with a value missing",
    Trouble.UNREADABLE: "with a cell that cannot be read",
    Trouble.UNSEEN: "with a level that the model never saw",
    Trouble.UNDEFINED: "with a value that the formula cannot take",
    Trouble.INESTIMABLE: "with a combination that the data never has",
    Trouble.IMPOSSIBLE: "too far out to predict",
    Trouble.OUTSIDE: "outside the range of the data",
    Trouble.UNUSUAL: "with an unusual combination of values",
    Trouble.FILTERED: "outside the model's filter",
    Trouble.WEIGHTLESS: "with no weight",
}


def predicted_name(predictor: Predictor) -> str:
    """What the prediction is. Carried back from a log it is a median, and is never called a mean."""
    return f"{'Typical' if predictor.units.is_median else 'Predicted'} {predictor.units.quantity.label}"


def centre_word(predictor: Predictor) -> str:
    return "typical value" if predictor.units.is_median else "average"


def typical_note(predictor: Predictor) -> str:
    if not predictor.units.is_median:
        return ""
    target = predictor.result.spec.formula.target.label
    return f"The model is of {target}, so this is a typical value (the median), not the mean."


def target_column(predictor: Predictor) -> Column | None:
    """The column in whose units the predictions are, if there is one."""
    return predictor.result.plain_column(predictor.units.quantity)


def spelt(column: Column | None, value: float, digits: int = 4) -> str:
    if column and column.kind is Kind.DATE:
        return estimated_date(value, column)
    # An estimate of true or false is a chance.
    own = None if column and column.kind is Kind.BOOLEAN else column
    return quantity(value, own, digits) if math.isfinite(value) else UNDEFINED


def spelt_interval(column: Column | None, low: float, high: float) -> str:
    if math.isinf(low) != math.isinf(high):
        return f"{spelt(column, low)} or more" if math.isinf(high) else f"{spelt(column, high)} or less"
    return interval(low, high, 4, partial(spelt, column))


def flag_message(predictor: Predictor, flag: Flag, position: int = 0) -> str:
    """The trouble with the row at `position` in `flag.rows`."""
    name, word = flag.subject, "" if flag.codes is None else flag.words[int(flag.codes[position])]
    match flag.trouble:
        case Trouble.MISSING:
            return f"No prediction: {name} is missing."
        case Trouble.UNREADABLE:
            return f"No prediction: {name} is “{word}”, which is not a {predictor.result.table[name].kind}."
        case Trouble.UNSEEN:
            return f"No prediction: the model never saw {name} “{word}”."
        case Trouble.UNDEFINED:
            return f"No prediction: {name} is undefined here."
        case Trouble.INESTIMABLE:
            return "No prediction: no fitted rows combine values this way, so the data cannot say."
        case Trouble.IMPOSSIBLE:
            return "No prediction: this far out the model gives no possible value."
        case Trouble.OUTSIDE:
            low, high = (spelt(predictor.result.table[name], end) for end in predictor.ranges[name])
            return f"Extrapolation: {name} is outside the fitted range, {low} to {high}."
        case Trouble.UNUSUAL:
            return "Extrapolation: each value is in range, but no fitted row has so unusual a combination."
        case Trouble.FILTERED:
            return f"Extrapolation: the model was fitted only where {name}."
        case Trouble.WEIGHTLESS:
            return f"No interval for one case: it needs a weight, {name}, above 0."


def notes_column(predictor: Predictor, found: Predictions, name: str) -> Column:
    """Each row's troubles in words. Each distinct note is put together once."""
    codes, notes = np.zeros(len(found.fit), dtype=np.int64), [""]
    for flag in found.flags:
        words = max(len(flag.words), 1)
        keys = codes[flag.rows] * words + (0 if flag.codes is None else flag.codes)
        distinct, first, which = np.unique(keys, return_index=True, return_inverse=True)
        codes[flag.rows] = len(notes) + which
        for key, position in zip(distinct.tolist(), first.tolist(), strict=True):
            notes.append(f"{notes[key // words]} {flag_message(predictor, flag, position)}".lstrip())
    place = {note: i for i, note in enumerate(sorted(set(notes[1:])))}
    moves = np.array([place.get(note, -1) for note in notes], dtype=np.int32)
    return Column(name, Kind.CATEGORY, moves[codes], tuple(place))


def prediction_columns(predictor: Predictor, found: Predictions) -> tuple[Column, ...]:
    """The prediction, both ends of both intervals, and the notes."""
    level, target = percent(predictor.result.spec.level), target_column(predictor)
    centre = centre_word(predictor).capitalize()
    figures = {
        predicted_name(predictor): found.fit,
        f"{centre} {level} low": found.ci_low,
        f"{centre} {level} high": found.ci_high,
        f"One case {level} low": found.pi_low,
        f"One case {level} high": found.pi_high,
    }
    columns = [estimates(name, values, target) for name, values in figures.items()]
    return (*columns, notes_column(predictor, found, "Prediction note"))


def predict_missing_targets(result: Result, progress: Progress = unwatched) -> tuple[np.ndarray, Table]:
    """The positions of the rows that have no target, and their prediction, its interval and its note."""
    rows, predictor = rows_without_target(result), Predictor(result)
    names = dict.fromkeys((*result.spec.columns, *(rule.column for rule in result.spec.conditions)))
    cases = Table(tuple(result.table[name].take(rows) for name in names))
    value, *_, low, high, notes = prediction_columns(predictor, predictor.predict(cases, progress))
    return rows, Table((value, low, high, notes))


@dataclass(frozen=True, eq=False)
class PredictedCases:
    # The new cases as they came, then the predictions.
    table: Table
    added: tuple[str, ...]
    summary: str
    # The confidence level, as text.
    level: str
    target: Column | None


def predict_cases(predictor: Predictor, new: Table, progress: Progress = unwatched) -> PredictedCases:
    cases = matched(predictor.result, new)
    found = predictor.predict(cases, progress)
    added = []
    for column in prediction_columns(predictor, found):
        name = column.name
        while name in new:
            name += " (new)"
        added.append(replace(column, name=name))
    sentences = [_summary(found), typical_note(predictor).replace("this is", "each is")]
    weights = predictor.result.spec.weights
    if weights and weights not in cases:
        sentences.append(f"With no {weights} given, the intervals for one case assume the average weight.")
    return PredictedCases(
        new.with_columns(added),
        tuple(c.name for c in added),
        " ".join(filter(None, sentences)),
        percent(predictor.result.spec.level),
        target_column(predictor),
    )


def _summary(found: Predictions) -> str:
    n, predicted = len(found.fit), int(np.count_nonzero(~np.isnan(found.fit)))
    troubled: dict[Trouble, np.ndarray] = {}
    for flag in found.flags:
        troubled.setdefault(flag.trouble, np.zeros(n, dtype=bool))[flag.rows] = True
    counts = [
        f"{counted(int(rows.sum()), 'row')} {_SUMMARIES[trouble]}" for trouble, rows in troubled.items()
    ]
    done = (
        f"{counted(n, 'row')} predicted."
        if predicted == n
        else f"{predicted:,} of {counted(n, 'row')} predicted."
    )
    return f"{done} Flagged: {listed(counts, len(Trouble))}." if counts else done
