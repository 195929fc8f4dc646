"""Seven checks, each with a verdict in words, what is responsible, and the way out."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np

from linreg_gui.model.checks import findings
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.checks.findings import Finding
from linreg_gui.model.fitting.covariance import FULL_LEVERAGE
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import ErrorKind, Errors, Exclusion
from linreg_gui.model.predicting.back_transform import original_units
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Kind, Table
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.numbers import fixed, number, percent, share
from linreg_gui.present.formatting.quantities import estimated_date, quantity
from linreg_gui.present.formatting.row_names import row_name
from linreg_gui.present.results.tables import errors_name

from . import remedies
from .remedies import Remedy

_FEWEST_SPARE_ROWS = 4
_ROWS_A_COEFFICIENT = 5
_FEWEST_IN_LEVEL = 3
_FEWEST_CLUSTERS = 15
# From here on the coefficients' intervals no longer depend on the shape of the residuals.
_MANY_SPARE_ROWS = 500


class Topic(StrEnum):
    CURVE = "Straightness"
    SPREAD = "Even spread"
    NORMALITY = "Normal residuals"
    SERIAL = "Independence"
    INFLUENCE = "Influential rows"
    COLLINEARITY = "Overlapping features"
    SIZE = "Enough data"


class Status(StrEnum):
    FINE = "Fine"
    WARNING = "Needs attention"
    # The trouble is there, but the model allows for it or it does little harm.
    ALLOWED = "Allowed for"
    NOT_JUDGED = "Not judged"


@dataclass(frozen=True, eq=False)
class Check:
    topic: Topic
    status: Status
    # The verdict in a few words, and its grounds in a sentence or two.
    verdict: str
    detail: str
    # What is responsible. Rows are positions in the table, worst first.
    columns: tuple[str, ...] = ()
    rows: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    # The variable along which a plot shows it best. None stands for the fitted values.
    variable: Expr | None = None
    remedies: tuple[Remedy, ...] = ()


def run_checks(diagnostics: Diagnostics, progress: Progress = unwatched) -> tuple[Check, ...]:
    """One check for each Topic, in that order."""
    result = diagnostics.result
    about_features = (_collinearity(result), _enough_data(result))
    if not _can_judge(result):
        why = (
            "There are too few rows to tell." if result.df_resid < _FEWEST_SPARE_ROWS else "The fit is exact."
        )
        skipped = (Check(topic, Status.NOT_JUDGED, f"{topic} not judged", why) for topic in list(Topic)[:5])
        return (*skipped, *about_features)
    progress(0.1)
    influence = _influence(diagnostics)
    ordinary = _without(diagnostics, influence.rows, progress)
    checks = []
    for i, judge in enumerate((_straightness, _spread, _normality, _independence)):
        progress((i + 1) / 5)
        check = judge(ordinary, result)
        if ordinary is not diagnostics and check.status is not Status.NOT_JUDGED:
            aside = f" Judged without the {counted(len(influence.rows), 'influential row')}."
            check = replace(check, detail=check.detail + aside)
        checks.append(check)
    return (*checks, influence, *about_features)


def _named(table: Table, rows: Sequence[int] | np.ndarray, most: int = 3) -> str:
    names = [row_name(table, int(row)) for row in rows[:most]]
    return listed(names) if len(rows) <= most else f"{', '.join(names)} and {len(rows) - most:,} more"


def _can_judge(result: Result) -> bool:
    return result.df_resid >= _FEWEST_SPARE_ROWS and result.summary.rss > 0


def _without(diagnostics: Diagnostics, rows: np.ndarray, progress: Progress) -> Diagnostics:
    """The fit without a few rows, so that one mistyped value does not fail every check."""
    result = diagnostics.result
    if not len(rows) or result.df_resid - len(rows) < _FEWEST_SPARE_ROWS:
        return diagnostics
    spec = replace(result.spec, exclusions=(*result.spec.exclusions, Exclusion(rows)))
    rest = fit_spec(result.table, spec, progress)
    return Diagnostics(rest) if _can_judge(rest) and _same_features(rest, result) else diagnostics


def _same_features(rest: Result, whole: Result) -> bool:
    """A level can go with its only rows, but a feature that is left with nothing to estimate cannot."""
    return _estimated_features(rest) == _estimated_features(whole)


def _estimated_features(result: Result) -> set[str]:
    return {
        name
        for column, kept in zip(result.coding.coefficients, result.kept, strict=True)
        if kept
        for variable in column.term
        for name in variable.columns
    }


def _place(finding: Finding) -> str:
    return finding.variable.label if finding.variable else "the fitted values"


def _warning(topic: Topic, verdict: str, detail: str, found: Finding, ways: Sequence[Remedy]) -> Check:
    columns = found.variable.columns if found.variable else found.columns
    return Check(topic, Status.WARNING, verdict, detail, columns, found.rows, found.variable, tuple(ways))


def _straightness(diagnostics: Diagnostics, whole: Result) -> Check:
    result = diagnostics.result
    found = findings.bend(result)
    if not found.serious:
        return Check(Topic.CURVE, Status.FINE, "No bend left over", "No curve would fit clearly better.")
    detail = (
        f"The residuals bend along {_place(found)}, so the model is too high in some ranges and too low in "
        f"others. A curve would explain {percent(found.size, 2)} of what is left."
    )
    ways = remedies.that_help(result, remedies.straightening(whole, found.variable), found, findings.bend)
    return _warning(Topic.CURVE, f"Bends along {_place(found)}", detail, found, ways)


def _spread(diagnostics: Diagnostics, whole: Result) -> Check:
    result = diagnostics.result
    found = findings.uneven_spread(diagnostics)
    if not found.serious:
        return Check(Topic.SPREAD, Status.FINE, "Even spread", "The residuals are about as large everywhere.")
    times = number(found.figure, 2) if found.figure < 100 else "over 100"
    part = "level" if found.variable in result.coding.levels else "third"
    detail = f"The residuals are {times} times as large in one {part} of {_place(found)} as in another"
    ways = remedies.that_help(
        result, remedies.logged_target(whole), found, lambda tried: findings.uneven_spread(Diagnostics(tried))
    )
    check = _warning(Topic.SPREAD, f"Spread changes with {_place(found)}", detail, found, ways)
    if result.spec.errors.kind is not ErrorKind.CLASSICAL:
        detail += f". The standard errors allow for it: {errors_name(whole)}. Prediction intervals do not."
        return replace(check, status=Status.ALLOWED, verdict="Uneven spread, allowed for", detail=detail)
    kind = ErrorKind.HC1 if whole.leverage.max() > FULL_LEVERAGE else ErrorKind.HC3
    robust = remedies.changing_errors("Use robust errors", Errors(kind))
    return replace(check, detail=f"{detail}, so intervals and p-values may be off.", remedies=(*ways, robust))


def _normality(diagnostics: Diagnostics, whole: Result) -> Check:
    result = diagnostics.result
    if result.yes_no_target:
        detail = "A target with two values never has normal residuals."
        return Check(Topic.NORMALITY, Status.NOT_JUDGED, f"{Topic.NORMALITY} not judged", detail)
    found = findings.odd_shape(diagnostics)
    if not found.serious:
        detail = "The residuals do not depart from a bell curve enough to matter."
        return Check(Topic.NORMALITY, Status.FINE, "Residuals near normal", detail)
    side = "high" if found.figure > 0 else "low"
    skewed = abs(found.figure) >= 0.5
    verdict = f"Residuals have a long {side} tail" if skewed else "Residuals are not bell-shaped"
    sizes = np.abs(np.nan_to_num(diagnostics.rstandard))
    farthest = np.argpartition(-sizes, 4)[:5]
    found = replace(found, rows=result.rows[farthest[np.argsort(-sizes[farthest])]])
    ways = remedies.that_help(
        result, remedies.logged_target(whole), found, lambda tried: findings.odd_shape(Diagnostics(tried))
    )
    many = result.df_resid >= _MANY_SPARE_ROWS
    harm = (
        "With this many rows the coefficients' intervals still hold, but prediction intervals may be off."
        if many
        else "Prediction intervals may be off and, with few rows, so may p-values."
    )
    detail = f"{harm} Farthest out: {_named(result.table, found.rows)}."
    check = _warning(Topic.NORMALITY, verdict, detail, found, (*ways, remedies.looking_at(found.rows)))
    return replace(check, status=Status.ALLOWED) if many and not ways else check


def _independence(diagnostics: Diagnostics, whole: Result) -> Check:
    result, kind = diagnostics.result, whole.spec.errors.kind
    time = findings.ordering_column(result)
    if time is None and kind is not ErrorKind.NEWEY_WEST:
        detail = (
            "The rows are not in order of a date or time, so their order says nothing. If they come in "
            "groups, such as pupils in classes, cluster the standard errors."
        )
        return Check(Topic.SERIAL, Status.NOT_JUDGED, "No time order to check", detail)
    found = replace(findings.dependence(result), columns=(time.name,) if time else ())
    order = f"In order of {time.name}" if time else "In row order"
    detail = f"{order}, each residual has a correlation of {fixed(found.figure, 2)} with the next"
    if not found.serious:
        return Check(Topic.SERIAL, Status.FINE, "Rows look independent", f"{detail}: no clear pattern.")
    if kind in (ErrorKind.NEWEY_WEST, ErrorKind.CLUSTER):
        detail += f". The standard errors allow for it: {errors_name(whole)}."
        return Check(Topic.SERIAL, Status.ALLOWED, "Linked rows, allowed for", detail, found.columns)
    detail += f", so the intervals are probably too {'narrow' if found.figure > 0 else 'wide'}."
    if time and time.name in whole.spec.columns:
        detail += " A missed bend can look like this too."
    way = remedies.changing_errors("Use Newey-West errors", Errors(ErrorKind.NEWEY_WEST))
    return _warning(Topic.SERIAL, "Neighbouring rows are linked", detail, found, [way])


def _surprise(result: Result, at: int) -> str:
    """A fitted row's target beside the model's, in the sheet's own units, where a slip can be recognised."""
    units = original_units(result)
    column = result.plain_column(units.quantity)
    y, fitted = units.restore(np.array([result.y[at], result.fitted[at]]))
    if column and column.kind is Kind.DATE:
        actual, expected = column.spell(y), estimated_date(fitted, column)
    else:
        column = column if column and column.unit else None
        actual, expected = quantity(y, column), quantity(fitted, column, 3)
    return f"{units.quantity.label} is {actual} where the model expects {expected}"


def _influence(diagnostics: Diagnostics) -> Check:
    result = diagnostics.result
    found = findings.influential_rows(diagnostics)
    if not found.serious:
        detail = (
            f"No row is far off the fit or steers it. The largest Cook's distance is {number(found.size, 2)}."
        )
        return Check(Topic.INFLUENCE, Status.FINE, "No row dominates", detail)
    rows, table = found.rows, result.table
    at = int(np.searchsorted(result.rows, rows[0]))
    worst = _named(table, rows[:1])
    if math.isnan(diagnostics.cooks[at]):
        detail = f"{worst} decides a slope alone."
    else:
        detail = f"{worst}: {_surprise(result, at)}."
    if len(rows) > 1:
        detail += f" See also {_named(table, rows[1:])}."
    detail += " Check for a slip before excluding anything."
    verdict = (
        f"Row {table.sheet_row(rows[0]):,} stands out" if len(rows) == 1 else f"{len(rows):,} rows stand out"
    )
    # Several far-off rows may be no slips at all, only the long tail of a target that wants a log.
    logged = remedies.that_help(
        result,
        remedies.logged_target(result) if len(rows) > 1 else (),
        Finding(),
        lambda tried: findings.influential_rows(Diagnostics(tried)),
    )
    ways = (*logged, remedies.looking_at(rows), remedies.excluding(rows, "Far from the fit, or steering it"))
    return _warning(Topic.INFLUENCE, verdict, detail, found, ways)


def _collinearity(result: Result) -> Check:
    if len(result.spec.formula.features) < 2:
        return Check(
            Topic.COLLINEARITY, Status.NOT_JUDGED, "No features to overlap", "That takes two or more."
        )
    estimated = _estimated_features(result)
    redundant = [name for name in result.spec.formula.features if name not in estimated]
    if redundant and result.df_resid:
        detail = f"The rest of the model already determines {listed(redundant)}, which has no estimate."
        ways = remedies.dropping(result, redundant[:2])
        found = Finding(columns=tuple(redundant))
        return _warning(Topic.COLLINEARITY, f"{redundant[0]} adds nothing", detail, found, ways)
    found = findings.collinearity(result)
    if not found.serious:
        detail = f"Each feature brings something of its own. The largest VIF is {number(found.size, 2)}."
        return Check(Topic.COLLINEARITY, Status.FINE, "Features are distinct", detail)
    detail = (
        f"{listed(found.columns)} move together (correlation {share(found.figure)} in size, VIF "
        f"{number(found.size, 2)}), so their separate effects are hard to tell apart. "
        "Predictions are not harmed."
    )
    ways = remedies.dropping(result, found.columns[::-1][:2])
    return _warning(Topic.COLLINEARITY, f"{listed(found.columns)} overlap", detail, found, ways)


def _enough_data(result: Result) -> Check:
    tally = f"{counted(result.n_used, 'row')} for {counted(result.rank, 'coefficient')}"
    if result.n_used < _ROWS_A_COEFFICIENT * result.rank:
        detail = (
            f"With {tally}, the model can fit noise. Aim for at least {_ROWS_A_COEFFICIENT} rows a "
            "coefficient: add rows, or use fewer features."
        )
        ways = remedies.dropping(result, _costliest_feature(result))
        return _warning(Topic.SIZE, "Few rows for this model", detail, Finding(), ways)
    for variable, levels in result.coding.levels.items():
        codes = result.design.values[variable]
        thin = np.bincount(codes) < _FEWEST_IN_LEVEL
        if thin.any():
            names = listed([levels[code] for code in np.flatnonzero(thin).tolist()], 3)
            detail = f"{variable.label} has only one or two rows of {names}: too few to say much about."
            found = Finding(columns=variable.columns, rows=result.rows[thin[codes]])
            ways = [remedies.looking_at(found.rows)]
            if 5 * len(found.rows) <= result.n_used:
                ways.append(remedies.excluding(found.rows, "Too few in its level"))
            return _warning(Topic.SIZE, f"Thin levels in {variable.label}", detail, found, ways)
    groups = result.covariance.groups
    if groups is not None and groups < _FEWEST_CLUSTERS:
        name = str(result.spec.errors.cluster)
        detail = f"Clustered errors run too small with only {counted(groups, 'group')} in {name}."
        return _warning(Topic.SIZE, "Few clusters", detail, Finding(columns=(name,)), [])
    return Check(Topic.SIZE, Status.FINE, "Enough data", f"There are {tally}.")


def _costliest_feature(result: Result) -> list[str]:
    """The weakest of the features with the most coefficients, if dropping it would leave enough rows."""
    features = result.spec.formula.features
    cost, strength = dict.fromkeys(features, 0), dict.fromkeys(features, 0.0)
    t = np.nan_to_num(np.abs(result.coefficients.t))
    for column, kept, size in zip(result.coding.coefficients, result.kept, t, strict=True):
        for name in {name for variable in column.term for name in variable.columns}:
            cost[name] += bool(kept)
            strength[name] = max(strength[name], size)
    worst = sorted(cost, key=lambda name: (-cost[name], strength[name]))[:1]
    return [name for name in worst if result.n_used >= _ROWS_A_COEFFICIENT * (result.rank - cost[name])]
