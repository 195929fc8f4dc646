"""The recipes run again on new cases, so that a prediction asks for a date and not also for its month."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.table import Column, Table

from .recipes import Computed, Rename, RollUp
from .shaped_table import Stage, recipes_of, stages_of
from .values import blank


@dataclass(frozen=True, eq=False)
class CaseRecipes:
    """The way from what a case must say to some columns of a shaped table.

    Means, bands and pooled levels stay as the table had them. After a roll-up, a case is one rolled-up row.
    """

    # What a case must say, as the table has it. Every one has a value for each row of the table.
    columns: dict[str, Column]
    # What only lags read. Where a case leaves it out, the table's own history serves.
    optional: dict[str, Column]
    stages: tuple[Stage, ...]

    @classmethod
    def for_typing(cls, table: Table, names: Iterable[str]) -> CaseRecipes:
        """A lag is asked for outright, and a tidied category by its tidy levels."""
        read_raw = {
            name
            for recipe in recipes_of(table)
            if isinstance(recipe, Computed) and not recipe.tidies
            for name in recipe.reads
        }

        def is_given(recipe: Computed) -> bool:
            is_tidy = recipe.tidies and recipe.name not in read_raw
            return bool(recipe.looks_back) or (is_tidy and table[recipe.name].is_category)

        return cls._traced(table, names, is_given)

    @classmethod
    def for_file(cls, table: Table, names: Iterable[str], offered: Collection[str] = ()) -> CaseRecipes:
        """A computed column that the cases offer is taken as it is, unless their own row can make it."""

        def is_given(recipe: Computed) -> bool:
            if recipe.tidies or recipe.name not in offered:
                return False
            others = set(offered) - {recipe.name}
            return (
                bool(recipe.looks_back)
                or not cls.for_file(table, [recipe.name], others).columns.keys() <= others
            )

        return cls._traced(table, names, is_given)

    @classmethod
    def _traced(cls, table: Table, names: Iterable[str], is_given: Callable[[Computed], bool]) -> CaseRecipes:
        # Each column that is wanted, and whether the case's own row needs it.
        wanted, found, run = dict.fromkeys(names, True), {}, []
        for stage in reversed(stages_of(table)):
            recipe = stage.recipe
            if isinstance(recipe, RollUp):
                break
            if (
                not (isinstance(recipe, Computed) and stage.learnt)
                or recipe.name not in wanted
                or is_given(recipe)
            ):
                continue
            run.append(stage)
            is_required = wanted[recipe.name] if recipe.tidies else wanted.pop(recipe.name)
            for name in stage.learnt.columns:
                wanted[name] = wanted.get(name, False) or (is_required and name in recipe.own_reads)
                found[name] = stage.before[name]
        columns = {name: found.get(name) or table[name] for name in wanted}
        required = {name: column for name, column in columns.items() if wanted[name]}
        return cls(required, {name: c for name, c in columns.items() if not wanted[name]}, tuple(run[::-1]))

    @property
    def looks_back(self) -> tuple[Expr, ...]:
        """The lags and their like on the way. Each has x, k, the time and any groups as its `args`."""
        return tuple(node for stage in self.stages for node in stage.recipe.looks_back)

    def shaped(self, cases: Table) -> Table:
        """The cases with their computed columns. Lags look in the table's history and in the cases."""
        from .computed import named
        from .evaluation import Evaluation

        absent = [blank(column, cases.n_rows) for name, column in self.optional.items() if name not in cases]
        table = cases.with_columns(absent)
        for stage in self.stages:
            assert stage.working is not None
            if cases.n_rows:
                column = Evaluation(table, stage.working.evaluation).column(stage.working.learnt)
            else:
                column = blank(stage.working.column, 0)
            table = table.with_columns([named(column, stage.recipe.name)])
        return Table(tuple(column for column in table.columns if column not in absent), cases.sheet_rows)


def under_new_names(table: Table, cases: Table) -> Table:
    """Cases whose columns are still called as in the source, renamed as the table's were."""
    for recipe in recipes_of(table):
        if isinstance(recipe, Rename) and recipe.old in cases and recipe.name not in cases:
            cases = cases.renamed({recipe.old: recipe.name})
    return cases
