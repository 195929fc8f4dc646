"""The frozen Document: a table, where it came from and the model. Every edit returns a new one."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .model.fitting.carrying_over import aimed_at, carried_over, first_spec
from .model.formulas.expression import Expr, quoted
from .model.formulas.forms import with_commonest_reference
from .model.formulas.formula import Formula
from .model.formulas.opening import first_feature
from .model.formulas.spec import Exclusion, Spec
from .model.refusal import Refusal
from .model.shaping.cells import CellEdit, logged, with_blank_rows, with_values
from .model.shaping.following import reshaped, with_left_out, with_rows_moved, with_whole_periods
from .model.shaping.recipes import Computed, Recipe, Rename, needed, removed
from .model.shaping.shaped_table import (
    ShapedTable,
    checked,
    groups_of,
    recipes_of,
    shaped,
    source_name,
    unshaped_of,
    with_one_more,
)
from .model.table import Column, Kind, Table
from .model.teaching.generator import Generator
from .model.time.order import as_ticked
from .source import FileSource


@dataclass(frozen=True)
class Example:
    """Data that came with the app."""

    name: str
    note: str = ""
    credit: str = ""


Source = FileSource | Generator | Example


@dataclass(frozen=True)
class Document:
    # With every recipe applied.
    table: Table | ShapedTable
    source: Source
    spec: Spec
    # Models set aside for comparison.
    pinned: tuple[Spec, ...] = ()
    edits: tuple[CellEdit, ...] = ()
    # How many rows at the end of the table the user added.
    added_rows: int = 0
    # How many columns Suggest had tried when a feature was taken from it.
    searched: int = 0
    # The model that a file opened with, before the user chose any. A saved model counts as chosen.
    guess: Spec | None = field(default=None, compare=False)

    @classmethod
    def opened(cls, table: Table, source: Source) -> Document:
        spec = first_spec(table, source.name if isinstance(source, FileSource) else "")
        return cls(table, source, spec, guess=spec if isinstance(source, FileSource) else None)

    @classmethod
    def generated(cls, generator: Generator) -> Document:
        return cls(generator.table(), generator, Spec(Formula.of(generator.target, generator.features)))

    @classmethod
    def blank(cls, names: Sequence[str]) -> Document:
        """A table to type into, with the last column modelled on the first."""
        table = Table(tuple(Column(name, Kind.NUMBER, np.full(1, np.nan)) for name in names), np.ones(1, int))
        return cls(table, Example("New table"), Spec(Formula.of(names[-1], names[:1])), added_rows=1)

    @property
    def name(self) -> str:
        return "Generated data" if isinstance(self.source, Generator) else self.source.name

    @property
    def recipes(self) -> tuple[Recipe, ...]:
        return recipes_of(self.table)

    @property
    def specs(self) -> tuple[Spec, ...]:
        """The current model, and then the pinned ones."""
        return self.spec, *self.pinned

    @property
    def unshaped(self) -> Table:
        """The table that the source gave, with the user's edits."""
        return unshaped_of(self.table)

    @property
    def is_typed(self) -> bool:
        """Whether every row was made by hand."""
        return 0 < self.added_rows == self.unshaped.n_rows

    @property
    def is_rolled_up(self) -> bool:
        return groups_of(self.table) is not None

    @property
    def truth(self) -> Generator | None:
        """The generator, while the model's target is the one it made."""
        source, target = self.source, self.spec.formula.target
        return source if isinstance(source, Generator) and target == Expr.column(source.target) else None

    @property
    def used_columns(self) -> set[str]:
        """Those that decide a fit, of this model or a pinned one."""
        return {name for spec in self.specs for name in (*spec.columns, *(c.column for c in spec.conditions))}

    def shareable(self, also: Collection[str] = ()) -> Document:
        """With no trace of the columns of a user's file that are neither used nor in `also`."""
        if not isinstance(self.source, FileSource):
            return self
        recipes, kept = needed(self.recipes, self.used_columns | set(also))
        private = set(self.unshaped.names) - kept
        columns = tuple(column for column in self.unshaped.columns if column.name in kept)
        table = shaped(Table(columns, self.unshaped.sheet_rows), recipes, like=self.table)

        def trimmed(spec: Spec) -> Spec:
            return replace(spec, references=tuple(pair for pair in spec.references if pair[0] in table))

        return replace(
            self,
            table=table,
            source=replace(self.source, notes=tuple(n for n in self.source.notes if n.column not in private)),
            spec=trimmed(self.spec),
            pinned=tuple(map(trimmed, self.pinned)),
            edits=tuple(edit for edit in self.edits if edit.column not in private),
        )

    def with_spec(self, **changes: Any) -> Document:
        return replace(self, spec=replace(self.spec, **changes))

    def with_target(self, name: str) -> Document:
        """Change the target. Its best feature takes over if it was the only one, or from a guessed one."""
        rest = self.spec.formula.without_feature(name)
        terms = () if self.guess and rest == self.guess.formula else rest.terms
        changed = self.with_formula(replace(rest, target=Expr.column(name), terms=terms))
        if terms or not self.spec.formula.terms:
            return changed
        _, made_from = needed(self.recipes, {name})
        best = first_feature(self.table, self.table[name], besides=made_from)
        return changed.with_feature(best.name) if best else changed

    def with_formula(self, formula: Formula) -> Document:
        return replace(self, spec=aimed_at(formula, self.spec, self.table))

    def with_feature(self, name: str, used: bool = True) -> Document:
        """A column whose gaps were filled comes with the flag that marks them."""
        formula, names = self.spec.formula, filter(None, (name, self.flag_of(name)))
        added = formula.with_terms(*((as_ticked(self.table, each),) for each in names))
        spec = aimed_at(added if used else formula.without_feature(name), self.spec, self.table)
        return replace(self, spec=with_commonest_reference(spec, self.table, name) if used else spec)

    def flag_of(self, name: str) -> str | None:
        """The column that says where this one had gaps, if they have since been filled."""
        test = f"missing({quoted(name)})"
        flags = (r.name for r in self.recipes if isinstance(r, Computed) and r.tree.text == test)
        return next((flag for flag in flags if flag in self.table and not self.table[name].n_missing), None)

    def with_data(self, table: Table, source: Source, left_out: tuple[Exclusion, ...] = ()) -> Document:
        """The same recipes and models on other data, by column name. What is tied to rows stays behind.

        `left_out` are the rows of the new data that a roll-up is to pass over.
        """
        try:
            table = shaped(table, with_left_out(self.recipes, left_out))
        except Refusal as refusal:
            raise Refusal(
                f"The new data cannot be rolled up. {refusal} Change or remove that step first."
            ) from None
        spec = carried_over(self.spec, table)
        document = Document(table, source, spec) if spec else Document.opened(table, source)
        pinned = (carried_over(pin, table) for pin in self.pinned)
        return replace(document, pinned=tuple(filter(None, pinned)), searched=self.searched)

    def with_column(self, name: str, expression: str) -> Document:
        """With a computed column, such as "Before" from "lag(ads, 1, week, store)"."""
        return self.with_recipe(Computed(name, expression))

    def with_recipe(self, recipe: Recipe) -> Document:
        recipes = with_one_more(self.table, recipe)
        if not isinstance(recipe, Rename):
            return self.with_recipes(recipes)
        spec, *pinned = (spec.renamed({recipe.old: recipe.name}) for spec in self.specs)
        table = checked(shaped(self.unshaped, recipes, like=self.table), besides=self.table)
        return replace(self, table=table, spec=spec, pinned=tuple(pinned))

    def with_recipes(self, recipes: Sequence[Recipe]) -> Document:
        """Under other recipes. The models keep as much as there are still columns for."""
        table, spec, pinned = reshaped(self.table, self.spec, self.pinned, recipes)
        return replace(self, table=table, spec=spec, pinned=pinned)

    def replacing_recipe(self, position: int, recipe: Recipe) -> Document:
        """If it gives its column another name, the later recipes and the models follow."""
        old = self.recipes[position]
        if recipe.name == old.name:
            return self.with_recipes([recipe if i == position else r for i, r in enumerate(self.recipes)])
        renamed = self.with_recipe(Rename(recipe.name, old.name))
        if isinstance(recipe, Rename):
            return renamed
        position += len(renamed.recipes) - len(self.recipes)
        return renamed.replacing_recipe(position, recipe.renamed(old.name, recipe.name))

    def with_whole_periods(self) -> Document:
        return replace(self, spec=with_whole_periods(self.spec, self.table))

    def without_recipe(self, position: int) -> Document:
        gone = self.recipes[position]
        if isinstance(gone, Rename) and gone.name in self.table:
            return self.with_recipe(Rename(gone.old, gone.name))
        return self.with_recipes(removed(self.recipes, position))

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
        (spec,) = with_rows_moved([self.spec], np.where(mask, -1, np.arange(len(mask))))
        return replace(self, spec=spec)

    def editable(self, name: str) -> Column:
        """The source's column that takes what is typed under this name."""
        self._check_detail()
        if (source := source_name(self.table, name)) is None:
            raise Refusal(f"{name} is worked out from other columns. Edit those, or its step.")
        return self.unshaped[source]

    def with_cells(self, cells: Iterable[tuple[int, str, float | str]]) -> Document:
        """Set cells by row and name: text for a category, otherwise a number. "" or NaN clears one."""
        by_column: dict[str, dict[int, float | str]] = {}
        for row, name, value in cells:
            by_column.setdefault(name, {})[row] = value
        edits, columns = self.edits, []
        for name, values in by_column.items():
            old = self.editable(name)
            columns.append(new := with_values(old, values))
            edits = logged(edits, old, new, values)
        return replace(self.with_unshaped(self.unshaped.with_columns(columns)), edits=edits)

    def with_added_row(self, count: int = 1) -> Document:
        """More rows at the end, with every cell missing."""
        self._check_detail()
        return replace(
            self.with_unshaped(with_blank_rows(self.unshaped, count)), added_rows=self.added_rows + count
        )

    def among_added(self, mask: np.ndarray) -> np.ndarray:
        """Those of the rows that the user added."""
        return mask & (np.arange(len(mask)) >= len(mask) - (0 if self.is_rolled_up else self.added_rows))

    def without_added(self, mask: np.ndarray) -> Document:
        """The source's own rows are never deleted."""
        gone = self.among_added(mask)
        if not gone.any():
            return self
        position, table = np.cumsum(~gone) - 1, self.unshaped.take(np.flatnonzero(~gone))
        spec, *pinned = with_rows_moved(self.specs, np.where(gone, -1, position))
        return replace(
            self.with_unshaped(table.numbered_from_one() if self.is_typed else table),
            spec=spec,
            pinned=tuple(pinned),
            edits=tuple(replace(e, row=int(position[e.row])) for e in self.edits if not gone[e.row]),
            added_rows=self.added_rows - int(gone.sum()),
        )

    def with_unshaped(self, table: Table) -> Document:
        """With other cells in the source's columns, and the recipes run again."""
        return replace(self, table=shaped(table, self.recipes, like=self.table))

    def _check_detail(self) -> None:
        if self.is_rolled_up:
            raise Refusal("Each row here stands for several. To change the data, remove the roll-up first.")
