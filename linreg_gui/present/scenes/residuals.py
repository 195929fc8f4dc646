"""What each diagnostic plot shows: its points, its guides and how to read it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linreg_gui.model.answers.features import features_of
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.checks.residual_curves import added_variable, cooks_contour, quantile_plot, trend
from linreg_gui.model.design.matrix import evaluate, level_codes
from linreg_gui.model.fitting.result import Result, Role
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.time.order import time_order
from linreg_gui.present.checks.check import Check, Topic
from linreg_gui.present.formatting.axes import Axis, span
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.formatting.numbers import number, percent
from linreg_gui.present.formatting.row_names import row_name

from .binned import binned_residuals, calibration
from .cloud import Cloud, point_styles
from .figure import Curve, Figure, about_zero
from .scales import target_axis
from .ties import TIES_NOTE, jitter, spread_ties

_MOST_NAMED = 3
_MOST_JOINED = 400
_STANDARDISED = Axis("Standardised residual")


@dataclass(frozen=True)
class PlotKind:
    title: str
    # Takes the key of one of the plot's `subjects`, or None.
    make: Callable[[Diagnostics, str | None], Figure]
    # What it can be drawn against, as (text, key).
    subjects: Callable[[Result], list[tuple[str, str | None]]] = lambda _: []


def plots_of(result: Result | None) -> dict[str, PlotKind]:
    """The diagnostic plots that mean something for this fit. The first four are shown together."""
    return _PLOTS_OF_CHANCES if result is not None and result.link.curved else PLOTS


def view_of(check: Check, result: Result) -> dict[str, str | None]:
    """The view settings that show a check."""
    subject = check.variable.text if check.variable else None
    if check.topic is Topic.COLLINEARITY:
        columns = map(result.coding.coefficients.__getitem__, result.coding.unabsorbed)
        subject = next((c.name for c in columns if {*term_columns(c.term)} & {*check.columns}), None)
    elif check.topic is Topic.SIZE:
        subject = next((v.text for v in result.coding.levels if v.columns == check.columns), None)
    view = {
        "tab": "residuals",
        "residual_plot": _PLOT_OF.get(check.topic, "residuals"),
        "residual_subject": subject,
    }
    return view | {"colour_by": check.columns[0]} if check.topic is Topic.GROUPS and check.columns else view


def _variables(result: Result) -> list[tuple[str, str | None]]:
    variables = (v for v in result.spec.formula.variables if not v.whole_power)
    return [("Against the fit", None), *((f"Against {v.label}", v.text) for v in variables)]


def _slopes(result: Result) -> list[tuple[str, str | None]]:
    columns = (result.coding.coefficients[j] for j in result.coding.unabsorbed if result.kept[j])
    return [(column.label, column.name) for column in columns if column.parts]


def fitted_axis(result: Result) -> Axis:
    axis = target_axis(result)
    return replace(axis, label=words_for(result).fitted.format(axis.label))


def _along(result: Result, key: str | None, rows: np.ndarray, fitted: np.ndarray) -> tuple[Axis, np.ndarray]:
    """The horizontal axis, and where some rows lie on it."""
    variable: Expr | None = next((v for v in result.spec.formula.variables if v.text == key), None)
    if variable is None:
        return fitted_axis(result), fitted
    column = result.table[variable.columns[0]]
    if variable in result.coding.levels:
        levels = tuple(features_of(result)[column.name].levels)
        codes = level_codes(column, levels, rows)
        return Axis(column.name, levels=levels), np.where(codes >= 0, codes, np.nan)
    axis = Axis.of(column) if variable.is_column else Axis(variable.label)
    return axis, evaluate(variable, result.table, rows)


def _scatter(axis: Axis, y_axis: Axis, cloud: Cloud, fitted: Curve, caption: str) -> Figure:
    """Points with the trend of the `fitted` ones: a smoother, or the mean of each level."""
    if not axis.levels:
        cloud = spread_ties(cloud)
        caption += f" {TIES_NOTE}" if cloud.spread else ""
        ranges = span(cloud.x_ends), about_zero(cloud.y_ends)
        return Figure(axis, y_axis, cloud, *ranges, caption, trend=("Trend", trend(*fitted)))
    known = np.isfinite(fitted[1])
    codes, count = fitted[0][known].astype(int), len(axis.levels)
    with np.errstate(invalid="ignore"):
        means = np.bincount(codes, fitted[1][known], count) / np.bincount(codes, minlength=count)
    marks = ((np.arange(count)[:, None] + [-0.35, 0.35, np.nan]).ravel(), np.repeat(means, 3))
    assert cloud.rows is not None
    strip = replace(cloud, x=cloud.x + jitter(cloud.rows) / 2)
    return Figure(
        axis, y_axis, strip, (-0.6, count - 0.4), about_zero(cloud.y_ends), caption, trend=("Mean", marks)
    )


def _standardised(diagnostics: Diagnostics) -> np.ndarray:
    if not diagnostics.result.dispersion > 0:
        raise Refusal("The fit passes through every row, so there are no residuals to judge.")
    return diagnostics.rstandard


def _each_residual(result: Result, axis: Axis, x: np.ndarray, caption: str) -> Figure:
    points = result.points
    train = points.role == Role.TRAIN
    fitted = (x if train.all() else x[train], result.residuals)
    cloud = Cloud.of(x, points.residual, points.rows, point_styles(points), points.residual)
    logged = ", in logs" if fitted_axis(result).log_base else ""
    return _scatter(
        axis, fitted_axis(result).of_gaps(f"Residual (actual − fitted{logged})"), cloud, fitted, caption
    )


def _in_bins(result: Result, axis: Axis, x: np.ndarray, _: str) -> Figure:
    """Bins come with a caption of their own."""
    return binned_residuals(result, axis, x[result.points.role == Role.TRAIN])


def _residuals(
    diagnostics: Diagnostics, key: str | None, draw: Callable[..., Figure] = _each_residual
) -> Figure:
    result = diagnostics.result
    caption = (
        "A good fit leaves a shapeless band round zero. A curved trend means that the model misses a bend."
    )
    return draw(result, *_along(result, key, result.points.rows, result.points.fitted), caption)


def _by_order(
    diagnostics: Diagnostics, _: str | None, draw: Callable[..., Figure] = _each_residual
) -> Figure:
    result = diagnostics.result
    x = result.table.row_numbers(result.points.rows).astype(float)
    caption = (
        "Independent rows jump about at random. Long runs on one side of zero mean that they are linked."
    )
    axis, order = Axis("Row in the sheet"), time_order(result.table)
    if order and not (order.part or order.time.n_missing or order.time.name in result.target.columns):
        axis, x = Axis.of(order.time), result.points.of(order.time)
    # Rows that go back and forth in time, as a panel's do, would be joined in a scribble.
    joined = len(x) <= _MOST_JOINED and np.count_nonzero(np.diff(x) <= 0) in (0, len(x) - 1)
    return replace(draw(result, axis, x, caption), joined=joined)


def _spread(diagnostics: Diagnostics, key: str | None) -> Figure:
    result = diagnostics.result
    axis, x = _along(result, key, result.rows, result.fitted)
    y = np.sqrt(np.abs(_standardised(diagnostics)))
    caption = "With even spread the trend is level. Where it is higher, the model's misses are larger."
    figure = _scatter(axis, Axis("√|standardised residual|"), Cloud.of(x, y, result.rows), (x, y), caption)
    return replace(figure, y_range=span(y, (0, 1)), level=None)


def _quantiles(diagnostics: Diagnostics, _: str | None) -> Figure:
    result, y = diagnostics.result, _standardised(diagnostics)
    found = quantile_plot(y, result.spec.level)
    low, high = found.line - found.margin, found.line + found.margin
    return Figure(
        Axis("Expected if normal"),
        _STANDARDISED,
        Cloud.of(found.expected, y, result.rows),
        span(found.grid),
        span(y, found.line),
        "Normal residuals follow the line, mostly inside the envelope. Ends that peel away are long tails.",
        level=None,
        trend=("Normal", (found.grid, found.line)),
        band=(f"{percent(result.spec.level)} envelope", found.grid, low, high),
    )


def _leverage(diagnostics: Diagnostics, _: str | None) -> Figure:
    result = diagnostics.result
    # A row of full leverage has no standardised residual, but it is the one most worth seeing.
    x, y = result.leverage, np.nan_to_num(_standardised(diagnostics))
    x_range, y_range = (0.0, 1.08 * float(x.max()) or 1.0), about_zero(np.array([1.08 * np.abs(y).max(), 3]))
    cooks = np.nan_to_num(diagnostics.cooks, nan=np.inf)
    along = np.append(np.geomspace(x_range[1] / 300, min(x_range[1], 1), 60), np.nan)
    # In a long table no row comes near the usual 0.5 and 1, so the contours close in on the largest.
    reached = max(cooks.max(initial=0, where=np.isfinite(cooks)), 1e-12)
    outer = 1.0 if reached >= 0.1 else 10.0 ** np.ceil(np.log10(reached))
    distances = (outer / 2, outer) if outer == 1 else (outer / 10, outer)
    heights = [side * cooks_contour(result, d, along) for d in distances for side in (1, -1)]
    named = [
        i for i in np.argpartition(cooks, -min(_MOST_NAMED, len(x)))[-_MOST_NAMED:] if cooks[i] >= reached / 2
    ]
    return Figure(
        Axis("Leverage (how unusual the features are)"),
        _STANDARDISED,
        Cloud(x, y, result.rows),
        x_range,
        y_range,
        "Rows near the right-hand corners pull hardest on the fit. A Cook's distance of 0.5 is a lot.",
        guide=(
            f"Cook's D {number(distances[0])} and {number(distances[1])}",
            (np.tile(along, len(heights)), np.concatenate(heights)),
        ),
        texts=tuple((x[i], y[i], row_name(result.table, int(result.rows[i]))) for i in named),
    )


def _added(diagnostics: Diagnostics, key: str | None) -> Figure:
    result = diagnostics.result
    names = [name for _, name in _slopes(result)]
    if not names:
        raise Refusal("An added-variable plot needs a feature with a slope.")
    j = result.coefficients.names.index(key if key in names else names[0])
    x, y = added_variable(result, j)
    label, slope, ends = result.coefficients.labels[j], result.coefficients.estimate[j], np.array(span(x))
    return Figure(
        Axis(f"{label}, less what the other terms predict"),
        Axis(f"{result.target.label}, less the same"),
        Cloud(x, y, result.rows, residual=result.residuals),
        span(x),
        span(y),
        f"What {label} alone adds: the line's slope is its coefficient. Overlap with other features leaves "
        "it little range of its own.",
        trend=(f"Slope {number(slope)}", (ends, slope * ends)),
    )


PLOTS = {
    "residuals": PlotKind("Residuals", _residuals, _variables),
    "spread": PlotKind("Spread (scale-location)", _spread, _variables),
    "quantiles": PlotKind("Normality (Q-Q)", _quantiles),
    "leverage": PlotKind("Influence (leverage)", _leverage),
    "order": PlotKind("In time or row order", _by_order),
    "added": PlotKind("Added variable", _added, _slopes),
}
_PLOTS_OF_CHANCES = {
    "residuals": PlotKind("Binned residuals", partial(_residuals, draw=_in_bins), _variables),
    "calibration": PlotKind(
        "Calibration", lambda found, _: calibration(found.result, fitted_axis(found.result))
    ),
    "order": replace(PLOTS["order"], make=partial(_by_order, draw=_in_bins)),
    "leverage": PLOTS["leverage"],
}
_PLOT_OF = {
    Topic.SPREAD: "spread",
    Topic.NORMALITY: "quantiles",
    Topic.SERIAL: "order",
    Topic.INFLUENCE: "leverage",
    Topic.COLLINEARITY: "added",
}
