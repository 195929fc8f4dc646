"""The frozen Document: a table, where it came from and the model. Every edit returns a new one."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .model.formulas.column_roles import as_feature, best_feature, first_formula
from .model.formulas.expression import Expr
from .model.formulas.formula import Formula
from .model.formulas.spec import Errors, Exclusion, Spec
from .model.table import Column, Table
from .model.teaching.generator import Generator
from .source import FileSource


@dataclass(frozen=True)
class Example:
    """Data that came with the app."""

    name: str
    note: str = ""
    credit: str = ""


Source = FileSource | Generator | Example


@dataclass(frozen=True)
class CellEdit:
    """A cell that no longer holds what the source gave. `row` is a position in the table."""

    row: int
    column: str
    before: str
    after: str


@dataclass(frozen=True)
class Document:
    table: Table
    source: Source
    spec: Spec
    # Models set aside for comparison.
    pinned: tuple[Spec, ...] = ()
    edits: tuple[CellEdit, ...] = ()
    # How many rows at the end of the table the user added.
    added_rows: int = 0

    @classmethod
    def opened(cls, table: Table, source: Source) -> Document:
        return cls(table, source, Spec(first_formula(table)))

    @classmethod
    def generated(cls, generator: Generator) -> Document:
        return cls(generator.table(), generator, Spec(Formula.of(generator.target, generator.features)))

    @property
    def name(self) -> str:
        return "Generated data" if isinstance(self.source, Generator) else self.source.name

    @property
    def truth(self) -> Generator | None:
        """The generator, while the model's target is the one it made."""
        source, target = self.source, self.spec.formula.target
        return source if isinstance(source, Generator) and target == Expr.column(source.target) else None

    @property
    def used_columns(self) -> set[str]:
        """Those that decide a fit, of this model or a pinned one."""
        specs = (self.spec, *self.pinned)
        return {name for spec in specs for name in (*spec.columns, *(c.column for c in spec.conditions))}

    def shareable(self, also: Collection[str] = ()) -> Document:
        """With no trace of the columns of a user's file that are neither used nor in `also`."""
        if not isinstance(self.source, FileSource):
            return self
        private = set(self.table.names) - self.used_columns - set(also)

        def trimmed(spec: Spec) -> Spec:
            return replace(spec, references=tuple(pair for pair in spec.references if pair[0] not in private))

        return replace(
            self,
            table=Table(tuple(c for c in self.table.columns if c.name not in private), self.table.sheet_rows),
            source=replace(self.source, notes=tuple(n for n in self.source.notes if n.column not in private)),
            spec=trimmed(self.spec),
            pinned=tuple(map(trimmed, self.pinned)),
            edits=tuple(edit for edit in self.edits if edit.column not in private),
        )

    def with_spec(self, **changes: Any) -> Document:
        return replace(self, spec=replace(self.spec, **changes))

    def with_target(self, name: str) -> Document:
        """Change the target. If it was the only feature, its best feature takes over."""
        formula = replace(self.spec.formula.without_feature(name), target=Expr.column(name))
        if self.spec.formula.terms and not formula.terms and (best := best_feature(self.table, name)):
            formula = formula.with_terms((as_feature(best),))
        return self.with_spec(formula=formula)

    def with_feature(self, name: str, used: bool = True) -> Document:
        formula = self.spec.formula
        added = formula.with_terms((as_feature(self.table[name]),))
        return self.with_spec(formula=added if used else formula.without_feature(name))

    def with_data(self, table: Table, source: Source) -> Document:
        """The same models on other data, by column name. What is tied to row positions stays behind."""
        spec = carried_over(self.spec, table) or Spec(first_formula(table))
        pinned = (carried_over(pin, table) for pin in self.pinned)
        return Document(table, source, spec, tuple(pin for pin in pinned if pin))

    def regenerated(self, generator: Generator, table: Table | None = None) -> Document:
        """New generated data under the same model, which follows any change in the number of features."""
        document = self.with_data(table or generator.table(), generator)
        if isinstance(self.source, Generator) and generator.features == self.source.features:
            return document
        formula = replace(
            Formula.of(generator.target, generator.features), intercept=self.spec.formula.intercept
        )
        return document.with_spec(formula=formula)

    def excluding(self, mask: np.ndarray, reason: str = "") -> Document:
        rows = np.flatnonzero(mask & ~self.spec.excluded(self.table.n_rows))
        if not len(rows):
            return self
        return self.with_spec(exclusions=(*self.spec.exclusions, Exclusion(rows, reason)))

    def restoring(self, mask: np.ndarray) -> Document:
        left = (
            Exclusion(old.rows[~mask[old.rows]], old.reason) if mask[old.rows].any() else old
            for old in self.spec.exclusions
        )
        return self.with_spec(exclusions=tuple(exclusion for exclusion in left if len(exclusion.rows)))

    def with_cell(self, row: int, name: str, value: float | str) -> Document:
        """Set one cell: text for a category, otherwise a number. Empty text or NaN clears it."""
        old = self.table[name]
        new = _with_level(old, row, str(value)) if old.is_category else _with_number(old, row, float(value))
        earlier = next((edit for edit in self.edits if (edit.row, edit.column) == (row, name)), None)
        edit = CellEdit(row, name, earlier.before if earlier else old.text(row), new.text(row))
        edits = tuple(other for other in self.edits if other is not earlier)
        edits += (edit,) if edit.before != edit.after else ()
        return replace(self, table=self.table.with_columns([new]), edits=edits)

    def with_added_row(self) -> Document:
        """One more row at the end, with every cell missing."""
        columns = tuple(
            replace(c, values=np.append(c.values, np.int32(-1) if c.is_category else np.nan))
            for c in self.table.columns
        )
        rows = self.table.sheet_rows
        rows = None if rows is None else np.append(rows, rows.max(initial=0) + 1)
        return replace(self, table=Table(columns, rows), added_rows=self.added_rows + 1)


def carried_over(spec: Spec, table: Table) -> Spec | None:
    """As much of a model as the table has columns for, without exclusions. None if the target is gone."""
    if not all(name in table for name in spec.formula.target.columns):
        return None
    formula = spec.formula
    for name in formula.features:
        formula = formula if name in table else formula.without_feature(name)
    return replace(
        spec,
        formula=formula,
        weights=spec.weights if spec.weights is not None and spec.weights in table else None,
        errors=spec.errors if all(name in table for name in spec.errors.columns) else Errors(),
        references=tuple(pair for pair in spec.references if pair[0] in table),
        conditions=tuple(condition for condition in spec.conditions if condition.column in table),
        exclusions=(),
    )


def _with_number(column: Column, row: int, value: float) -> Column:
    values = column.values.copy()
    values[row] = value
    return replace(
        column, values=values, unparsed={r: word for r, word in column.unparsed.items() if r != row}
    )


def _with_level(column: Column, row: int, level: str) -> Column:
    codes, levels = column.values.copy(), column.levels
    code = bisect_left(levels, level) if level else -1
    if level and (code == len(levels) or levels[code] != level):
        levels = (*levels[:code], level, *levels[code:])
        codes += codes >= code
    codes[row] = code
    return replace(column, values=codes, levels=levels)
