"""Descriptives, correlations, DFBETAS and the histogram of residuals, as tables."""

from __future__ import annotations

import math
from dataclasses import asdict
from itertools import pairwise

import numpy as np

from linreg_gui.model.answers.descriptives import Description, correlations, describe
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.checks.dfbetas import largest_dfbetas
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.table import Column
from linreg_gui.present.formatting.axes import Axis, span
from linreg_gui.present.formatting.numbers import fixed, number, percent
from linreg_gui.present.formatting.quantities import difference, estimated
from linreg_gui.present.formatting.row_names import row_name

from .fit_tables import ResultTable, listed_slopes
from .glossary import NO_EXCEL, Explanation

_MOST_ROWS, _MOST_COLUMNS, _WIDEST_TERM = 100, 40, 12
_FEWEST_BINS, _MOST_BINS = 6, 70
_DESCRIPTIVES = Explanation(
    "Descriptives",
    "The variable on the rows that were fitted, with any weights. A category shows its commonest level.",
    "SD = √(Σ (value − mean)² / (n − 1))",
    "AVERAGE, STDEV.S, MIN, MEDIAN, MAX",
    "summary(model.frame(fit))",
)
_CORRELATIONS = Explanation(
    "Zero-order, partial and part correlation",
    "With the target: alone, with the other terms taken out of both, and taken out of the term only. "
    "The square of the last is what the term adds to R².",
    "partial = t / √(t² + df) and part = t √((1 − R²) / df), with the classical t",
    "CORREL, for the first",
    "olsrr::ols_correlations(fit)",
)
_DFBETAS = Explanation(
    "DFBETAS",
    "How many standard errors this row adds to each coefficient. Beyond 2 / √n is large.",
    "(estimate − estimate without the row) / classical SE without the row",
    NO_EXCEL,
    "dfbetas(fit)",
)
_HISTOGRAM = Explanation(
    "Histogram of residuals",
    "How many rows miss by this much, beside the number that a bell curve of the same spread would give.",
    "rows with From ≤ residual < To, each times the root of any precision weight",
    "FREQUENCY",
    "hist(weighted.residuals(fit))",
)


def descriptives_table(result: Result) -> ResultTable:
    numbers, categories = {result.target_label: (describe(result, result.y), result.target_column)}, []
    for name, feature in features_of(result).items():
        if feature.column.is_category:
            categories.append(_category_row(result, feature))
        else:
            numbers[name] = describe(result, feature.column.values[result.design.rows]), feature.column
    weighted = "" if result.weights is None else ", weighted"
    return ResultTable(
        f"Descriptives of the {result.n_used:,} fitted rows{weighted}",
        ("Variable", "Mean", "SD", "Least", "Median", "Greatest"),
        (*(_number_row(name, *each) for name, each in numbers.items()), *categories),
        data={"descriptives": {name: asdict(own) for name, (own, _) in numbers.items()}},
        explain=lambda _: _DESCRIPTIVES,
    )


def _number_row(name: str, own: Description, column: Column | None) -> tuple[str, ...]:
    mean, *ordered = (estimated(x, column) for x in (own.mean, own.least, own.median, own.greatest))
    has_no_unit = column is None or column.is_yes_no or column.is_years
    return name, mean, number(own.sd) if has_no_unit else difference(own.sd, column), *ordered


def _category_row(result: Result, feature: Feature) -> tuple[str, ...]:
    column = feature.column
    share = float(np.average(column.values[result.rows] == feature.typical, weights=result.weights))
    commonest = f"{column.levels[int(feature.typical)]} {percent(share, 2)}"
    return f"{feature.name} ({len(feature.levels):,} levels; {commonest})", *[""] * 5


def correlations_table(result: Result) -> ResultTable:
    data, rows = {}, []
    if result.has_intercept:
        data = {key: np.append(np.nan, values[1:]) for key, values in vars(correlations(result)).items()}
        lines = listed_slopes(result)
        rows = [(label, *(fixed(values[j], 3) for values in data.values())) for label, j in lines]
    return ResultTable(
        "Correlations with the target",
        ("Term", "Zero-order", "Partial", "Part"),
        tuple(rows),
        data={"correlations": data or None},
        explain=lambda _: _CORRELATIONS,
    )


def dfbetas_table(result: Result) -> ResultTable:
    """A category of many levels is left out, since each level answers to its own few rows."""
    coding = result.coding
    narrow = (entry for entry in coding.terms if entry.width <= _WIDEST_TERM and entry is not coding.absorbed)
    positions = [*range(coding.formula.intercept), *(j for entry in narrow for j in entry.places)]
    positions = [j for j in positions if result.kept[j]][:_MOST_COLUMNS]
    rows, values = (
        largest_dfbetas(result, positions, _MOST_ROWS) if positions else (np.empty(0, int), np.empty((0, 0)))
    )
    columns = [coding.coefficients[j] for j in positions]
    sheet_rows = result.table.row_numbers(rows)
    return ResultTable(
        "DFBETAS"
        + (f" of the {len(rows)} rows that move a coefficient most" if len(rows) < result.n_used else ""),
        ("Row", *(column.label for column in columns)),
        tuple(
            (row_name(result.table, row), *(fixed(value, 3) for value in own))
            for row, own in zip(rows.tolist(), values, strict=True)
        ),
        data={
            "dfbetas": {"names": [column.name for column in columns], "rows": sheet_rows, "values": values}
        },
        explain=lambda _: _DFBETAS,
    )


def histogram_table(result: Result) -> ResultTable:
    edges, counts, expected = np.empty((3, 0))
    if result.dispersion > 0:
        residuals, cases = result.scaled_residuals, result.n_cases
        most = int(np.clip(4 * cases ** (1 / 3), _FEWEST_BINS, _MOST_BINS))
        low, high = span(residuals, margin=0)
        first, second, *_ = Axis().ticks(low, high, most)
        step = second - first
        edges = np.arange(math.floor(low / step), math.floor(high / step) + 2, dtype=np.float64) * step
        counts = np.histogram(residuals, edges, weights=result.counts)[0]
        spread = math.sqrt(2 * np.average(residuals**2, weights=result.counts))
        expected = cases / 2 * np.diff([math.erf(edge / spread) for edge in edges])
    return ResultTable(
        "Histogram of residuals",
        ("Residual", "Rows", "If normal"),
        tuple(
            (f"{number(low, 6)} to {number(high, 6)}", fixed(count, 0), fixed(normal, 1))
            for (low, high), count, normal in zip(pairwise(edges), counts, expected, strict=True)
        ),
        data={"histogram": {"edges": edges, "counts": counts, "expected": expected} if len(edges) else None},
        explain=lambda _: _HISTOGRAM,
    )
