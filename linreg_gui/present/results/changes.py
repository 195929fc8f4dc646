"""What changed when the same analysis was run on other data."""

from __future__ import annotations

from contextlib import suppress

import numpy as np

from linreg_gui.document import Document
from linreg_gui.model.design.coding import INTERCEPT
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.column_matching import in_other_units
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.following import chosen_exclusions
from linreg_gui.model.table import KIND_WORDS
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.numbers import number, share

_MOST_MOVES = 3


def model_changes(old: Document, new: Document) -> list[str]:
    """The ways in which the model itself is no longer the same."""
    was, changes = old.spec, []
    roles = {
        "the model": was.formula.features,
        "the weights": (was.weights,),
        "the clustering of errors": (was.errors.cluster,),
        "the order of the Newey-West errors": (*was.errors.time, was.errors.panel),
        "the split": was.split.time if was.split else (),
        "the filter": tuple(condition.column for condition in was.conditions),
    }
    for role, names in roles.items():
        if gone := [name for name in dict.fromkeys(names) if name is not None and name not in new.table]:
            changes.append(f"The file has no {listed(gone)}: dropped from {role}.")
    for name in (name for name in new.spec.columns if name in old.table):
        before, after = old.table[name], new.table[name]
        if before.kind is not after.kind:
            now, then = KIND_WORDS[after.kind].many, KIND_WORDS[before.kind].many
            changes.append(f"{name} now holds {now}, not {then}.")
        elif after.n_missing < new.table.n_rows and in_other_units(before, after):
            changes.append(f"{name} is now in {after.unit or 'no unit'}, not {before.unit or 'no unit'}.")
    if lost := len(old.pinned) - len(new.pinned):
        changes.append(f"{counted(lost, 'pinned model')} had no target in the file.")
    return changes


def data_changes(old: Document, new: Document, progress: Progress = unwatched) -> list[str]:
    changes = [f"Now using {new.name}: {counted(new.table.n_rows, 'row')} (was {old.table.n_rows:,})."]
    tied = {
        "excluded row": sum(len(exclusion.rows) for exclusion in chosen_exclusions(old.spec)),
        "cell edit": len(old.edits),
        "added row": old.added_rows,
    }
    if left := [counted(count, noun) for noun, count in tied.items() if count]:
        changes.append(f"Not carried over: {listed(left)}.")
    if added := [name for name in new.table.names if name not in old.table]:
        changes.append(f"New columns: {listed(added, 4)}.")
    # The window says why, if a model cannot be fitted.
    with suppress(Refusal):
        changes += _fit_changes(*(fit_spec(each.table, each.spec, progress) for each in (old, new)))
    return changes


def _fit_changes(old: Result, new: Result) -> list[str]:
    changes = []
    for variable in (variable for variable in new.coding.levels if variable in old.coding.levels):
        before, after = old.coding.levels[variable], new.coding.levels[variable]
        for verb, ours, theirs in (("gains", after, before), ("loses", before, after)):
            if levels := sorted(set(ours) - set(theirs)):
                changes.append(f"{variable.label} {verb} {listed(levels, 3)}.")
        if before[0] != after[0]:
            changes.append(f"{variable.label} is now compared with {after[0]}, not {before[0]}.")
    moves = [f"{new.family.explained_name} {share(old.summary.explained)} → {share(new.summary.explained)}"]
    was, now = old.coefficients, new.coefficients
    # Against another reference level, a coefficient of the same name means something else.
    comparable = all(old.coding.levels.get(v, ls)[0] == ls[0] for v, ls in new.coding.levels.items())
    places = {name: i for i, name in enumerate(was.names) if comparable and name != INTERCEPT}
    pairs = [(places[name], j) for j, name in enumerate(now.names) if name in places]
    with np.errstate(all="ignore"):
        pairs.sort(key=lambda p: -np.nan_to_num(abs(now.estimate[p[1]] - was.estimate[p[0]]) / was.se[p[0]]))
    for i, j in pairs[:_MOST_MOVES]:
        moves.append(f"{now.labels[j]} {number(was.estimate[i])} → {number(now.estimate[j])}")
    return [*changes, "; ".join(moves) + "."]
