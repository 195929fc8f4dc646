"""The one list of result tables, which the window, the report, the text and the JSON all render."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from linreg_gui.model.checks.anova import Anova, Inflation
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.formulas.formula import term_label, term_text
from linreg_gui.model.formulas.spec import ErrorKind, Errors
from linreg_gui.present.formatting.numbers import UNDEFINED, fixed, number, p_value

from .answer_tables import importance_table
from .explanations import explain_coefficient, explain_diagnostic, explain_statistic, explain_term
from .fit_tables import ResultTable, coefficient_table, fit_table, statistics_table

_ROBUST = (ErrorKind.HC0, ErrorKind.HC1, ErrorKind.HC2, ErrorKind.HC3)
_ANOVA_TITLES = {
    "anova2": "ANOVA type II, each term after the others",
    "anova1": "ANOVA type I, terms in order",
}
# Each test's name, and the decimals of its statistic.
_TESTS = {
    "reset": ("RESET", 2),
    "breusch_pagan": ("Breusch-Pagan", 2),
    "shapiro_wilk": ("Shapiro-Wilk", 3),
    "durbin_watson": ("Durbin-Watson", 2),
}


def anova_table(key: str, found: Diagnostics, spell_sum: Callable[[float], str] = number) -> ResultTable:
    result, anova = found.result, getattr(found, key)
    rows = [
        (term_label(term), f"{df:,}", spell_sum(ss), number(f, 3), p_value(p))
        for term, df, ss, f, p in zip(anova.terms, anova.df, anova.ss, anova.f, anova.p, strict=True)
    ]
    residual = ("Residual", f"{result.df_resid:,}", spell_sum(result.summary.rss), "", "")
    return ResultTable(
        _ANOVA_TITLES[key],
        ("Term", "df", "SS", "F" if result.spec.errors.kind is ErrorKind.CLASSICAL else "Wald F", "p"),
        (*rows, residual) if rows else (),
        data={key: _by_term(anova)},
        explain=lambda i: explain_term(found, key, i) if i < len(rows) else explain_statistic(result, "rss"),
    )


def _standardised(found: Diagnostics) -> ResultTable:
    first = int(found.result.spec.formula.intercept)
    betas = zip(found.result.coefficients.labels[first:], found.standardised[first:], strict=True)
    return ResultTable(
        "Standardised coefficients",
        ("Term", "Beta"),
        tuple((label, fixed(beta, 3)) for label, beta in betas),
        data={"coefficients": {"standardised": found.standardised}},
        explain=partial(explain_term, found, "standardised"),
    )


def _inflation(found: Diagnostics) -> ResultTable:
    vif = found.vif
    header = ("Term", "GVIF", "df", "GVIF^(1/2df)") if vif and (vif.df > 1).any() else ("Term", "VIF")
    rows = tuple(
        (term_label(term), number(gvif, 3), f"{df:,}", number(adjusted, 3))[: len(header)]
        for term, gvif, df, adjusted in (zip(*vars(vif).values(), strict=True) if vif else ())
    )
    data = {"vif": vif and _by_term(vif)}
    return ResultTable(
        "Variance inflation", header, rows, data=data, explain=partial(explain_term, found, "vif")
    )


def _by_term(table: Anova | Inflation) -> dict[str, Any]:
    return vars(table) | {"terms": [term_text(term) for term in table.terms]}


def _robust_errors(found: Diagnostics) -> ResultTable:
    result, chosen = found.result, found.result.spec.errors
    errors = {kind.value: result.standard_errors(Errors(kind)) for kind in _ROBUST}
    data: dict[str, Any] = {kind: None if np.isnan(se).all() else se for kind, se in errors.items()}
    data["cluster"] = data["newey_west"] = None
    if chosen.kind is ErrorKind.CLUSTER:
        data["cluster"] = {
            "column": chosen.cluster,
            "groups": result.covariance.groups,
            "se": result.coefficients.se,
        }
    if chosen.kind is ErrorKind.NEWEY_WEST:
        data["newey_west"] = {"lag": result.covariance.lag, "se": result.coefficients.se}
    return ResultTable(
        "Robust standard errors",
        ("Term", *errors),
        tuple(zip(result.coefficients.labels, *(map(number, se) for se in errors.values()), strict=True)),
        data={"robust_se": data},
        explain=lambda j: explain_coefficient(result, j, "se"),
    )


def _tests(found: Diagnostics) -> ResultTable:
    rows, data = {"press": ("PRESS", number(found.press))}, {}
    for key, (label, digits) in _TESTS.items():
        test = getattr(found, key)
        p = f", p {'' if test.p < 0.001 else '= '}{p_value(test.p)}" if hasattr(test, "p") else ""
        rows[key] = (label, fixed(test.statistic, digits) + p if test else UNDEFINED)
        data[key] = test and asdict(test)
    values = {"fit": {"press": found.press}, "tests": data}
    return statistics_table("Tests of the residuals", rows, values, partial(explain_diagnostic, found))


# A table that a model has no use for comes with no rows.
TABLES: dict[str, Callable[[Diagnostics], ResultTable]] = {
    "coefficients": lambda found: coefficient_table(found.result),
    "fit": lambda found: fit_table(found.result),
    "importance": lambda found: importance_table(found.result),
    "anova2": partial(anova_table, "anova2"),
    "anova1": partial(anova_table, "anova1"),
    "standardised": _standardised,
    "vif": _inflation,
    "robust_se": _robust_errors,
    "tests": _tests,
}
