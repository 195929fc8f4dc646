"""Kind of target: a line suits an amount, and not a yes or no or a small count."""

from __future__ import annotations

from typing import Any

import numpy as np

from linreg_gui.document import Document
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.fitting.event import is_two_valued, too_small_for_logistic
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import is_surely_code, named_like_id
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.spec import ErrorKind, Errors
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.shaping.recipes import RollUp
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import are_whole, count_distinct
from linreg_gui.present.formatting.numbers import percent

from .check import Check, Remedy, Status, Topic
from .remedies import changing, robust_errors, straight_line

_SMALL_MEDIAN, _MANY_ZEROS, _FEWEST_ROWS = 3, 0.1, 20


def check_target_kind(result: Result) -> Check:
    column, name = result.target_column, result.target.label
    if result.event or (column and is_two_valued(column)):
        found = _small_levels(result) or _one_sided(result) or _straight_chances(result)
    elif column and named_like_id(column) and is_surely_code(column):
        found = _numbering(result, name)
    else:
        found = _small_count(result)
    detail = f"{name} fits this kind of model."
    return found or Check(Topic.TARGET_KIND, Status.FINE, "The model suits the target", detail, applies=False)


def _straight_chances(result: Result) -> Check | None:
    if not result.has_squares:
        return None
    outside = float(np.mean((result.fitted < result.y.min()) | (result.fitted > result.y.max())))
    harm = f"gives {percent(outside, 2)} of the rows" if outside else "can give"
    detail = f"A straight line {harm} a chance below 0 or above 1. A logistic fit cannot."
    verdict, ways = f"{result.target.label} is yes or no", (changing("Fit a logistic curve", logistic=True),)
    return Check(
        Topic.TARGET_KIND, Status.WARNING, verdict, detail, ways, result.target.columns, is_cause=True
    )


def _small_count(result: Result) -> Check | None:
    column, y = result.target_column, result.y[subsample(result.n_used)]
    counts = column and column.is_number and not column.unit and y.min() in (0, 1) and are_whole(y)
    # The quantity in an order starts from 1, where most orders stay.
    lowest = float(np.mean(y == y.min()))
    small = np.median(y) <= min(_SMALL_MEDIAN, y.max() / 2.5) and lowest >= (0.6 if y.min() else _MANY_ZEROS)
    if not (counts and small and len(y) >= _FEWEST_ROWS):
        return None
    detail = (
        f"{percent(lowest, 2)} of the rows are {y.min():.0f}, as with a small count. A line gives average "
        "effects, but its predictions and their intervals can go below that, and its standard errors need to "
        "be robust."
    )
    classical = result.spec.errors.is_classical
    status, robust = (Status.WARNING, (robust_errors(result),)) if classical else (Status.ALLOWED, ())
    verdict = f"{result.target.label} is often {y.min():.0f}" if classical else "A floor, allowed for"
    return Check(
        Topic.TARGET_KIND, status, verdict, detail, robust, result.target.columns, is_cause=bool(y.min())
    )


def _numbering(result: Result, name: str) -> Check:
    """A log of sales or visits may have no amount but how many rows there are."""
    dates = [column.name for column in result.table.columns if column.is_date]

    def counted(document: Document) -> Document:
        document = document.with_recipe(RollUp((dates[0],)))
        return document.with_formula(Formula.of(document.table.names[-1])).with_feature(dates[0])

    detail = "Its numbers name things, so their average means nothing. Choose another target."
    ways = (Remedy(f"Count the rows of each {dates[0]}", counted),) if dates else ()
    return Check(Topic.TARGET_KIND, Status.WARNING, f"{name} is no amount", detail, ways, is_cause=True)


def _one_sided(result: Result) -> Check | None:
    """One of two groups has one outcome only, as when nobody on placebo got better."""
    for name, feature in features_of(result).items():
        if result.has_squares and len(feature.levels) == 2 and _has_sure_level(result, feature):
            detail = f"One level of {name} has one outcome only, which a logistic fit cannot describe."
            return Check(Topic.TARGET_KIND, Status.ALLOWED, "A line suits a sure outcome", detail)
        if len(feature.levels) == 1 and (found := separation_by(result, name)):
            verdict = f"{found['outcome']} unless {name} is {next(iter(feature.levels))}"
            detail = "That may be a strong effect, but it has no odds ratio. A line gives it in points."
            ways = (straight_line(result, errors=_unequal_spread(result)),)
            return Check(Topic.TARGET_KIND, Status.WARNING, verdict, detail, ways, (name,), is_cause=True)
    return None


def _has_sure_level(result: Result, feature: Feature) -> bool:
    return count_distinct(feature.level_positions(result.rows), result.y) < 2 * len(feature.levels)


def separation_by(result: Result, name: str) -> dict[str, Any] | None:
    """The values of the notice that says which rows this feature foretells without fail."""
    separations = (n.values for n in result.row_selection.notices if n.code.startswith("separated"))
    return next((values for values in separations if name in values.values()), None)


def _unequal_spread(result: Result) -> Errors:
    return Errors(ErrorKind.HC2) if result.spec.errors == Errors() else result.spec.errors


def _small_levels(result: Result) -> Check | None:
    variable, levels = max(result.coding.levels.items(), key=lambda pair: len(pair[1]), default=(None, ()))
    if (
        variable is None
        or len(result.feature_names) < 2
        or not too_small_for_logistic(len(levels), result.n_cases)
    ):
        return None
    name = variable.columns[0]
    detail = f"An effect for each {name} makes a logistic fit exaggerate the odds ratios, up to twofold."
    if result.has_squares:
        return Check(Topic.TARGET_KIND, Status.ALLOWED, "A line suits small groups", detail)
    detail += f" Clustering allows for {name} without that. A line also compares within each."
    without, errors = result.spec.formula.without_feature(name), Errors(ErrorKind.CLUSTER, name)
    cluster = changing(f"Cluster by {name} instead", formula=without, errors=errors)
    verdict, ways = f"Too few rows for each {name}", (cluster, straight_line(result))
    return Check(Topic.TARGET_KIND, Status.WARNING, verdict, detail, ways, (name,), is_cause=True)
