"""How a model follows its data when the recipes change or the rows move."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linreg_gui.model.fitting.carrying_over import carried_over, first_spec
from linreg_gui.model.fitting.event import is_two_valued
from linreg_gui.model.formulas.spec import Exclusion, Spec, WeightKind
from linreg_gui.model.table import Column, Table

from .recipes import Recipe, RollUp, roll_ups
from .shaped_table import checked, groups_of, recipes_of, shaped, stages_of, unshaped_of
from .values import joint_codes, stacked

_PART_PERIOD = "Only part of the period"


def reshaped(
    old: Table, spec: Spec, pinned: Sequence[Spec], recipes: Sequence[Recipe]
) -> tuple[Table, Spec, tuple[Spec, ...]]:
    """The table under other recipes, and as much of each model as there are still columns for."""
    specs = [spec, *pinned]
    if any(recipe not in recipes for recipe in roll_ups(recipes_of(old))):
        # The rows of a part period are sound in themselves. Only their total was not.
        specs = [replace(each, exclusions=chosen_exclusions(each)) for each in specs]
    table, (spec, *pinned) = _regrouped(old, specs, recipes)
    checked(table, besides=old)

    def followed(spec: Spec) -> Spec | None:
        kept = carried_over(_with_renamed_levels(spec, old, table), table)
        if kept and kept.logistic and not is_two_valued(table[kept.formula.target.columns[0]]):
            # Rolled up, yes and no have become a share.
            kept = replace(kept, logistic=None, event=None) if kept.formula.target.is_column else kept
        return kept and replace(kept, exclusions=spec.exclusions)

    current = followed(spec) or replace(first_spec(table), exclusions=spec.exclusions)
    return table, current, tuple(filter(None, map(followed, pinned)))


def with_whole_periods(spec: Spec, table: Table) -> Spec:
    """Without the totals of a period that the data only partly covers, which would pass for a slump."""
    if groups_of(table) is None:
        return spec
    rows = np.flatnonzero(part_period_mask(table))
    short = [Exclusion(rows, _PART_PERIOD)] if len(rows) else []
    return replace(spec, exclusions=(*chosen_exclusions(spec), *short))


def part_period_mask(table: Table) -> np.ndarray:
    """The rolled-up rows whose totals fall short, as the data covers only part of their period."""
    rolled = (stage.rolled.cut_short for stage in reversed(stages_of(table)) if stage.rolled)
    return np.isin(np.arange(table.n_rows), next(rolled, ()))


def chosen_exclusions(spec: Spec) -> tuple[Exclusion, ...]:
    """The exclusions that the user made."""
    return tuple(each for each in spec.exclusions if each.reason != _PART_PERIOD)


def with_rows_moved(specs: Sequence[Spec], places: np.ndarray) -> list[Spec]:
    """Models that shared an exclusion share it still, so a pinned one can stay equal to the current one."""
    moved = {each: each.moved(places) for spec in specs for each in spec.exclusions}
    return [replace(s, exclusions=tuple(filter(None, map(moved.get, s.exclusions)))) for s in specs]


def _regrouped(old: Table, specs: Sequence[Spec], recipes: Sequence[Recipe]) -> tuple[Table, list[Spec]]:
    """The table under other recipes, and the models with the same data left out. The current one is first.

    A roll-up takes over the filter, the weights, and any exclusion of only some of a group's rows. It hands
    them back when it goes.
    """
    before, after = roll_ups(recipes_of(old)), roll_ups(recipes)
    recipes, specs = list(recipes), list(specs)
    if len(after) > len(before):
        recipes[recipes.index(after[-1])], specs = _taking_over(after[-1], specs)
    elif len(after) < len(before):
        for gone in (gone for gone in reversed(before) if gone not in after):
            specs = [replace(spec, conditions=gone.conditions + spec.conditions) for spec in specs]
            specs = [_rekinded(s, gone.weights, WeightKind.PRECISION, gone.weight_kind) for s in specs]
    table = shaped(unshaped_of(old), recipes, like=old)
    if groups_of(old) is groups_of(table) or (before == after and _same_groups(old, table)):
        return table, specs
    return _with_exclusions(old, table, specs, left_out_of(before))


def _taking_over(new: RollUp, specs: list[Spec]) -> tuple[RollUp, list[Spec]]:
    """A new roll-up with the current model's filter and weights, and the models as they are after it."""
    rules, weights = (
        tuple(rule for rule in specs[0].conditions if rule.column not in new.by),
        specs[0].weights,
    )
    new = replace(new, conditions=new.conditions + rules)
    if weights and weights not in new.by:
        new = replace(new, weights=weights, weight_kind=specs[0].weight_kind)
        # An average of n cases is one value, n times as precise.
        specs = [_rekinded(s, weights, WeightKind.COUNT, WeightKind.PRECISION) for s in specs]
    return new, [replace(s, conditions=tuple(c for c in s.conditions if c not in rules)) for s in specs]


def _rekinded(spec: Spec, weights: str | None, old: WeightKind, new: WeightKind) -> Spec:
    return replace(spec, weight_kind=new) if (spec.weights, spec.weight_kind) == (weights, old) else spec


def _same_groups(old: Table, new: Table) -> bool:
    a, b = groups_of(old), groups_of(new)
    return a is not None and b is not None and np.array_equal(a, b)


def _with_exclusions(
    old: Table, table: Table, specs: list[Spec], held: tuple[Exclusion, ...]
) -> tuple[Table, list[Spec]]:
    was = groups_of(old)
    detail = {
        each: each if was is None else Exclusion(np.flatnonzero(np.isin(was, each.rows)), each.reason)
        for spec in specs
        for each in spec.exclusions
    }
    own = [[detail[each] for each in spec.exclusions] for spec in specs]
    if groups_of(table) is None:
        return table, [
            replace(spec, exclusions=(*held, *rows)) for spec, rows in zip(specs, own, strict=True)
        ]
    table = _leaving_out(table, held)
    if cutting := tuple(each for each in own[0] if not _covers(each, table)):
        table = _leaving_out(table, held + cutting)
    groups = np.asarray(groups_of(table))
    lifted = {
        each: Exclusion(rows, each.reason)
        for each in detail.values()
        if _covers(each, table) and len(rows := np.setdiff1d(groups[each.rows], [-1]))
    }
    kept = (tuple(lifted[each] for each in rows if each in lifted) for rows in own)
    return table, [replace(spec, exclusions=rows) for spec, rows in zip(specs, kept, strict=True)]


def _covers(exclusion: Exclusion, table: Table) -> bool:
    """Whether rows of the source make up whole rows of the rolled-up table."""
    groups = np.asarray(groups_of(table))
    touched = groups[exclusion.rows]
    return bool(touched.min() >= 0 and np.count_nonzero(np.isin(groups, touched)) == len(touched))


def _leaving_out(table: Table, exclusions: tuple[Exclusion, ...]) -> Table:
    return shaped(unshaped_of(table), with_left_out(recipes_of(table), exclusions), like=table)


def left_out_of(recipes: Sequence[Recipe]) -> tuple[Exclusion, ...]:
    return next((recipe.exclusions for recipe in roll_ups(recipes)), ())


def with_left_out(recipes: Sequence[Recipe], exclusions: tuple[Exclusion, ...]) -> tuple[Recipe, ...]:
    """The recipes with the first roll-up leaving out those rows of the source."""
    first = next(iter(roll_ups(recipes)), None)
    return tuple(replace(first, exclusions=exclusions) if first and r is first else r for r in recipes)


def same_rolled_rows(old: Table, new: Table) -> np.ndarray:
    """Where each rolled-up row is in a table with the same roll-up of other data, or -1."""
    by = roll_ups(recipes_of(old))[-1].by
    # Later steps may have merged the levels that tell the rows apart.
    old, new = ([s.after for s in stages_of(each) if s.rolled][-1] for each in (old, new))
    codes = joint_codes([stacked(old[name], new[name]) for name in by], old.n_rows + new.n_rows)
    places = np.full(codes.max() + 2, -1)
    places[codes[old.n_rows :]] = np.arange(new.n_rows)
    return places[codes[: old.n_rows]]


def _with_renamed_levels(spec: Spec, old: Table, new: Table) -> Spec:
    """The reference levels, the event and the filter, after levels were given other names."""

    def level(name: str, text: str) -> str:
        return _new_name(old[name], new[name], text) if name in old and name in new else text

    if old.n_rows != new.n_rows:
        return spec
    return replace(
        spec,
        event=spec.event and level(spec.formula.target.columns[0], spec.event),
        references=tuple((name, level(name, text)) for name, text in spec.references),
        conditions=tuple(
            replace(c, values=tuple(level(c.column, v) for v in c.values)) for c in spec.conditions
        ),
    )


def _new_name(old: Column, new: Column, level: str) -> str:
    if not new.is_category or level in new.levels or level not in old.levels:
        return level
    rows = old.values == old.levels.index(level)
    code = new.values[rows.argmax()]
    return new.levels[code] if code >= 0 and np.array_equal(rows, new.values == code) else level
