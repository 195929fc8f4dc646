"""How a formula's terms become coefficients, with R's treatment coding."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from linreg_gui.model.formulas.column_roles import is_identifier
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS, Formula, Term, term_label
from linreg_gui.model.formulas.row_filter import passes
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.formulas.spline import spline_basis
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind, Table

INTERCEPT = "Intercept"
MISSING, UNSEEN = -1, -2
MAX_LEVELS = 1_000_000
# The largest category is absorbed if it has more levels than this.
ABSORBED_LEVELS = 300
# An absorbed category keeps each level's mean of each other column.
_MOST_MEANS = 50_000_000
# Up to this many columns, a term is quicker written out in full.
_NARROW = 12


@dataclass(frozen=True)
class Coefficient:
    """One column of the design matrix: a product of variables and of indicators of levels."""

    # Each variable, with its level if it is a category. The intercept has none.
    parts: tuple[tuple[Expr, str | None], ...]

    @property
    def term(self) -> Term:
        return tuple(variable.whole for variable, _ in self.parts)

    @property
    def name(self) -> str:
        """For programs: log(income):type[prof]."""
        names = (v.text if level is None else f"{v.text}[{level}]" for v, level in self.parts)
        return ":".join(names) or INTERCEPT

    @property
    def label(self) -> str:
        """For people: log(income) × type: prof."""
        labels = (v.label if level is None else f"{v.label}: {level}" for v, level in self.parts)
        return " × ".join(labels) or INTERCEPT


@dataclass(frozen=True)
class CodedTerm:
    term: Term
    # For each category in the term, 1 if its reference level gets no coefficient and 0 if it does.
    skipped: dict[Expr, int]
    positions: slice
    # For a term with a spline, a plain term for each column of its basis.
    split: tuple[CodedTerm, ...] = ()

    @property
    def pieces(self) -> tuple[CodedTerm, ...]:
        return self.split or (self,)

    @property
    def width(self) -> int:
        return self.positions.stop - self.positions.start

    @property
    def spare(self) -> int:
        """How many of its slots have no column: see Design.slots."""
        return self.skipped[self.term[0]] if len(self.term) == 1 else 1


@dataclass(frozen=True, eq=False)
class Coding:
    formula: Formula
    # The levels of each category that the fitted rows have, reference level first.
    levels: dict[Expr, tuple[str, ...]]
    terms: tuple[CodedTerm, ...]
    # For each category, its column's own levels and their places in `levels`, or None if those are the same.
    lookups: dict[Expr, tuple[Sequence[str], np.ndarray | None]]
    absorbed: CodedTerm | None = None

    @cached_property
    def pieces(self) -> tuple[CodedTerm, ...]:
        """The terms as the design makes them: each is one product of variables, once for each level."""
        return tuple(piece for entry in self.terms for piece in entry.pieces)

    @cached_property
    def without_absorbed(self) -> tuple[Coding, np.ndarray]:
        """As `only` gives for the other terms."""
        if self.absorbed is None:
            return self, np.arange(self.width)
        return self.only([entry for entry in self.terms if entry is not self.absorbed])

    @property
    def unabsorbed(self) -> list[int]:
        """The positions of the coefficients that are few enough to take one by one."""
        return self.without_absorbed[1].tolist()

    @cached_property
    def divided(self) -> tuple[Coding, np.ndarray, list[CodedTerm]]:
        """As `only` gives for the pieces with few columns, and the other pieces."""
        wide = [entry for entry in self.pieces if entry.width > _NARROW]
        if not wide:
            return self, np.arange(self.width), []
        return *self.only([entry for entry in self.pieces if entry.width <= _NARROW]), wide

    @cached_property
    def coefficients(self) -> Sequence[Coefficient]:
        if self.absorbed:
            return _WithLevels(self, self.absorbed)
        found = [Coefficient(())] if self.formula.intercept else []
        for entry in self.pieces:
            choices = [
                [(v, level) for level in self.levels[v][entry.skipped[v] :]]
                if v in self.levels
                else [(v, None)]
                for v in entry.term
            ]
            # The first variable varies fastest.
            found += [Coefficient(parts[::-1]) for parts in itertools.product(*choices[::-1])]
        return tuple(found)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self._spelt("name")

    @cached_property
    def labels(self) -> tuple[str, ...]:
        return self._spelt("label")

    def _spelt(self, form: str) -> tuple[str, ...]:
        found = [getattr(column, form) for column in self.without_absorbed[0].coefficients]
        if entry := self.absorbed:
            (variable,), start = entry.term, entry.positions.start
            before, _, after = getattr(Coefficient(((variable, "\0"),)), form).rpartition("\0")
            found[start:start] = [
                before + x + after for x in self.levels[variable][entry.skipped[variable] :]
            ]
        return tuple(found)

    @property
    def width(self) -> int:
        return self.terms[-1].positions.stop if self.terms else int(self.formula.intercept)

    def compared_with(self, column: Coefficient) -> dict[Expr, str]:
        """The reference levels from which a coefficient is measured."""
        skipped = next((entry.skipped for entry in self.terms if entry.term == column.term), {})
        return {variable: self.levels[variable][0] for variable, skip in skipped.items() if skip}

    def only(self, entries: list[CodedTerm]) -> tuple[Coding, np.ndarray]:
        """The intercept and some terms alone, coded as here, and where its columns stand here."""
        places, moved = list(range(self.formula.intercept)), []
        for entry in entries:
            start = len(places)
            places += range(entry.positions.start, entry.positions.stop)
            moved.append(
                _coded(entry.term, entry.skipped, slice(start, len(places)), [p.term for p in entry.split])
            )
        formula = replace(self.formula, terms=tuple(entry.term for entry in entries))
        absorbed = next((new for old, new in zip(entries, moved, strict=True) if old is self.absorbed), None)
        return Coding(formula, self.levels, tuple(moved), self.lookups, absorbed), np.array(places, np.intp)


class _WithLevels(Sequence[Coefficient]):
    """A coding's coefficients, with those of the absorbed levels made only when asked for."""

    def __init__(self, coding: Coding, entry: CodedTerm) -> None:
        self._others, self._entry = coding.without_absorbed[0].coefficients, entry
        self._levels = coding.levels[entry.term[0]]

    def __len__(self) -> int:
        return len(self._others) + self._entry.width

    def __iter__(self) -> Iterator[Coefficient]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, at: Any) -> Any:
        j, span = range(len(self))[at], self._entry.positions
        if isinstance(j, range):
            return tuple(map(self.__getitem__, j))
        if span.start <= j < span.stop:
            return Coefficient(((self._entry.term[0], self._levels[j - span.stop]),))
        return self._others[j if j < span.start else j - self._entry.width]


def is_category(variable: Expr, table: Table) -> bool:
    return variable.is_factor or (variable.is_column and table[variable.name].is_category)


def plan_coding(table: Table, spec: Spec, rows: np.ndarray | slice, absorb: bool = True) -> Coding:
    formula = spec.formula
    references = dict(spec.references)
    categories = {v for v in formula.variables if is_category(v, table)}
    flags = {v for v in formula.variables if v.is_column and table[v.name].kind is Kind.BOOLEAN}
    codings = _codings(formula, categories | flags)
    # True or false is a plain 0 or 1, unless some term needs a coefficient for false as well.
    categories |= {v for coding in codings for v, skip in coding.items() if not skip}
    levels, lookups = {}, {}
    for variable in (variable for variable in formula.variables if variable in categories):
        category = table[variable.columns[0]].as_category
        levels[variable], lookup = _levels(category, rows, references.get(category.name))
        lookups[variable] = category.levels, lookup
    large = [
        t for t in formula.terms if absorb and len(t) == 1 and len(levels.get(t[0], ())) > ABSORBED_LEVELS
    ]
    largest = max(large, key=lambda term: len(levels[term[0]]), default=None)
    most = min(MAX_COEFFICIENTS, _MOST_MEANS // len(levels[largest[0]])) if largest else MAX_COEFFICIENTS
    spent, absorbed = int(formula.intercept), None
    bases = {
        variable: _basis(variable, table, spec, rows) for variable in formula.variables if variable.is_spline
    }
    entries: list[CodedTerm] = []
    start = int(formula.intercept)
    for term, coding in zip(formula.terms, codings, strict=True):
        skipped = {variable: skip for variable, skip in coding.items() if variable in levels}
        curves = math.prod(len(bases[variable]) for variable in term if variable in bases)
        stop = start + curves * math.prod(len(levels[category]) - skip for category, skip in skipped.items())
        spent += 0 if term is largest else stop - start
        if spent > most:
            besides = f", besides those of {term_label(largest)}" if largest else ""
            message = (
                f"{term_label(term)} has too many levels: a model can have {most:,} coefficients{besides}."
            )
            raise Refusal(message, code="too_wide")
        split = list(itertools.product(*(bases.get(variable, (variable,)) for variable in term)))
        entries.append(_coded(term, skipped, slice(start, stop), [] if split == [term] else split))
        start, absorbed = stop, entries[-1] if term is largest else absorbed
    if start == 0:
        raise Refusal("The model is empty. Pick a feature, or switch the intercept on.")
    return Coding(formula, levels, tuple(entries), lookups, absorbed)


def _basis(variable: Expr, table: Table, spec: Spec, rows: np.ndarray | slice) -> tuple[Expr, ...]:
    along = variable.args[0]

    def values(at: np.ndarray | slice) -> np.ndarray:
        return along.evaluate(lambda name: table[name].values[at].astype(float, copy=False))

    x = values(rows)
    others = values(_incomplete(table, spec, len(x)))
    return spline_basis(variable, x, others, table[along.name] if along.is_column else None)


def _incomplete(table: Table, spec: Spec, n_fitted: int) -> np.ndarray:
    """The rows that lack some value, which R counts in placing knots. There are none for a fit to a part.

    Rows after the last that has a target are cases to predict, and must not move the fit.
    """
    gaps = [table[name].missing for name in spec.columns if table[name].n_missing]
    if not gaps:
        return np.empty(0, np.intp)
    lacking, wanted = np.logical_or.reduce(gaps), np.ones(table.n_rows, dtype=bool)
    for rule in spec.conditions:
        wanted &= passes(table[rule.column], rule)
    if n_fitted != np.count_nonzero(wanted & ~lacking & ~spec.excluded(table.n_rows)):
        return np.empty(0, np.intp)
    unknown = np.logical_or.reduce([table[name].missing for name in spec.formula.target.columns])
    return np.flatnonzero((wanted & lacking)[: table.n_rows - int(unknown[::-1].argmin())])


def _coded(term: Term, skipped: dict[Expr, int], positions: slice, split: list[Term]) -> CodedTerm:
    start, each = positions.start, (positions.stop - positions.start) // max(len(split), 1)
    pieces = (
        CodedTerm(piece, skipped, slice(start + i * each, start + (i + 1) * each))
        for i, piece in enumerate(split)
    )
    return CodedTerm(term, skipped, positions, tuple(pieces))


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
            "and cannot explain them.",
            code="identifier",
            column=column.name,
        )
    if variable.is_factor and not (filtered or column.is_category):
        present = column.values[~column.missing]
        if len(np.unique(present)) > min(max(MAX_COEFFICIENTS, 0.9 * len(present)), MAX_LEVELS):
            raise Refusal(
                f"{column.name} has too many levels: nearly every row has its own.", code="too_wide"
            )


def _levels(
    category: Column, rows: np.ndarray | slice, reference: str | None
) -> tuple[tuple[str, ...], np.ndarray | None]:
    """The levels that the rows have, reference first, and the lookup that Coding keeps."""
    seen = np.bincount(category.values[rows], minlength=len(category.levels)) > 0
    present = np.flatnonzero(seen)
    if len(present) > MAX_LEVELS:
        message = f"{category.name} has too many levels: a category can have {MAX_LEVELS:,}."
        raise Refusal(message, code="too_wide")
    levels = tuple(category.levels)
    if reference in levels and seen[first := levels.index(reference)]:
        present = np.append(first, present[present != first])
    elif seen.all():
        return levels, None
    lookup = np.full(len(levels) + 1, UNSEEN)
    lookup[present], lookup[-1] = np.arange(len(present)), MISSING
    return tuple(map(levels.__getitem__, present.tolist())), lookup
