"""Which coefficients each of a formula's terms has, and what they are called."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import Formula, Term
from linreg_gui.model.table import Table

INTERCEPT = "Intercept"
MISSING, UNSEEN = -1, -2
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

    @classmethod
    def of(cls, term: Term, skipped: dict[Expr, int], positions: slice, split: list[Term]) -> CodedTerm:
        start, each = positions.start, (positions.stop - positions.start) // max(len(split), 1)
        pieces = (
            cls(piece, skipped, slice(start + i * each, start + (i + 1) * each))
            for i, piece in enumerate(split)
        )
        return cls(term, skipped, positions, tuple(pieces))

    @property
    def pieces(self) -> tuple[CodedTerm, ...]:
        return self.split or (self,)

    @property
    def places(self) -> range:
        return range(self.positions.start, self.positions.stop)

    @property
    def width(self) -> int:
        return len(self.places)

    @property
    def variable(self) -> Expr:
        """The first, which for a main effect is the only one."""
        return self.term[0]

    @property
    def is_category(self) -> bool:
        """Whether it is a category by itself, and no interaction."""
        return len(self.term) == 1 and bool(self.skipped)

    @property
    def spare(self) -> int:
        """How many of its slots have no column: see Design.slots. A category's is its reference level."""
        return self.skipped[self.variable] if len(self.term) == 1 else 1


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
            start, levels = entry.positions.start, self.levels[entry.variable][entry.spare :]
            # One coefficient is spelt with a mark for its level, which saves making a million of them.
            before, _, after = getattr(Coefficient(((entry.variable, "\0"),)), form).rpartition("\0")
            found[start:start] = [before + level + after for level in levels]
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
            places += entry.places
            split = [piece.term for piece in entry.split]
            moved.append(CodedTerm.of(entry.term, entry.skipped, slice(start, len(places)), split))
        formula = replace(self.formula, terms=tuple(entry.term for entry in entries))
        absorbed = next((new for old, new in zip(entries, moved, strict=True) if old is self.absorbed), None)
        return Coding(formula, self.levels, tuple(moved), self.lookups, absorbed), np.array(places, np.intp)


class _WithLevels(Sequence[Coefficient]):
    """A coding's coefficients, with those of the absorbed levels made only when asked for."""

    def __init__(self, coding: Coding, entry: CodedTerm) -> None:
        self._others, self._entry = coding.without_absorbed[0].coefficients, entry
        self._levels = coding.levels[entry.variable]

    def __len__(self) -> int:
        return len(self._others) + self._entry.width

    def __getitem__(self, at: Any) -> Any:
        j, span = range(len(self))[at], self._entry.places
        if j in span:
            return Coefficient(((self._entry.variable, self._levels[j - span.stop]),))
        return self._others[j if j < span.start else j - len(span)]


def is_category(variable: Expr, table: Table) -> bool:
    return variable.is_factor or (variable.is_column and table[variable.name].is_category)
