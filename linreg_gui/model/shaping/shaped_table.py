"""A table with its recipes applied. To all that read it, it is a table like any other."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import InitVar, dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.notices import Notice, notice
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Kind, Table

from .recipes import MOST_RECIPES, Computed, Recipe, Rename, RollUp, appended, unused_name

if TYPE_CHECKING:
    from .computed import Working
    from .roll_up import Rolled

# A survey names its columns by whole questions.
MOST_LETTERS = 500
# Up to this many rows, a step takes less than a frame.
QUICK_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Stage:
    """What one recipe made of the table before it."""

    recipe: Recipe
    before: Table
    after: Table
    remarks: tuple[str, ...] = ()
    # Why it failed. A computed column is then in doubt, so that no model uses it until it is mended.
    trouble: Refusal | None = None
    working: Working | None = None
    # After a roll-up, the row that each row of the source is part of, or -1.
    groups: np.ndarray | None = None
    rolled: Rolled | None = None

    @property
    def warning(self) -> str:
        """The remarks that must not be missed."""
        outcome = self.working or self.rolled
        return " ".join(outcome.warnings) if outcome else ""

    @property
    def learnt(self) -> Expr | None:
        return self.working.learnt if self.working else None


@dataclass(frozen=True, eq=False)
class ShapedTable(Table):
    """Only the source's table and the recipes are saved. What still holds of `like` is reused."""

    columns: tuple[Column, ...] = field(init=False)
    sheet_rows: np.ndarray | None = field(init=False)
    unshaped: Table = field(default_factory=lambda: Table(()))
    recipes: tuple[Recipe, ...] = ()
    like: InitVar[Table | None] = None
    stages: tuple[Stage, ...] = field(init=False)

    def __post_init__(self, like: Table | None) -> None:
        if len(self.recipes) > MOST_RECIPES:
            raise Refusal(f"A table can have up to {MOST_RECIPES} steps.")
        earlier = {stage.recipe: stage for stage in stages_of(like)}
        stages: list[Stage] = []
        table, groups = self.unshaped, None
        for recipe in self.recipes:
            stages.append(_applied(recipe, table, groups, earlier.get(recipe)))
            table, groups = stages[-1].after, stages[-1].groups
        vars(self).update(columns=table.columns, sheet_rows=table.sheet_rows, stages=tuple(stages))

    @property
    def uncomputed(self) -> Table:
        tables = (stage.after for stage in reversed(self.stages) if not isinstance(stage.recipe, Computed))
        return next(tables, self.unshaped)


def shaped(unshaped: Table, recipes: Sequence[Recipe], like: Table | None = None) -> Table:
    """A recipe that no longer works is kept with its trouble, except a roll-up, which is refused."""
    return ShapedTable(unshaped, tuple(recipes), like) if recipes else unshaped


def checked(table: Table, besides: Table | None = None) -> Table:
    """Refuse the first recipe that fails or looks like a slip, unless it did so in `besides` already."""
    before = {stage.recipe: _objection(stage) for stage in stages_of(besides)}
    for stage in stages_of(table):
        if (objection := _objection(stage)) and not before.get(stage.recipe):
            raise objection
    return table


def with_one_more(table: Table, recipe: Recipe) -> tuple[Recipe, ...]:
    """The table's recipes and another."""
    if isinstance(recipe, RollUp):
        recipe = replace(recipe, name=unused_name(recipe.name, table.names))
    if isinstance(recipe, Rename) and table[recipe.old].name != recipe.name and recipe.name in table:
        raise _name_taken(recipe)
    return appended(recipes_of(table), recipe)


def stages_of(table: Table | None) -> tuple[Stage, ...]:
    return table.stages if isinstance(table, ShapedTable) else ()


def recipes_of(table: Table) -> tuple[Recipe, ...]:
    return table.recipes if isinstance(table, ShapedTable) else ()


def unshaped_of(table: Table) -> Table:
    return table.unshaped if isinstance(table, ShapedTable) else table


def groups_of(table: Table) -> np.ndarray | None:
    """If the table is rolled up, the row that each row of the source is part of, or -1."""
    return table.stages[-1].groups if isinstance(table, ShapedTable) and table.stages else None


def source_name(table: Table, name: str) -> str | None:
    """What the source calls a column. None for one that a recipe made."""
    for recipe in reversed(recipes_of(table)):
        if recipe.name == name and isinstance(recipe, Rename):
            name = recipe.old
        elif recipe.name == name and isinstance(recipe, Computed) and not recipe.tidies:
            return None
    return name if name in unshaped_of(table) else None


def sole_source(table: Table, name: str) -> str | None:
    """The one column from which a computed one was made, and which therefore gives it away."""
    made = (r for r in recipes_of(table) if isinstance(r, Computed) and r.name == name and not r.tidies)
    return next((recipe.reads[0] for recipe in made if len(recipe.reads) == 1), None)


def shaping_notices(table: Table) -> list[Notice]:
    said = ((stage, " ".join(stage.remarks) or stage.trouble) for stage in stages_of(table))
    return [
        notice("shaping", step=stage.recipe.label, remark=str(remark)) for stage, remark in said if remark
    ]


def _name_taken(recipe: Recipe) -> Refusal:
    circular = ", and a column cannot be made from itself" if recipe.name in recipe.reads else ""
    return Refusal(f"There is already a column called {recipe.name}{circular}. Choose another name.")


def _objection(stage: Stage) -> Refusal | None:
    recipe, before = stage.recipe, stage.before
    if not recipe.name.strip() or len(recipe.name) > MOST_LETTERS or not recipe.name.isprintable():
        return Refusal(f"Give the column a name, of up to {MOST_LETTERS} letters on one line.")
    if isinstance(recipe, RollUp):
        try:
            for name in recipe.totals:
                if before[name].kind not in (Kind.NUMBER, Kind.BOOLEAN) or name in recipe.by:
                    return Refusal(f"{name} cannot be totalled: only numbers that are not rolled up by can.")
        except Refusal as refusal:
            return refusal
    return stage.trouble or (stage.working.slip if stage.working else None)


def _applied(recipe: Recipe, table: Table, groups: np.ndarray | None, earlier: Stage | None) -> Stage:
    from .computed import work_out

    if earlier and earlier.before is table:
        return earlier
    if isinstance(recipe, RollUp):
        return _roll_up(recipe, table, groups)
    try:
        if recipe.name in table and not recipe.tidies:
            raise _name_taken(recipe)
        if isinstance(recipe, Rename):
            # Looking the column up refuses a name that the table lacks.
            return Stage(recipe, table, table.renamed({table[recipe.old].name: recipe.name}), groups=groups)
        working = earlier.working if earlier else None
        if working is None or not working.holds_for(table):
            working = work_out(recipe, table)
        return Stage(
            recipe, table, table.with_columns([working.column]), working.remarks, None, working, groups
        )
    except Refusal as refusal:
        if isinstance(recipe, Rename):
            return Stage(recipe, table, table, trouble=refusal, groups=groups)
        empty = Column(recipe.name, Kind.NUMBER, np.full(table.n_rows, np.nan))
        doubt = f"The step that makes {recipe.name} no longer works. {getattr(refusal, 'reason', refusal)}"
        column = replace(table.get(recipe.name) or empty, doubt=doubt)
        return Stage(recipe, table, table.with_columns([column]), trouble=refusal, groups=groups)


def _roll_up(recipe: RollUp, table: Table, groups: np.ndarray | None) -> Stage:
    from .roll_up import rolled_up

    excluded = np.zeros(table.n_rows, dtype=bool)
    for exclusion in recipe.exclusions:
        if groups is not None or exclusion.rows.max() >= table.n_rows:
            raise Refusal("The roll-up leaves out rows that the data does not have.")
        excluded[exclusion.rows] = True
    rolled = rolled_up(table, recipe, excluded)
    joined = rolled.groups if groups is None else np.append(rolled.groups, -1)[groups]
    return Stage(recipe, table, rolled.table, rolled.remarks, groups=joined, rolled=rolled)
