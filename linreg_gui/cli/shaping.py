"""The flags that shape the data, applied in the order given."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import cast

import numpy as np

from linreg_gui.model.formulas.row_filter import condition_text, read_condition
from linreg_gui.model.formulas.spec import Exclusion, WeightKind
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.recipes import Recipe, Rename, RollUp, read_recipe, unused_name
from linreg_gui.model.shaping.shaped_table import checked, shaped, stages_of, unshaped_of, with_one_more
from linreg_gui.model.table import Table

_FLAGS = (
    ("column", '"NAME = EXPRESSION"', 'a new column, such as "Margin = profit / sales"'),
    ("roll-up", "COLUMN", "make one row for each of its values, with numbers averaged; repeat for more"),
    ("total", "COLUMN", "sum this column in the roll-up"),
    ("detail-where", "RULE", "roll up only the rows that pass, as with --where"),
    ("detail-weights", "W", "weight the roll-up's averages by this column, and sum it"),
    ("detail-weights-are", "KIND", "survey or counts, which weight its totals too"),
    ("detail-exclude", "ROWS", "leave these sheet rows out of the roll-up, such as 4,9,12-15"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def tagged(flag: str) -> Callable[[str], tuple[str, str]]:
        return lambda text: (flag, text)

    group = parser.add_argument_group("shaping the data", "These are applied in the order given.")
    for flag, metavar, about in _FLAGS:
        group.add_argument(
            f"--{flag}", dest="column", type=tagged(flag), action="append", metavar=metavar, help=about
        )


def shape(table: Table, args: argparse.Namespace) -> Table:
    found = table
    for recipe in read_recipes(args, table):
        found = checked(shaped(table, with_one_more(found, recipe), like=found))
    return found


def read_recipes(args: argparse.Namespace, table: Table) -> list[Recipe]:
    """A run of --roll-up is one roll-up. The other flags belong to the latest, or else to the first."""
    recipes: list[Recipe] = []
    details: list[tuple[int | None, str, str]] = []
    latest = None
    for flag, text in args.column or ():
        if flag == "column":
            recipes.append(read_recipe(text))
        elif flag != "roll-up":
            details.append((latest, flag, text))
        elif recipes and isinstance(last := recipes[-1], RollUp):
            recipes[-1] = replace(last, by=tuple(dict.fromkeys((*last.by, text))))
        else:
            latest = len(recipes)
            recipes.append(RollUp((text,)))
    places = [i for i, recipe in enumerate(recipes) if isinstance(recipe, RollUp)]
    for place, flag, text in details:
        if not places:
            raise Refusal(f"--{flag} needs --roll-up.")
        place = places[0] if place is None or flag == "detail-exclude" else place
        recipes[place] = _with_detail(cast(RollUp, recipes[place]), flag, text, table)
    return recipes


def _with_detail(step: RollUp, flag: str, text: str, table: Table) -> RollUp:
    if flag == "total":
        return replace(step, totals=(*step.totals, text))
    if flag == "detail-weights":
        return replace(step, weights=text)
    if flag == "detail-where":
        return replace(step, conditions=(*step.conditions, read_condition(text)))
    if flag == "detail-exclude":
        return replace(step, exclusions=(*step.exclusions, Exclusion(read_rows(text, table))))
    if text not in tuple(WeightKind):
        raise Refusal("--detail-weights-are takes precisions, survey or counts.")
    return replace(step, weight_kind=WeightKind(text))


def read_rows(text: str, table: Table) -> np.ndarray:
    """The positions of sheet rows such as "4,9,12-15". A range may span rows that were set aside."""
    numbers = table.row_numbers()
    order, chosen = np.argsort(numbers), np.zeros(table.n_rows, dtype=bool)
    numbers = numbers[order]
    for part in text.split(","):
        if not (ends := re.fullmatch(r"\s*(\d{1,9})\s*(?:-\s*(\d{1,9})\s*)?", part)):
            raise Refusal(f"{part[:20]!r} is not a row or a range. Write rows like 4,9,12-15.")
        first, last = int(ends[1]), int(ends[2] or ends[1])
        start, stop = np.searchsorted(numbers, (first, last + 1))
        if start >= stop or last > numbers[-1]:
            raise Refusal(f"The data has no row {part.strip() if start >= stop else last}.")
        chosen[order[start:stop]] = True
    return np.flatnonzero(chosen)


def spell_rows(rows: Iterable[int], table: Table) -> str:
    numbers = np.array(sorted(map(table.sheet_row, rows)))
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) != 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs if len(run))


def shaping_flags(table: Table) -> list[str]:
    """The arguments that would shape the file's table into this one."""
    flags: list[str] = []
    for stage in stages_of(table):
        if not isinstance(recipe := stage.recipe, RollUp):
            flags += ["--column", recipe.text]
            continue
        for flag, values in (
            ("--roll-up", recipe.by),
            ("--total", recipe.totals),
            ("--detail-where", map(condition_text, recipe.conditions)),
        ):
            flags += [part for value in values for part in (flag, value)]
        if rows := [row for each in recipe.exclusions for row in each.rows]:
            flags += ["--detail-exclude", spell_rows(rows, unshaped_of(table))]
        if recipe.weights:
            flags += ["--detail-weights", recipe.weights, "--detail-weights-are", recipe.weight_kind.value]
        if recipe.name != (usual := unused_name(RollUp.name, stage.before.names)):
            flags += ["--column", Rename(recipe.name, usual).text]
    return flags
