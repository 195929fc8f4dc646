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
from linreg_gui.model.table import are_whole
from linreg_gui.present.formatting.numbers import percent

from .check import Check, Remedy, Status, Topic
from .remedies import changing, robust_errors, straight_line

_SMALL_MEDIAN, _MANY_ZEROS, _FEWEST_ROWS = 3, 0.1, 20
# The share of the rows from which those with a sure outcome change the effects in points.
_MANY_SURE = 0.05


def check_target_kind(result: Result) -> Check:
    column, name = result.target_column, result.target.label
    columns = result.target.columns
    two_valued = result.event or (column and is_two_valued(column))
    if two_valued and (special := _small_levels(result) or _one_sided(result)):
        return special
    if two_valued and result.has_squares:
        outside = float(np.mean((result.fitted < result.y.min()) | (result.fitted > result.y.max())))
        harm = f"gives {percent(outside, 2)} of the rows" if outside else "can give"
        detail = f"A straight line {harm} a chance below 0 or above 1. A logistic fit cannot."
        ways = (changing("Fit a logistic curve", logistic=True),)
        return Check(
            Topic.TARGET_KIND, Status.WARNING, f"{name} is yes or no", detail, ways, columns, is_cause=True
        )
    if column and named_like_id(column) and is_surely_code(column):
        return _numbering(result, name)
    y = result.y[subsample(result.n_used)]
    counts = column and column.is_number and not column.unit and y.min() in (0, 1) and are_whole(y)
    # The quantity in an order starts from 1, where most orders stay.
    lowest = float(np.mean(y == y.min()))
    small = np.median(y) <= min(_SMALL_MEDIAN, y.max() / 2.5) and lowest >= (0.6 if y.min() else _MANY_ZEROS)
    if not (result.has_squares and counts and small and len(y) >= _FEWEST_ROWS):
        return Check(
            Topic.TARGET_KIND,
            Status.FINE,
            "The model suits the target",
            f"{name} fits this kind of model.",
            applies=False,
        )
    detail = (
        f"{percent(lowest, 2)} of the rows are {y.min():.0f}. A line gives average effects, but its "
        "predictions and their intervals can go below that, and its standard errors need to be robust."
    )
    classical = result.spec.errors.is_classical
    status, robust = (Status.WARNING, (robust_errors(result),)) if classical else (Status.ALLOWED, ())
    return Check(
        Topic.TARGET_KIND, status, f"{name} is a small count", detail, robust, columns, is_cause=bool(y.min())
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
    """Some group has one outcome only, as when nobody on placebo got better."""
    for name, feature in features_of(result).items():
        if result.has_squares and feature.levels and _has_sure_levels(result, feature):
            detail = f"Some level of {name} has one outcome only, which a logistic fit cannot describe."
            return Check(Topic.TARGET_KIND, Status.ALLOWED, "A line suits a sure outcome", detail)
        if not (found := _separation_by(result, name)):
            continue
        if len(feature.levels) == 1:
            verdict = f"{found['outcome']} unless {name} is {next(iter(feature.levels))}"
            detail = "That may be a strong effect, but it has no odds ratio. A line gives it in points."
        elif len(result.feature_names) > 1 and found["rows"] > _MANY_SURE * (result.n_used + found["rows"]):
            verdict = f"The effects leave out {found['rows']:,} rows"
            detail = f"There {name} settles the outcome, so the effects are too large. A line counts them."
        else:
            continue
        ways = (straight_line(result, errors=_unequal_spread(result)),)
        return Check(Topic.TARGET_KIND, Status.WARNING, verdict, detail, ways, (name,), is_cause=True)
    return None


def _has_sure_levels(result: Result, feature: Feature) -> bool:
    codes = feature.level_positions(result.rows)
    shares = np.bincount(codes, result.y == result.y.max()) / np.bincount(codes)
    return bool(np.isin(shares, (0, 1))[codes].mean() > (_MANY_SURE if len(shares) > 2 else 0))


def _separation_by(result: Result, name: str) -> dict[str, Any] | None:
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
