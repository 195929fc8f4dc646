"""Predictions in words, and as columns beside the cases that they are for."""

from __future__ import annotations

import math

import numpy as np

from linreg_gui.model.predicting.predictor import Flag, Predictions, Predictor, Trouble
from linreg_gui.model.table import Column, Kind
from linreg_gui.model.wording import counted, listed, places_of, set_off

from .scale import Scale

# For each trouble: what follows "3 rows" in a summary, and the note on one row.
_WORDING = {
    Trouble.MISSING: ("with a value missing", "No prediction: {name} is missing."),
    Trouble.UNREADABLE: (
        "with a cell that cannot be read",
        "No prediction: {name} is “{word}”, which is not a {kind}.",
    ),
    Trouble.UNSEEN: (
        "with a level that the model never saw",
        "No prediction: the model never saw {name} “{word}”.",
    ),
    Trouble.UNDEFINED: (
        "with a value that the formula cannot take",
        "No prediction: {name} is undefined here.",
    ),
    Trouble.INESTIMABLE: (
        "with a combination that the data never has",
        "No prediction: no fitted rows combine values this way, so the data cannot say.",
    ),
    Trouble.IMPOSSIBLE: (
        "too far out to predict",
        "No prediction: this far out the model gives no possible value.",
    ),
    Trouble.NO_SOLUTION: ("with no solution", "No solution: no value of {name} gives this."),
    Trouble.SEVERAL: ("with more than one solution", "More than one solution: {name} gives this at {word}."),
    Trouble.UNBOUNDED: (
        "with an interval that has no bound",
        "No bound: the effect of {name} is too uncertain here to close the interval.",
    ),
    Trouble.OUTSIDE: (
        "outside the range of the data",
        "Extrapolation: {name} is outside the fitted range, {word}.",
    ),
    Trouble.UNUSUAL: (
        "with an unusual combination of values",
        "Extrapolation: each value is in range, but no fitted row has so unusual a combination.",
    ),
    Trouble.FILTERED: (
        "outside the model's filter",
        "Extrapolation: the model was fitted only where {name}.",
    ),
    Trouble.WEIGHTLESS: ("with no weight", "No interval for one case: it needs a weight, {name}, above 0."),
}


def typical_note(predictor: Predictor) -> str:
    if not predictor.units.is_median:
        return ""
    target = predictor.result.target.label
    note = f"The model is of {target}, so a typical value is the median, not the mean."
    return note if predictor.means(np.empty(0)) is None else f"{note} For a total, add up means."


def below_zero_note(predictor: Predictor, figures: np.ndarray) -> str:
    """A straight line knows no floor. Only the user knows whether the target has one."""
    column = predictor.units.column
    if column is None or column.is_date or not (figures < 0).any() or (column.values < 0).any():
        return ""
    return f"No row has {set_off(column.name)} below 0. If none can, read a figure below 0 as 0."


def flag_message(predictor: Predictor, flag: Flag, position: int = 0) -> str:
    """The trouble with the row at `position` in `flag.rows`."""
    name, table = flag.subject, predictor.result.table
    column = table.get(name)
    word, spell = "", Scale(name, column).text
    if flag.codes is not None:
        word = flag.words[int(flag.codes[position])]
    elif flag.solutions is not None:
        word = listed([spell(x) for x in flag.solutions[position].tolist() if math.isfinite(x)])
    elif flag.trouble is Trouble.OUTSIDE:
        word = " to ".join(map(spell, predictor.ranges[name]))
    if flag.trouble is Trouble.UNSEEN and predictor.result.row_selection.separated is not None:
        return f"No prediction: {name} “{word}” is new to the model, or had only one outcome."
    _, note = _WORDING[flag.trouble]
    return note.format(name=name, word=word, kind=column and column.kind)


def summary_of(found: Predictions, verb: str) -> str:
    n, answered = len(found.fit), int(np.count_nonzero(~np.isnan(found.fit)))
    troubled: dict[Trouble, np.ndarray] = {}
    for flag in found.flags:
        troubled.setdefault(flag.trouble, np.zeros(n, dtype=bool))[flag.rows] = True
    counts = [f"{counted(int(rows.sum()), 'row')} {_WORDING[kind][0]}" for kind, rows in troubled.items()]
    some = "" if answered == n else f"{answered:,} of "
    done = f"{some}{counted(n, 'row')} {verb}."
    return f"{done} Flagged: {listed(counts, len(Trouble))}." if counts else done


def notes_column(predictor: Predictor, found: Predictions) -> Column:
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
    levels = tuple(sorted(set(notes[1:])))
    return Column(
        "Prediction note", Kind.CATEGORY, np.array(places_of(notes, levels), np.int32)[codes], levels
    )


def prediction_columns(predictor: Predictor, found: Predictions, solved: Scale | None = None) -> list[Column]:
    """The prediction or the feature `solved` for, the ends of the intervals, and the notes."""
    name = f"Solved {solved.label}" if solved else predictor.name
    names = predictor.figure_names(name, predictor.centre_name.capitalize())
    figures = dict(zip(names, found.figures, strict=False))
    if not solved and (means := predictor.means(found.fit, found.scatter)) is not None:
        figures[f"Mean {predictor.label}"] = means
    scale = solved or Scale.of(predictor)
    columns = [scale.as_column(name, values) for name, values in figures.items()]
    return [*columns, notes_column(predictor, found)]
