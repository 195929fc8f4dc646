"""A different data set for each student, each with its own fit."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Table

from .generator import Generator

MOST_STUDENTS, MOST_ROWS = 1_000, 2_000
# A draw can repeat an earlier one, or lose a level or an outcome that the model needs.
_TRIES = 50
_DIGITS = 3


def student_fits(
    result: Result, truth: Generator | None, rows: int, names: Mapping[str, str], seed: int
) -> Iterator[Result]:
    """Endless fits of the same model, each to new data from `truth`, or else to some of the fit's rows.

    `names` gives columns new names.
    """
    called = {name: names.get(name, name) for name in result.spec.columns}
    if len({name.casefold() for name in called.values()}) < len(called):
        raise Refusal("Each column needs a name of its own.")
    if rows <= result.rank:
        raise Refusal(f"This model needs at least {result.rank + 1:,} rows for each student.")
    if truth is None and rows >= result.n_used:
        raise Refusal(f"The fit has {result.n_used:,} rows, so sets can differ only if each has fewer.")
    random = np.random.default_rng(seed)

    def draw() -> Table:
        if truth is None:
            chosen = np.sort(result.rows[random.choice(result.n_used, rows, replace=False)])
            columns = [result.table[name].take(chosen) for name in called]
        else:
            drawn = next(replace(truth, n=rows).samples(random, 1))
            columns = [_rounded(drawn[name]) for name in called]
        return Table(tuple(columns)).renamed(called)

    for_every_row = replace(result.spec, split=None, conditions=(), exclusions=())
    references = tuple(pair for pair in result.spec.references if pair[0] in called)
    return _distinct_fits(draw, replace(for_every_row, references=references).renamed(called), result.rank)


def _distinct_fits(draw: Callable[[], Table], spec: Spec, rank: int) -> Iterator[Result]:
    seen, failures = set(), 0
    while failures < _TRIES:
        table, failures = draw(), failures + 1
        content = hash(b"".join(column.values.tobytes() for column in table.columns))
        try:
            fitted = fit_spec(table, spec)
        except Refusal:
            continue
        if content not in seen and fitted.rank == rank:
            seen.add(content)
            failures = 0
            yield fitted
    raise Refusal("There are too few different sets of that size that this model fits. Try another size.")


def _rounded(column: Column) -> Column:
    """To as many digits as a student would want to type."""
    spread = float(column.values.std()) or 1.0
    return replace(column, values=column.values.round(_DIGITS - 1 - math.floor(math.log10(spread))))
