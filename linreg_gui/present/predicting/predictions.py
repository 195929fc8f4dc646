"""Predictions in words, and as columns beside the cases that they are for."""

from __future__ import annotations

import math

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.predictor import Flag, Predictions, Predictor, Trouble, rows_without_target
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.numbers import percent

from .scale import Scale

TROUBLE_SUMMARIES = {
    Trouble.MISSING: "with a value missing",
    Trouble.UNREADABLE: "with a cell that cannot be read",
    Trouble.UNSEEN: "with a level that the model never saw",
    Trouble.UNDEFINED: "with a value that the formula cannot take",
    Trouble.INESTIMABLE: "with a combination that the data never has",
    Trouble.IMPOSSIBLE: "too far out to predict",
    Trouble.NO_SOLUTION: "with no solution",
    Trouble.SEVERAL: "with more than one solution",
    Trouble.UNBOUNDED: "with an interval that has no bound",
    Trouble.OUTSIDE: "outside the range of the data",
    Trouble.UNUSUAL: "with an unusual combination of values",
    Trouble.FILTERED: "outside the model's filter",
    Trouble.WEIGHTLESS: "with no weight",
}


def centre_word(predictor: Predictor) -> str:
    return "chance" if predictor.is_chance else "typical value" if predictor.units.is_median else "average"


def typical_note(predictor: Predictor) -> str:
    if not predictor.units.is_median:
        return ""
    target = predictor.result.spec.formula.target.label
    note = f"The model is of {target}, so a typical value is the median, not the mean."
    return note if predictor.means(np.empty(0)) is None else f"{note} For a total, add up means."


def flag_message(predictor: Predictor, flag: Flag, position: int = 0) -> str:
    """The trouble with the row at `position` in `flag.rows`."""
    name, word = flag.subject, "" if flag.codes is None else flag.words[int(flag.codes[position])]
    match flag.trouble:
        case Trouble.MISSING:
            return f"No prediction: {name} is missing."
        case Trouble.UNREADABLE:
            return f"No prediction: {name} is “{word}”, which is not a {predictor.result.table[name].kind}."
        case Trouble.UNSEEN if predictor.result.row_selection.separated is not None:
            return f"No prediction: {name} “{word}” is new to the model, or had only one outcome."
        case Trouble.UNSEEN:
            return f"No prediction: the model never saw {name} “{word}”."
        case Trouble.UNDEFINED:
            return f"No prediction: {name} is undefined here."
        case Trouble.INESTIMABLE:
            return "No prediction: no fitted rows combine values this way, so the data cannot say."
        case Trouble.IMPOSSIBLE:
            return "No prediction: this far out the model gives no possible value."
        case Trouble.NO_SOLUTION:
            return f"No solution: no value of {name} gives this."
        case Trouble.SEVERAL:
            assert flag.solutions is not None
            values = [x for x in flag.solutions[position].tolist() if math.isfinite(x)]
            both = listed(list(map(Scale(name, predictor.result.table[name]).text, values)))
            return f"More than one solution: {name} gives this at {both}."
        case Trouble.UNBOUNDED:
            return f"No bound: the effect of {name} is too uncertain here to close the interval."
        case Trouble.OUTSIDE:
            low, high = map(Scale(name, predictor.result.table[name]).text, predictor.ranges[name])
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
        # Rows with the same code have the same message. Each row has its own solutions.
        own = 0 if flag.codes is None else flag.codes
        if flag.solutions is not None:
            own = np.arange(len(flag.rows))
        words = int(np.max(own)) + 1
        keys = codes[flag.rows] * words + own
        distinct, first, which = np.unique(keys, return_index=True, return_inverse=True)
        codes[flag.rows] = len(notes) + which
        for key, position in zip(distinct.tolist(), first.tolist(), strict=True):
            notes.append(f"{notes[key // words]} {flag_message(predictor, flag, position)}".lstrip())
    place = {note: i for i, note in enumerate(sorted(set(notes[1:])))}
    moves = np.array([place.get(note, -1) for note in notes], dtype=np.int32)
    return Column(name, Kind.CATEGORY, moves[codes], tuple(place))


def prediction_columns(predictor: Predictor, found: Predictions, solved: Scale | None = None) -> list[Column]:
    """The prediction or the feature `solved` for, the ends of the intervals, and the notes."""
    level, centre = percent(predictor.result.spec.level), centre_word(predictor).capitalize()
    names = [f"Solved {solved.label}" if solved else predictor.name]
    for kind in (centre,) if predictor.is_chance else (centre, "One case"):
        names += [f"{kind} {level} low", f"{kind} {level} high"]
    figures = dict(zip(names, found.figures, strict=False))
    if not solved and (means := predictor.means(found.fit)) is not None:
        figures[f"Mean {predictor.label}"] = means
    scale = solved or Scale.of(predictor)
    columns = [scale.as_column(name, values) for name, values in figures.items()]
    return [*columns, notes_column(predictor, found, "Prediction note")]


def predict_missing_targets(result: Result, progress: Progress = unwatched) -> tuple[np.ndarray, Table]:
    """The positions of the rows that have no target, and their prediction, its interval and its note."""
    rows, predictor = rows_without_target(result), Predictor(result)
    names = dict.fromkeys((*result.spec.columns, *(rule.column for rule in result.spec.conditions)))
    cases = Table(tuple(result.table[name].take(rows) for name in names))
    found = predictor.predict(cases, progress)
    value, *_, notes = prediction_columns(predictor, found)
    low, high = map(Scale.of(predictor).as_column, ("Low", "High"), found.widest)
    return rows, Table((value, low, high, notes))
