"""The two tables that every fit has: its coefficients, and how well it fits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_gui.model.design.coding import INTERCEPT, CodedTerm
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.present.formatting.numbers import fixed, interval, number, p_value
from linreg_gui.present.results.equation import coefficient_text, whole_term

from .explanations import explain_coefficient, explanation
from .glossary import Explanation
from .statistics import Statistic, fit_statistics
from .text_table import TextTable, interval_name


@dataclass(frozen=True, kw_only=True)
class ResultTable(TextTable):
    # The unrounded values, as entries of the JSON.
    data: dict[str, Any]
    # Takes a row's position.
    explain: Callable[[int], Explanation]


def is_folded(entry: CodedTerm, widest: int) -> bool:
    """Whether the term has too many levels to give each a line."""
    return bool(entry.skipped) and entry.width > widest


def listed_coefficients(result: Result, widest: int = MAX_COEFFICIENTS) -> list[tuple[str, int, bool]]:
    """Each line's label and position, and whether it stands for a whole term that is folded."""
    coding = result.coding
    lines = [(INTERCEPT, 0, False)] if result.has_intercept else []
    for entry in coding.terms:
        if is_folded(entry, widest):
            lines.append((whole_term(result, entry), entry.positions.start, True))
        else:
            lines += [(coding.coefficients[j].label, j, False) for j in entry.places]
    return lines


def listed_slopes(result: Result) -> list[tuple[str, int]]:
    """The coefficients that have a meaning one at a time, as the parts of a flexible curve do not."""
    coding = result.coding
    curved = {j for entry in coding.terms if entry.split for j in entry.places}
    lines = listed_coefficients(result)[coding.formula.intercept :]
    return [(label, j) for label, j, folded in lines if not folded and j not in curved]


def coefficient_table(
    result: Result, truth: Generator | None = None, widest: int = MAX_COEFFICIENTS
) -> ResultTable:
    found, lines = result.coefficients, listed_coefficients(result, widest)
    keys = ("names", "aliased", "estimate", "se", "t", "p", "ci_low", "ci_high")
    data = {key: getattr(found, key) for key in keys}
    first = result.link.scale.capitalize() or "Estimate"
    columns: dict[str, Callable[[int], str]] = {first: lambda j: coefficient_text(result, j)}
    if truth:
        known = truth.coefficients_for(found.names)
        columns["True"] = lambda j: number(known.get(found.names[j], np.nan))
    columns["SE"] = lambda j: number(found.se[j])
    columns[result.statistic_name] = lambda j: fixed(found.t[j], 2)
    columns["p"] = lambda j: p_value(found.p[j])
    low, high, digits = found.ci_low, found.ci_high, 3
    if result.link.curved:
        # A ratio's leading 1 says nothing, so it takes one more digit.
        digits = 4
        with np.errstate(over="ignore"):
            ratio, low, high = np.exp([found.estimate, low, high])
        data |= {"odds_ratio": ratio, "odds_ratio_low": low, "odds_ratio_high": high}
        columns["Odds ratio"] = lambda j: number(ratio[j])
    columns[interval_name(result)] = lambda j: interval(low[j], high[j], digits)
    rows = tuple(
        (label, "one each", *[""] * (len(columns) - 1))
        if folded
        else (label, *(cell(j) for cell in columns.values()))
        for label, j, folded in lines
    )
    return ResultTable(
        "Coefficients",
        ("Term", *columns),
        rows,
        data={"coefficients": data},
        explain=lambda i: explain_coefficient(result, lines[i][1], "estimate"),
    )


def fit_table(result: Result) -> ResultTable:
    data = {"fit": {key: getattr(result.summary, key) for key in result.family.figures}}
    if result.test:
        data["test"] = {key: getattr(result.test, key) for key in result.family.test_figures}
    return statistics_table("Fit", result, fit_statistics(result), data)


def statistics_table(
    title: str, result: Result, statistics: dict[str, Statistic], data: dict[str, Any]
) -> ResultTable:
    """The statistics go by their keys in the glossary."""
    rows = tuple((label, value) for label, value, _ in statistics.values())
    cards = [explanation(result, key, each.formula) for key, each in statistics.items()]
    return ResultTable(title, ("Statistic", "Value"), rows, data=data, explain=cards.__getitem__)
