"""The two tables that every fit has: its coefficients, and how well it fits."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from linreg_gui.model.fitting.result import Result
from linreg_gui.present.formatting.numbers import UNDEFINED, fixed, interval, number, p_value, percent, share

from .explanations import explain_coefficient, explain_statistic
from .glossary import Explanation
from .tables import TextTable


@dataclass(frozen=True, kw_only=True)
class ResultTable(TextTable):
    # The unrounded values, as entries of the JSON.
    data: dict[str, Any]
    # Takes a row's position.
    explain: Callable[[int], Explanation]


def coefficient_table(result: Result, truth: dict[str, float] | None = None) -> ResultTable:
    """`truth` holds the true coefficients of generated data, by name."""
    found = result.coefficients
    known = ("True",) if truth else ()
    header = ("Term", "Estimate", *known, "SE", "t", "p", f"{percent(result.spec.level)} interval")
    rows = tuple(
        (
            found.labels[j],
            "dropped" if found.aliased[j] else number(found.estimate[j]),
            *((number(truth[name]) if name in truth else UNDEFINED,) if truth else ()),
            number(found.se[j]),
            fixed(found.t[j], 2),
            p_value(found.p[j]),
            interval(found.ci_low[j], found.ci_high[j]),
        )
        for j, name in enumerate(found.names)
    )
    keys = ("names", "aliased", "estimate", "se", "t", "p", "ci_low", "ci_high")
    data = {"coefficients": {key: getattr(found, key) for key in keys}}
    return ResultTable(
        "Coefficients", header, rows, data=data, explain=lambda j: explain_coefficient(result, j, "estimate")
    )


def fit_table(result: Result) -> ResultTable:
    summary, data = (
        result.summary,
        {"fit": {key: getattr(result.summary, key) for key in result.family.figures}},
    )
    centring = "" if result.spec.formula.intercept else " (uncentred)"
    rows = {
        "n": ("Rows fitted, n", f"{result.n_used:,}"),
        "r2": (f"R²{centring}", share(summary.r2)),
        "adj_r2": (f"Adjusted R²{centring}", share(summary.adj_r2)),
        "r": ("r" if summary.f_df1 == 1 else "Multiple r", share(summary.r)),
        "sigma": (f"RSE on {result.df_resid:,} df", number(summary.sigma)),
        "rss": ("RSS", number(summary.rss)),
        "tss": (f"TSS{centring}", number(summary.tss)),
        "mse": ("MSE", number(summary.mse)),
        "f": (f"F({summary.f_df1:,}, {summary.f_df2:,})", number(summary.f)),
        "f_p": ("p for F", p_value(summary.f_p)),
        "aic": ("AIC", fixed(summary.aic, 1)),
        "bic": ("BIC", fixed(summary.bic, 1)),
    }
    if result.test:
        data["test"] = {key: getattr(result.test, key) for key in result.family.test_figures}
        rows["test_n"] = ("Test rows", f"{result.test.n:,}")
        rows["test_r2"] = ("Test R²", share(result.test.r2))
        rows["test_mse"] = ("Test MSE", number(result.test.mse))
    return statistics_table("Fit", rows, data, lambda key: explain_statistic(result, key))


def statistics_table(
    title: str, rows: dict[str, tuple[str, str]], data: dict[str, Any], explain: Callable[[str], Explanation]
) -> ResultTable:
    """`rows` holds each statistic's label and value, by its key in the glossary."""
    header = ("Statistic", "Value")
    return ResultTable(title, header, tuple(rows.values()), data=data, explain=lambda i: explain([*rows][i]))
