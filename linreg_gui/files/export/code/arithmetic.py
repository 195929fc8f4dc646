"""What the scripts share: arithmetic in either language, and the steps that shaped the data."""

from __future__ import annotations

from collections.abc import Callable

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.inlining import ERROR, Inliner
from linreg_gui.model.shaping.new_cases import CaseRecipes
from linreg_gui.model.shaping.shaped_table import recipes_of

_STEPS_REMARK = (
    "# The steps that shaped the data. The rows hold their results, and plain arithmetic is done again below."
)


def arithmetic(node: Expr, column: Callable[[str], str], language: str, nested: bool = False) -> str:
    """`column` spells a column's values, and `language` is r or python."""

    def leaf(part: Expr) -> str:
        if part.is_column:
            return column(part.name)
        return f"({part.label})" if part.value < 0 else part.label

    return node.exported(lambda operator: getattr(operator, language), leaf, nested)


def is_event_text(result: Result) -> bool:
    """Whether the exported rows show the event as a label, and not as a number."""
    return not (result.target.is_computed or result.table[result.target.columns[0]].is_number)


def target_numbers(result: Result) -> Expr:
    """The target, without any C() round it."""
    return result.target.args[0] if result.target.is_factor else result.target


def worked_again(result: Result, name: str, language: str) -> Expr | None:
    """A computed column as arithmetic on other exported columns, if it takes only numbers on its own row."""
    table = result.table
    recipes = CaseRecipes.for_file(table, [name])
    whole = all(
        column is table[column.name] and not (column.is_category or column.missing[result.rows].any())
        for column in recipes.columns.values()
    )
    if not recipes.stages or recipes.looks_back or not whole:
        return None
    try:
        found = Inliner(table, recipes).number(Expr.column(name))
    except Refusal:
        return None
    spelt = (
        all(getattr(part.operator, language) for part in found.parts if part.args)
        and ERROR not in found.parts
    )
    return found if spelt and found.columns else None


def steps(result: Result, listing: str, literal: Callable[[str], str]) -> list[str]:
    """Lines that list the recipes. `listing` assigns a list, with {} for its items."""
    items = ",\n".join(f"  {literal(recipe.label)}" for recipe in recipes_of(result.table))
    return [_STEPS_REMARK, listing.format(f"\n{items}\n"), ""] if items else []
