"""How a formula's terms become coefficients, with R's treatment coding."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.model.formulas.column_roles import is_identifier
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS, Formula, Term, term_label
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.formulas.spline import spline_basis
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Kind, Table

INTERCEPT = "Intercept"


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


@dataclass(frozen=True, eq=False)
class Coding:
    formula: Formula
    # The levels of each category that the fitted rows have, reference level first.
    levels: dict[Expr, tuple[str, ...]]
    terms: tuple[CodedTerm, ...]

    @cached_property
    def pieces(self) -> tuple[CodedTerm, ...]:
        """The terms as the design makes them: each is one product of variables, once for each level."""
        return tuple(piece for entry in self.terms for piece in entry.pieces)

    @cached_property
    def coefficients(self) -> tuple[Coefficient, ...]:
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
        return Coding(formula, self.levels, tuple(moved)), np.array(places, dtype=np.intp)


def is_category(variable: Expr, table: Table) -> bool:
    return variable.is_factor or (variable.is_column and table[variable.name].is_category)


def plan_coding(table: Table, spec: Spec, rows: np.ndarray | slice) -> Coding:
    formula = spec.formula
    references = dict(spec.references)
    categories = {v for v in formula.variables if is_category(v, table)}
    flags = {v for v in formula.variables if v.is_column and table[v.name].kind is Kind.BOOLEAN}
    codings = _codings(formula, categories | flags)
    # True or false is a plain 0 or 1, unless some term needs a coefficient for false as well.
    categories |= {v for coding in codings for v, skip in coding.items() if not skip}
    levels = {
        variable: _levels(table, variable.columns[0], rows, references.get(variable.columns[0]))
        for variable in formula.variables
        if variable in categories
    }
    bases = {variable: _basis(variable, table, rows) for variable in formula.variables if variable.is_spline}
    entries: list[CodedTerm] = []
    start = int(formula.intercept)
    for term, coding in zip(formula.terms, codings, strict=True):
        skipped = {variable: skip for variable, skip in coding.items() if variable in levels}
        curves = math.prod(len(bases[variable]) for variable in term if variable in bases)
        stop = start + curves * math.prod(len(levels[category]) - skip for category, skip in skipped.items())
        if stop > MAX_COEFFICIENTS:
            raise _too_wide(term_label(term))
        split = list(itertools.product(*(bases.get(variable, (variable,)) for variable in term)))
        entries.append(_coded(term, skipped, slice(start, stop), [] if split == [term] else split))
        start = stop
    if start == 0:
        raise Refusal("The model is empty. Pick a feature, or switch the intercept on.")
    return Coding(formula, levels, tuple(entries))


def _basis(variable: Expr, table: Table, rows: np.ndarray | slice) -> tuple[Expr, ...]:
    along = variable.args[0]
    x = along.evaluate(lambda name: table[name].values[rows].astype(float, copy=False))
    return spline_basis(variable, x, table[along.name] if along.is_column else None)


def _coded(term: Term, skipped: dict[Expr, int], positions: slice, split: list[Term]) -> CodedTerm:
    edges = np.linspace(positions.start, positions.stop, len(split) + 1).round().astype(int).tolist()
    pieces = (CodedTerm(piece, skipped, slice(*edges[i : i + 2])) for i, piece in enumerate(split))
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
    """Refuse a variable that cannot explain anything, without looking at more rows than needed."""
    column = table[variable.columns[0]]
    if not variable.is_computed and is_identifier(column):
        raise Refusal(
            f"{column.name} is an ID: nearly every row has its own value, so it names rows "
            "and cannot explain them.",
            code="identifier",
            column=column.name,
        )
    some = column.values[subsample(len(column.values))]
    if variable.is_factor and not filtered and len(np.unique(some)) > MAX_COEFFICIENTS:
        raise _too_wide(column.name)


def _levels(table: Table, name: str, rows: np.ndarray | slice, reference: str | None) -> tuple[str, ...]:
    category = table[name].as_category
    present = np.flatnonzero(np.bincount(category.values[rows]))
    if len(present) > MAX_COEFFICIENTS:
        raise _too_wide(name)
    return tuple(sorted((category.levels[code] for code in present.tolist()), key=lambda x: x != reference))


def _too_wide(name: str) -> Refusal:
    return Refusal(
        f"{name} has too many levels: a model can have {MAX_COEFFICIENTS:,} coefficients.", code="too_wide"
    )
