"""The kinds of recipe, as they are saved, typed and read."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import Condition, Exclusion, WeightKind
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import listed

from .tokens import NAME, spelt_name, unquoted, with_name

MOST_RECIPES = 500
_DEFINITION = r"(?s)\s*(`(?:[^`]|``)*+`|[^=]*?)\s*=(?!=)(.*)"
_RENAME = rf"(?i)rename\s*\(\s*({NAME})\s*\)"


class _Step:
    """What only a computed column can do. The other recipes answer too, so that nobody need ask the kind."""

    @property
    def tidies(self) -> bool:
        return False

    @property
    def looks_back(self) -> tuple[Expr, ...]:
        return ()


@dataclass(frozen=True)
class Computed(_Step):
    """A column worked out from others. The expression is kept as it was typed."""

    name: str
    expression: str

    def __post_init__(self) -> None:
        _ = self.tree

    @property
    def tree(self) -> Expr:
        # The functions are loaded on first use, as most files need none.
        from .parser import parse_expression

        return parse_expression(self.expression)

    @property
    def reads(self) -> tuple[str, ...]:
        return self.tree.columns

    @property
    def own_reads(self) -> set[str]:
        """Those that it reads on the row itself, and not only on earlier rows."""
        return _own_columns(self.tree)

    @property
    def tidies(self) -> bool:
        """Whether it takes the place of the column that it reads, as region = pool(region, 10) does."""
        node = self.tree
        while getattr(node.operator, "tidies", False):
            node = node.args[0]
        return node is not self.tree and node == Expr.column(self.name)

    @property
    def looks_back(self) -> tuple[Expr, ...]:
        """Its lags, changes and moving averages. Each has x, k, the time and any groups as its `args`."""
        return tuple(n for n in self.tree.parts if getattr(n.operator, "look_back", None))

    @property
    def text(self) -> str:
        return f"{spelt_name(self.name)} = {self.expression}"

    @property
    def label(self) -> str:
        return f"{self.name} = {' '.join(self.expression.split())}"

    def renamed(self, old: str, new: str) -> Computed:
        return Computed(new if self.name == old else self.name, with_name(self.expression, old, new))


@dataclass(frozen=True)
class Rename(_Step):
    """A column of the source under another name. These come before all other recipes."""

    name: str
    old: str

    @property
    def reads(self) -> tuple[str, ...]:
        return (self.old,)

    @property
    def text(self) -> str:
        return f"{spelt_name(self.name)} = rename({spelt_name(self.old)})"

    @property
    def label(self) -> str:
        return f"{self.old} is renamed {self.name}"

    def renamed(self, old: str, new: str) -> Rename:
        return replace(self, name=new) if self.name == old else self


@dataclass(frozen=True)
class RollUp(_Step):
    """One row for each combination of `by`. Numbers are averaged, except the `totals`."""

    by: tuple[str, ...]
    totals: tuple[str, ...] = ()
    # The name of the column that counts the rows.
    name: str = "Count"
    # The filter and the exclusions that were in force on the detail. The rows are those of the source.
    conditions: tuple[Condition, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()
    # The weights that were in force on the detail.
    weights: str | None = None
    weight_kind: WeightKind = WeightKind.PRECISION

    def __post_init__(self) -> None:
        if not self.by:
            raise Refusal("Choose a column to roll up by.")

    @property
    def reads(self) -> tuple[str, ...]:
        """The columns that decide which rows go together, and how much each counts."""
        return (*self.by, *(condition.column for condition in self.conditions), *filter(None, [self.weights]))

    @property
    def label(self) -> str:
        what = f"Total {listed(self.totals)}" if self.totals else "Averages"
        return f"{what} for each {' and '.join(self.by)}"

    def renamed(self, old: str, new: str) -> RollUp:
        def moved(name: str) -> str:
            return new if name == old else name

        conditions = tuple(replace(rule, column=moved(rule.column)) for rule in self.conditions)
        by, totals = tuple(map(moved, self.by)), tuple(map(moved, self.totals))
        weights = self.weights and moved(self.weights)
        return RollUp(by, totals, moved(self.name), conditions, self.exclusions, weights, self.weight_kind)


Recipe = Computed | Rename | RollUp


def _own_columns(node: Expr) -> set[str]:
    args = node.args[1:] if node.operator.name == "lag" else node.args
    return {node.name} if node.is_column else {name for arg in args for name in _own_columns(arg)}


def roll_ups(recipes: Sequence[Recipe]) -> list[RollUp]:
    return [recipe for recipe in recipes if isinstance(recipe, RollUp)]


def read_recipe(text: str) -> Computed | Rename:
    """From NAME = EXPRESSION."""
    match = re.fullmatch(_DEFINITION, text)
    if not match or not match[1] or match[1][-1] in "<>!":
        raise Refusal('Name the column and then say what it is, as in "Margin = profit / sales".')
    name = unquoted(match[1]) if re.fullmatch(NAME, match[1]) else match[1]
    renamed = re.fullmatch(_RENAME, match[2].strip())
    return Rename(name, unquoted(renamed[1])) if renamed else Computed(name, match[2].strip())


def appended(recipes: Sequence[Recipe], new: Recipe) -> tuple[Recipe, ...]:
    """The recipes with one more. A new name is written into them all, so that one column has one name."""
    if not isinstance(new, Rename):
        return (*recipes, new)
    made = any(r.name == new.old and not r.tidies for r in recipes)
    written = [recipe.renamed(new.old, new.name) for recipe in recipes]
    if not made:
        written.insert(sum(isinstance(recipe, Rename) for recipe in recipes), new)
    return tuple(r for r in written if not (isinstance(r, Rename) and r.name == r.old))


def removed(recipes: Sequence[Recipe], position: int) -> tuple[Recipe, ...]:
    """The recipes without one. Its column goes too, unless it only tidied that."""
    gone, later = recipes[position], list(recipes[position + 1 :])
    for i, recipe in enumerate(() if gone.tidies else later):
        if gone.name in recipe.reads:
            raise Refusal(
                f"{gone.name} is used by a later step: {recipe.label}. Change or remove that first."
            )
        if isinstance(recipe, RollUp):
            later[i] = replace(recipe, totals=tuple(name for name in recipe.totals if name != gone.name))
    return (*recipes[:position], *later)


def needed(recipes: Sequence[Recipe], names: set[str]) -> tuple[tuple[Recipe, ...], set[str]]:
    """Only the recipes that lead to those columns, and the source's columns that they start from."""
    kept: list[Recipe] = []
    names = set(names)
    for recipe in reversed(recipes):
        if isinstance(recipe, RollUp):
            recipe = replace(recipe, totals=tuple(name for name in recipe.totals if name in names))
        elif recipe.name not in names:
            continue
        kept.insert(0, recipe)
        names = names - {recipe.name} | set(recipe.reads)
    return tuple(kept), names


def unused_name(wanted: str, taken: Collection[str], separator: str = " ") -> str:
    """As it is, or else numbered from 2."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}{separator}{number}"
    return name
