"""The one list of result tables, which the window, the report, the text and the JSON all render."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from linreg_gui.model.checks import residual_tests
from linreg_gui.model.checks.anova import (
    Anova,
    Inflation,
    marginal_anova,
    sequential_anova,
    variance_inflation,
)
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.standardising import standardiser
from linreg_gui.model.formulas.formula import term_label, term_text
from linreg_gui.model.formulas.spec import ErrorKind, Errors
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.formatting.numbers import (
    UNDEFINED,
    equals_p,
    fixed,
    interval,
    number,
    p_value,
    share,
)

from .answer_tables import importance_table
from .explanations import explain_coefficient, explain_statistic, explanation
from .fit_tables import (
    ResultTable,
    coefficient_table,
    fit_table,
    listed_coefficients,
    listed_slopes,
    statistics_table,
)
from .further_tables import correlations_table, descriptives_table, dfbetas_table, histogram_table
from .glossary import Explanation
from .statistics import Statistic, joint_working, weight_factor
from .text_table import interval_name

_ROBUST = (ErrorKind.HC0, ErrorKind.HC1, ErrorKind.HC2, ErrorKind.HC3)


def _anova(key: str, numeral: str, order: str, anova: Anova, result: Result) -> ResultTable:
    words, statistic, is_wald = (
        words_for(result),
        result.family.statistic,
        not result.spec.errors.is_classical,
    )
    rows = [
        (term_label(term), f"{df:,}", number(ss), number(f, 3), p_value(p))
        for term, df, ss, f, p in zip(*vars(anova).values(), strict=True)
    ]

    def explain(i: int) -> Explanation:
        if i == len(rows):
            return explain_statistic(result, words.residual)
        working = joint_working(result, anova.ss[i], anova.df[i])
        formula = f"{statistic} = {working} = {number(anova.f[i])}, p {equals_p(anova.p[i])}"
        return explanation(result, key, formula, rows[i][0])

    residual = ("Residual", f"{result.overall.df_resid:,}", number(result.deviance), "", "")
    return ResultTable(
        f"{words.test_titles[is_wald].format(type=numeral)}, {order}",
        ("Term", "df", words.sums, f"Wald {statistic}" if is_wald else statistic, "p"),
        (*rows, residual) if rows else (),
        data={key: dict(zip(("terms", "df", *words.test_keys, "p"), _by_term(anova).values(), strict=True))},
        explain=explain,
    )


def _marginal(result: Result) -> ResultTable:
    return _anova("anova2", "II", "each term after the others", marginal_anova(result), result)


def _sequential(result: Result) -> ResultTable:
    return _anova("anova1", "I", "terms in order", sequential_anova(result), result)


def _standardised(result: Result) -> ResultTable:
    found, slopes = result.coefficients, listed_slopes(result)
    scale = standardiser(result) if result.summary.tss > 0 else np.nan
    beta, low, high = scale * np.array([found.estimate, found.ci_low, found.ci_high])

    def explain(i: int) -> Explanation:
        label, j = slopes[i]
        ratio = number(beta[j] / found.estimate[j]) if found.estimate[j] else "the ratio"
        working = f"estimate × SD of term / SD of target = {number(found.estimate[j])} × {ratio}"
        return explanation(result, "standardised", f"{working} = {fixed(beta[j], 3)}", label)

    return ResultTable(
        "Standardised coefficients",
        ("Term", "Beta", interval_name(result)),
        tuple((label, fixed(beta[j], 3), interval(low[j], high[j])) for label, j in slopes),
        data={"coefficients": {"standardised": beta, "standardised_low": low, "standardised_high": high}},
        explain=explain,
    )


def _inflation(result: Result) -> ResultTable:
    vif = variance_inflation(result)
    lines = list(zip(*vars(vif).values(), strict=True)) if vif else []
    header = ("Term", "GVIF", "df", "GVIF^(1/2df)") if vif and (vif.df > 1).any() else ("Term", "VIF")
    rows = tuple(
        (term_label(term), number(gvif, 3), f"{df:,}", number(adjusted, 3))[: len(header)]
        for term, gvif, df, adjusted in lines
    )

    def explain(i: int) -> Explanation:
        term, gvif, df, _ = lines[i]
        working = f"1 / (1 − R² on the other terms) = 1 / (1 − {share(1 - 1 / gvif)})"
        working = working if df == 1 else f"the generalised VIF over {df:,} columns"
        return explanation(result, "vif", f"{working} = {number(gvif, 3)}", term_label(term))

    return ResultTable(
        "Variance inflation", header, rows, data={"vif": vif and _by_term(vif)}, explain=explain
    )


def _by_term(table: Anova | Inflation) -> dict[str, Any]:
    return vars(table) | {"terms": [term_text(term) for term in table.terms]}


def _robust_errors(result: Result) -> ResultTable:
    chosen = result.spec.errors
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
    lines = [(label, j) for label, j, folded in listed_coefficients(result) if not folded]
    return ResultTable(
        "Robust standard errors",
        ("Term", *errors),
        tuple((label, *(number(se[j]) for se in errors.values())) for label, j in lines),
        data={"robust_se": data},
        explain=lambda i: explain_coefficient(result, lines[i][1], "se"),
    )


def _tests(result: Result) -> ResultTable:
    n, rss, press = result.n_cases, result.summary.rss, Diagnostics(result).press
    summing = f"Σ {weight_factor(result)}(residual / (1 − leverage))² over {result.n_used:,} rows"
    rows, data = {"press": Statistic("PRESS", number(press), f"{summing} = {number(press)}")}, {}

    def add(run: Callable[[Result], Any], label: str, digits: int, working: Callable[[Any], str]) -> None:
        # Each test's function is named as its key in the glossary and the JSON.
        key, test = run.__name__, run(result)
        data[key] = test and asdict(test)
        rows[key] = Statistic(label, UNDEFINED, UNDEFINED)
        if test:
            p = f", p {equals_p(test.p)}" if hasattr(test, "p") else ""
            rows[key] = Statistic(label, fixed(test.statistic, digits) + p, working(test) + p)

    add(
        residual_tests.reset,
        "RESET",
        2,
        lambda test: f"F(2, {test.df2:,}) for adding fitted² and fitted³ = {number(test.statistic)}",
    )
    add(
        residual_tests.breusch_pagan,
        "Breusch-Pagan",
        2,
        lambda test: (
            f"n × R² of residual² on the features = {n:,} × {number(test.statistic / n)} = "
            f"{number(test.statistic)} on {test.df:,} df"
        ),
    )
    add(
        residual_tests.shapiro_wilk,
        "Shapiro-Wilk",
        3,
        lambda test: f"W = r² of {n:,} ordered residuals with normal weights = {share(test.statistic)}",
    )
    add(
        residual_tests.durbin_watson,
        "Durbin-Watson",
        2,
        lambda test: (
            f"Σ (residual − the one before)² / RSS = {number(test.statistic * rss)} / "
            f"{number(rss)} = {fixed(test.statistic, 2)}"
        ),
    )
    return statistics_table("Tests of the residuals", result, rows, {"fit": {"press": press}, "tests": data})


@dataclass(frozen=True)
class Listed:
    """A table that a model has no use for is made with no rows. `applies` foretells that at no cost."""

    name: str
    make: Callable[[Result], ResultTable]
    applies: Callable[[Result], object] = lambda _: True

    def __call__(self, result: Result) -> ResultTable:
        return self.make(result)


def family_tables(result: Result) -> dict[str, Listed]:
    """Those that have a meaning for its kind of fit, under the names that suit that."""
    words = words_for(result)
    return {
        key: replace(table, name=words.table_names.get(key, table.name))
        for key, table in TABLES.items()
        if key not in words.tables_lacking
    }


def tables_of(result: Result) -> dict[str, Listed]:
    return {key: table for key, table in family_tables(result).items() if table.applies(result)}


def _has_terms(result: Result) -> bool:
    return bool(result.spec.formula.terms)


TABLES = {
    "coefficients": Listed("Coefficients", coefficient_table),
    "fit": Listed("Fit", fit_table),
    "importance": Listed("Importance", importance_table, _has_terms),
    "descriptives": Listed("Descriptives", descriptives_table),
    "correlations": Listed(
        "Correlations", correlations_table, lambda result: _has_terms(result) and result.has_intercept
    ),
    "anova2": Listed("ANOVA", _marginal, _has_terms),
    "anova1": Listed("Sequential ANOVA", _sequential, _has_terms),
    "standardised": Listed("Standardised", _standardised, _has_terms),
    "vif": Listed(
        "VIF",
        _inflation,
        lambda result: len(result.coding.terms) > 1 and result.has_intercept and not result.aliasing,
    ),
    "robust_se": Listed("Robust SE", _robust_errors),
    "tests": Listed("Tests", _tests),
    "histogram": Listed("Histogram", histogram_table, lambda result: result.dispersion > 0),
    "dfbetas": Listed("DFBETAS", dfbetas_table),
}
