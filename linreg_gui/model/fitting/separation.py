"""Rows whose outcome the features foretell without fail, so that no finite coefficient fits them.

The other rows alone decide the other coefficients, so the fit goes on without these, and says so.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linreg_gui.model.design.coding import is_category
from linreg_gui.model.design.cross_products import combined
from linreg_gui.model.design.matrix import Design
from linreg_gui.model.formulas.formula import Term, term_label
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.notices import Notice, notice
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.solving.reweighting import Diverged
from linreg_gui.model.table import Table
from linreg_gui.model.wording import listed

from .event import Event
from .row_selection import RowSelection

_NAMED_LEVELS = 4
# A term with less than this share of the largest part in a separation is not blamed for it.
_BLAMED = 0.1


def without_pure_levels(table: Table, spec: Spec, chosen: RowSelection, event: Event) -> RowSelection:
    """Leave out the levels that have only one outcome. That can leave another category's levels so."""
    names = [t[0].columns[0] for t in spec.formula.terms if len(t) == 1 and is_category(t[0], table)]
    # The categories take turns, until each in a row has been found to have no such level.
    n_clean = 0
    while n_clean < len(names):
        column = table[names[0]].as_category
        codes, y = column.values[chosen.fitted], event.indicator(table, chosen.fitted)
        counts = np.bincount(2 * codes + (y > 0), minlength=2 * len(column.levels)).reshape(-1, 2)
        pure = (counts[:, 0] > 0) != (counts[:, 1] > 0)
        names = [*names[1:], names[0]]
        if not pure.any():
            n_clean += 1
            continue
        n_clean = 1
        if counts[pure].sum() == len(codes):
            raise _complete(column.name, f"Each level of {column.name} has only one outcome.")
        levels = np.flatnonzero(pure)
        named = [column.levels[i] for i in levels[:_NAMED_LEVELS].tolist()]
        if np.ptp(y[pure[codes]]):
            outcomes = np.where(counts[levels, 1], event.level, event.other)
            named = [f"{level} (always {outcome})" for level, outcome in zip(named, outcomes, strict=False)]
        found = notice(
            "separated_levels",
            column=column.name,
            levels=named,
            count=len(levels),
            rows=int(counts[pure].sum()),
            outcome=_outcome(event, y[pure[codes]], "never varies"),
        )
        chosen = _without(chosen, pure[codes], found)
    return chosen


def is_complete(y: np.ndarray, diverged: Diverged) -> bool:
    """Whether most rows, of both outcomes, are separated. A fit to the rest would answer another question."""
    return bool(2 * np.count_nonzero(diverged.rows) > len(y) and np.ptp(y[diverged.rows]))


def without_separated(
    design: Design, y: np.ndarray, chosen: RowSelection, event: Event, diverged: Diverged
) -> RowSelection:
    rows = diverged.rows
    term, rule = _threshold(design, y, event)
    terms = [term] if term else _blamed(design, diverged.direction)
    names = listed([term_label(term) for term in terms], 3)
    if is_complete(y, diverged):
        raise _complete(names, rule, several=len(terms) > 1)
    found = notice(
        "separated",
        names=names,
        rows=int(rows.sum()),
        outcome=_outcome(event, y[rows], "is foretold without fail"),
    )
    return _without(chosen, rows, found)


def _without(chosen: RowSelection, rows: np.ndarray, reason: Notice) -> RowSelection:
    train = chosen.train.copy()
    train[chosen.fitted] &= ~rows
    separated = train != chosen.judged
    incomplete = separated if chosen.incomplete is None else separated | chosen.incomplete
    notices = (*chosen.notices, reason)
    return replace(chosen, train=train, separated=separated, incomplete=incomplete, notices=notices)


def _outcome(event: Event, y: np.ndarray, if_both: str) -> str:
    said = if_both if np.ptp(y) else f"is always {event.level if y[0] else event.other}"
    return f"{event.target.label} {said}"


def _threshold(design: Design, y: np.ndarray, event: Event) -> tuple[Term, str]:
    """A number that separates the outcomes by itself, if there is one, and the rule in words."""
    for entry in design.coding.terms:
        if len(entry.term) > 1 or entry.width != 1 or entry.skipped:
            continue
        (variable,) = entry.term
        values = design.values[variable]
        for above, below, level in ((y > 0, y == 0, event.level), (y == 0, y > 0, event.other)):
            edge = values[below].max()
            if edge <= values[above].min() and edge < values.max():
                text = design.table[variable.name].spell(edge) if variable.is_column else f"{edge:.6g}"
                return entry.term, f"{event.target.label} is {level} wherever it is above {text}."
    return (), ""


def _blamed(design: Design, direction: np.ndarray) -> list[Term]:
    parts = {}
    for entry in design.coding.terms:
        coding, places = design.coding.only([entry])
        values = combined(design.under(coding), np.zeros(len(places)), direction[places])
        parts[entry.term] = float(np.ptp(values))
    ranked = sorted(parts, key=lambda term: -parts[term])
    return [term for term in ranked if parts[term] >= _BLAMED * parts[ranked[0]]]


def _complete(names: str, rule: str, several: bool = False) -> Refusal:
    does = "together separate" if several else "separates"
    sentences = (
        f"{names} {does} the two outcomes, so the best fit is a step and no finite effect describes it.",
        rule,
        f"Remove {'one of them' if several else 'it'}, or add rows on which the outcomes overlap.",
    )
    return Refusal(" ".join(filter(None, sentences)), code="separation")
