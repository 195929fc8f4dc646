"""The two tables that every fit has: its coefficients, and how well it fits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.numbers import fixed, interval, number, p_value, percent, share
from linreg_gui.present.results.equation import coefficient_text

from .explanations import explain_coefficient, explain_statistic
from .glossary import Explanation
from .text_table import TextTable


@dataclass(frozen=True, kw_only=True)
class ResultTable(TextTable):
    # The unrounded values, as entries of the JSON.
    data: dict[str, Any]
    # Takes a row's position.
    explain: Callable[[int], Explanation]


def listed_coefficients(result: Result) -> list[tuple[str, int, bool]]:
    """Each line's label and position, and whether it stands for a category with too many levels to list."""
    coding, entry = result.coding, result.coding.absorbed
    if entry is None or coding.width <= MAX_COEFFICIENTS:
        return [(label, j, False) for j, label in enumerate(coding.labels)]
    lines = [(coding.coefficients[j].label, j, False) for j in coding.unabsorbed]
    (variable,), first = entry.term, entry.positions.start
    lines.insert(first, (f"{variable.label} ({counted(len(coding.levels[variable]), 'level')})", first, True))
    return lines


def listed_slopes(result: Result) -> list[tuple[str, int]]:
    """The coefficients that have a meaning one at a time, as the parts of a flexible curve do not."""
    coding = result.coding
    curved = {j for entry in coding.terms if entry.split for j in entry.places}
    lines = listed_coefficients(result)[coding.formula.intercept :]
    return [(label, j) for label, j, folded in lines if not folded and j not in curved]


def coefficient_table(result: Result, truth: Generator | None = None) -> ResultTable:
    found, lines = result.coefficients, listed_coefficients(result)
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
    # A ratio's leading 1 says nothing.
    low, high, digits = found.ci_low, found.ci_high, 4 if result.link.curved else 3
    if result.link.curved:
        with np.errstate(over="ignore"):
            ratio, low, high = np.exp([found.estimate, low, high])
        data |= {"odds_ratio": ratio, "odds_ratio_low": low, "odds_ratio_high": high}
        columns["Odds ratio"] = lambda j: number(ratio[j])
    columns[f"{percent(result.spec.level)} interval"] = lambda j: interval(low[j], high[j], digits)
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
    summary, test, family = result.summary, result.test, result.family
    data = {"fit": {key: getattr(summary, key) for key in family.figures}}
    rows = {
        "n": ("Rows fitted, n" if result.counts is None else "Cases counted, n", f"{result.n_cases:,}"),
        **(_squares(result) if result.has_squares else _deviances(result)),
        "aic": ("AIC", fixed(summary.aic, 1)),
        "bic": ("BIC", fixed(summary.bic, 1)),
    }
    if test:
        data["test"] = {key: getattr(test, key) for key in family.test_figures}
        tested = {
            "n": ("Test rows" if result.counts is None else "Test cases", f"{test.cases:,}"),
            "r2": ("Test R²", share(test.r2)),
            "mse": ("Test MSE", number(test.mse)),
            "explained": (f"Test {family.explained_name}", share(test.explained)),
            "log_loss": ("Test log loss", number(test.log_loss)),
        }
        rows |= {f"test_{key}": tested[key] for key in family.test_figures}
    return statistics_table("Fit", rows, data, lambda key: explain_statistic(result, key))


def _squares(result: Result) -> dict[str, tuple[str, str]]:
    summary, centring = result.summary, "" if result.spec.formula.intercept else " (uncentred)"
    return {
        "r2": (f"R²{centring}", share(summary.r2)),
        "adj_r2": (f"Adjusted R²{centring}", share(summary.adj_r2)),
        "r": ("r" if summary.f_df1 == 1 else "Multiple r", share(summary.r)),
        "sigma": (f"RSE on {result.df_resid:,} df", number(summary.sigma)),
        "rss": ("RSS", number(summary.rss)),
        "tss": (f"TSS{centring}", number(summary.tss)),
        "mse": ("MSE", number(summary.mse)),
        "f": (f"F({summary.f_df1:,}, {summary.f_df2:,})", number(summary.f)),
        "f_p": ("p for F", p_value(summary.f_p)),
    }


def _deviances(result: Result) -> dict[str, tuple[str, str]]:
    summary = result.summary
    return {
        "events": ("Events", f"{result.n_events:,}"),
        "explained": (result.family.explained_name, share(summary.explained)),
        "log_loss": ("Log loss", number(summary.log_loss)),
        "deviance": (f"Deviance on {result.df_resid:,} df", number(summary.deviance)),
        "null_deviance": ("Null deviance", number(summary.null_deviance)),
        "chi2": (f"χ²({summary.chi2_df:,})", number(summary.chi2)),
        "chi2_p": ("p for χ²", p_value(summary.chi2_p)),
    }


def statistics_table(
    title: str, rows: dict[str, tuple[str, str]], data: dict[str, Any], explain: Callable[[str], Explanation]
) -> ResultTable:
    """`rows` holds each statistic's label and value, by its key in the glossary."""
    header = ("Statistic", "Value")
    return ResultTable(title, header, tuple(rows.values()), data=data, explain=lambda i: explain([*rows][i]))
