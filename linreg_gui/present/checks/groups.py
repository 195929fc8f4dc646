"""Groups: repeated measures, and unused categories that would overturn an effect."""

from __future__ import annotations

from dataclasses import replace

from linreg_gui.model.checks.groups import (
    MANY_LEVELS,
    Grouping,
    clusters,
    confounder,
    constant_within,
    groupings,
    numbered_groups,
    outside_the_design,
)
from linreg_gui.model.checks.serial import FEWEST_CLUSTERS
from linreg_gui.model.checks.trials import Shift
from linreg_gui.model.comparing.refitting import case_by_case
from linreg_gui.model.fitting.event import too_small_for_logistic
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import is_identifier
from linreg_gui.model.formulas.forms import Form, with_form
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.shaping.shaped_table import sole_source
from linreg_gui.model.table import Column
from linreg_gui.model.time.order import time_order
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.numbers import number, percent

from .check import Check, Remedy, Status, Topic
from .remedies import changing, clustering, straight_line

_WORTH_SUGGESTING = 0.05
# Groups that hold this much of the residuals can feign a bend or a fan.
_DOMINANT = 0.5


def check_groups(result: Result) -> Check:
    # In a table of counts it is the cases, and not the rows, that differ between groups.
    ids = [c.name for c in result.table.columns if result.counts is not None and is_identifier(c)]
    source = sole_source(result.table, result.target.columns[0])
    besides, result = [*ids, source, result.spec.weights], case_by_case(result)
    found = groupings(result, besides)
    outside = outside_the_design(result, found)
    found = [grouping for grouping in found if grouping not in outside]
    if confounding := confounder(result, found):
        return _confounded(result, *confounding)
    # A treatment's own result often takes over its effect, but seldom reverses it.
    doubtful = confounder(result, outside)
    if doubtful and doubtful[1].reverses:
        return _confounded(result, *doubtful)
    numbered, linked = numbered_groups(result), clusters(result, found)
    # Schools that are taken as an amount leave their districts looking like clusters.
    if numbered and (not linked or constant_within(result, numbered[0], [linked[0].column.name])):
        return _numbered(result, *numbered)
    if linked:
        checks = [_clustered(result, grouping) for grouping in linked[:3]]
        return min(checks, key=lambda check: check.status is not Status.WARNING)
    if doubtful:
        return _left_out_of_the_trial(*doubtful)
    if found and found[0].likeness >= _WORTH_SUGGESTING:
        name = found[0].column.name
        proviso = "Leave it out if it is a result of the features or of the target."
        detail = f"{name} would explain {percent(found[0].likeness, 2)} of what is left. {proviso}"
        ways = (_adding(result, found[0]),)
        return Check(Topic.GROUPS, Status.FINE, f"{name} would help", detail, ways, (name,), proviso=proviso)
    detail = "No unused category or repeating ID makes rows alike or overturns an effect."
    return Check(Topic.GROUPS, Status.FINE, "No hidden groups", detail)


def overturning(shift: Shift) -> tuple[str, str]:
    """The verb for what becomes of an effect, and both numbers."""
    figures = (
        f"The coefficient of {shift.label} goes from {number(shift.before, 3)} to {number(shift.after, 3)}"
    )
    return "reverses" if shift.reverses else "fades", figures


def _adding(result: Result, grouping: Grouping) -> Remedy:
    label = f"{'Compare within' if grouping.units else 'Add'} {grouping.column.name}"
    if not result.has_squares and too_small_for_logistic(grouping.levels, result.n_cases):
        return straight_line(result, f"{label}, by a line", formula=grouping.added_to(result))
    return changing(label, formula=grouping.added_to(result))


def _numbered(result: Result, column: Column, share: float) -> Check:
    detail = (
        "It is taken as an amount, but the target jumps about from one value to the next. "
        f"As a category it would explain {percent(share, 2)} of what is left."
    )
    formula = with_form(result.spec.formula, column, Form.CATEGORY)
    ways = (changing(f"Treat {column.name} as a category", formula=formula),)
    verdict = f"{column.name} acts as a category"
    return Check(Topic.GROUPS, Status.WARNING, verdict, detail, ways, (column.name,), is_cause=True)


def _confounded(result: Result, grouping: Grouping, shift: Shift) -> Check:
    name, (verb, figures) = grouping.column.name, overturning(shift)
    detail = (
        f"{figures} when rows of the same {name} are compared. "
        f"Take that figure, unless {name} is itself a result of {shift.variable.label} or of the target."
    )
    if fixed := constant_within(result, grouping.column, result.feature_names):
        detail += f" It takes the place of {listed(fixed, 3)}, which it determines."
    verdict, ways = f"{shift.variable.label} {verb} within {name}", (_adding(result, grouping),)
    check = Check(Topic.GROUPS, Status.WARNING, verdict, detail, ways, (name,), variable=shift.variable)
    proviso = f"Leave {name} out if it is a result of {shift.variable.label} or of the target."
    return replace(check, is_cause=True, proviso="" if grouping.units else proviso)


def _left_out_of_the_trial(grouping: Grouping, shift: Shift) -> Check:
    name = grouping.column.name
    detail = (
        f"{overturning(shift)[1]} when rows of the same {name} are compared. But the treatment looks "
        f"assigned, so {name} may be one of its results. Add it only if it was known beforehand."
    )
    verdict = f"{name} may be a result of the treatment"
    return Check(Topic.GROUPS, Status.ALLOWED, verdict, detail, columns=(name,), variable=shift.variable)


def _clustered(result: Result, grouping: Grouping) -> Check:
    name, errors = grouping.column.name, result.spec.errors
    detail = (
        f"{percent(grouping.likeness, 2)} of what the model misses is shared within the "
        f"{grouping.levels:,} groups of {name}"
    )
    fixed = constant_within(result, grouping.column, result.feature_names)
    within = (_adding(result, grouping),) if _can_compare_within(result, grouping) else ()
    outer = result.table[errors.cluster] if errors.cluster else None
    if outer and (outer is grouping.column or constant_within(result, grouping.column, [outer.name])):
        detail += f". The standard errors allow for it: they are clustered by {outer.name}."
        verdict = f"Groups in {name}, allowed for"
        return Check(Topic.GROUPS, Status.ALLOWED, verdict, detail, () if fixed else within, (name,))
    detail += ", so rows are not independent and the intervals are off."
    cluster = (clustering(name),) if _can_cluster(result, name) else ()
    if fixed:
        detail += f" Within a group, {listed(fixed, 3)} cannot be compared."
        # With the errors taken, the one way left is to compare within the groups, and lose those features.
        ways = cluster or (within if len(fixed) < len(result.feature_names) else ())
    elif grouping.levels < MANY_LEVELS:
        ways = within or cluster
    else:
        ways = (*cluster, *within) if grouping.levels >= FEWEST_CLUSTERS else (*within, *cluster)
    is_cause = grouping.likeness >= _DOMINANT and 3 * grouping.levels <= result.n_used
    verdict = f"Rows of one {name} are alike"
    return Check(Topic.GROUPS, Status.WARNING, verdict, detail, ways, (name,), is_cause=is_cause)


def _can_compare_within(result: Result, grouping: Grouping) -> bool:
    """In a logistic fit, an effect for each small group would inflate the rest, or separate the outcomes."""
    return result.has_squares or (result.n_used >= 20 * grouping.levels and grouping.likeness <= _DOMINANT)


def _can_cluster(result: Result, name: str) -> bool:
    """There is room for one kind of linked errors, and in a panel its own groups have first claim."""
    order = time_order(result.table)
    periods = order and order.panel and constant_within(result, order.time, [name])
    return not (periods or result.spec.errors.kind in (ErrorKind.CLUSTER, ErrorKind.NEWEY_WEST))
