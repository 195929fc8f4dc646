"""Choosing the levels, knots and columns for a formula on some rows, with R's treatment coding."""

from __future__ import annotations

import itertools
import math

import numpy as np

from linreg_gui.model.formulas.column_roles import is_identifier
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS, Formula, Term, term_label
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.formulas.spline import spline_basis
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Table, count_distinct

from .coding import MISSING, UNSEEN, CodedTerm, Coding, is_category

MAX_LEVELS = 1_000_000
# The largest category is absorbed if it has more levels than this.
ABSORBED_LEVELS = 300
# An absorbed category keeps each level's mean of each other column.
_MOST_MEANS = 50_000_000


def plan_coding(
    table: Table, spec: Spec, rows: np.ndarray | slice, incomplete: np.ndarray | None, absorb: bool = True
) -> Coding:
    """`incomplete` marks the rows that were left out for a gap, which R counts in placing knots."""
    formula, references = spec.formula, dict(spec.references)
    categories, codings = _categories(formula, table)
    levels, lookups = {}, {}
    for variable in categories:
        category = table[variable.columns[0]].as_category
        levels[variable], lookup = _levels(category, rows, references.get(category.name))
        lookups[variable] = category.levels, lookup
    bases = {v: _basis(v, table, formula, rows, incomplete) for v in formula.variables if v.is_spline}
    largest = _term_to_absorb(formula, levels) if absorb else None
    entries = _laid_out(formula, codings, levels, bases, largest)
    absorbed = next((entry for entry in entries if entry.term is largest), None)
    coding = Coding(formula, levels, entries, lookups, absorbed)
    if coding.width == 0:
        raise Refusal("The model is empty. Pick a feature, or switch the intercept on.")
    return coding


def _categories(formula: Formula, table: Table) -> tuple[list[Expr], list[dict[Expr, int]]]:
    """The variables that are coded by level, and `_codings`."""
    categories = {v for v in formula.variables if is_category(v, table)}
    flags = {v for v in formula.variables if v.is_column and table[v.name].is_boolean}
    codings = _codings(formula, categories | flags)
    # True or false is a plain 0 or 1, unless some term needs a coefficient for false as well.
    categories |= {v for coding in codings for v, skip in coding.items() if not skip}
    return [v for v in formula.variables if v in categories], codings


def _term_to_absorb(formula: Formula, levels: dict[Expr, tuple[str, ...]]) -> Term | None:
    large = [t for t in formula.terms if len(t) == 1 and len(levels.get(t[0], ())) > ABSORBED_LEVELS]
    return max(large, key=lambda term: len(levels[term[0]]), default=None)


def _laid_out(
    formula: Formula,
    codings: list[dict[Expr, int]],
    levels: dict[Expr, tuple[str, ...]],
    bases: dict[Expr, tuple[Expr, ...]],
    absorbed: Term | None,
) -> tuple[CodedTerm, ...]:
    """Each term with the positions of its coefficients. `bases` has the columns of each spline."""
    most = min(MAX_COEFFICIENTS, _MOST_MEANS // len(levels[absorbed[0]])) if absorbed else MAX_COEFFICIENTS
    entries, start, spent = [], int(formula.intercept), int(formula.intercept)
    for term, coding in zip(formula.terms, codings, strict=True):
        skipped = {variable: skip for variable, skip in coding.items() if variable in levels}
        curves = [bases.get(variable, (variable,)) for variable in term]
        width = math.prod(map(len, curves)) * math.prod(len(levels[v]) - skip for v, skip in skipped.items())
        spent += 0 if term is absorbed else width
        if spent > most:
            besides = f", besides those of {term_label(absorbed)}" if absorbed else ""
            raise Refusal(
                f"{term_label(term)} has too many levels: a model can have {most:,} coefficients{besides}."
            )
        split = list(itertools.product(*curves))
        entries.append(
            CodedTerm.of(term, skipped, slice(start, start + width), [] if split == [term] else split)
        )
        start += width
    return tuple(entries)


def _basis(
    variable: Expr, table: Table, formula: Formula, rows: np.ndarray | slice, incomplete: np.ndarray | None
) -> tuple[Expr, ...]:
    along, others = variable.args[0], np.empty(0, np.intp)
    if incomplete is not None:
        # Rows after the last that has a target are cases to predict, and must not move the fit.
        unknown = np.logical_or.reduce([table[name].missing for name in formula.target.columns])
        others = np.flatnonzero(incomplete[: table.n_rows - int(unknown[::-1].argmin())])

    def values(at: np.ndarray | slice) -> np.ndarray:
        return along.evaluate(lambda name: table[name].values[at].astype(float, copy=False))

    column = table[along.name] if along.is_column else None
    return spline_basis(variable, values(rows), values(others), column)


def _codings(formula: Formula, categories: set[Expr]) -> list[dict[Expr, int]]:
    """For each term, CodedTerm.skipped."""
    codings: list[dict[Expr, int]] = []
    terms = [set(term) for term in formula.terms]
    spans_constant = formula.intercept
    for i, term in enumerate(formula.terms):
        codings.append({})
        for category in (variable for variable in term if variable in categories):
            # A reference level is implied once the rest of the term is in the model.
            rest = terms[i] - {category}
            implied = not rest or any(rest <= earlier for earlier in terms[:i])
            codings[i][category] = int(implied and spans_constant)
            spans_constant = True
    return codings


def check_feature(table: Table, variable: Expr, filtered: bool) -> None:
    """Refuse a variable that cannot explain anything."""
    column = table[variable.columns[0]]
    if not variable.is_computed and is_identifier(column):
        raise Refusal(
            f"{column.name} is an ID: nearly every row has its own value, so it names rows "
            "and cannot explain them."
        )
    if variable.is_factor and not (filtered or column.is_category):
        present = column.present
        if count_distinct(present) > min(max(MAX_COEFFICIENTS, 0.9 * len(present)), MAX_LEVELS):
            raise Refusal(f"{column.name} has too many levels: nearly every row has its own.")


def _levels(
    category: Column, rows: np.ndarray | slice, reference: str | None
) -> tuple[tuple[str, ...], np.ndarray | None]:
    """The levels that the rows have, reference first, and the lookup that Coding keeps."""
    seen = np.bincount(category.values[rows], minlength=len(category.levels)) > 0
    present = np.flatnonzero(seen)
    if len(present) > MAX_LEVELS:
        raise Refusal(f"{category.name} has too many levels: a category can have {MAX_LEVELS:,}.")
    levels = tuple(category.levels)
    if reference in levels and seen[first := levels.index(reference)]:
        present = np.append(first, present[present != first])
    elif seen.all():
        return levels, None
    lookup = np.full(len(levels) + 1, UNSEEN)
    lookup[present], lookup[-1] = np.arange(len(present)), MISSING
    return tuple(map(levels.__getitem__, present.tolist())), lookup
