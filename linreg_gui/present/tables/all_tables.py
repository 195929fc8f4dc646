"""The one list of result tables, which the window, the report, the text and the JSON all render."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from linreg_gui.model.checks.anova import Anova, Inflation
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
    percent,
)

from .answer_tables import importance_table
from .explanations import explain_coefficient, explain_diagnostic, explain_statistic, explain_term
from .fit_tables import (
    ResultTable,
    coefficient_table,
    fit_table,
    listed_coefficients,
    listed_slopes,
    statistics_table,
)
from .further_tables import correlations_table, descriptives_table, dfbetas_table, histogram_table

_ROBUST = (ErrorKind.HC0, ErrorKind.HC1, ErrorKind.HC2, ErrorKind.HC3)
# Each table's type, and what that means.
_ANOVA_TYPES = {"anova2": ("II", "each term after the others"), "anova1": ("I", "terms in order")}
# Each test's name, and the decimals of its statistic.
_TESTS = {
    "reset": ("RESET", 2),
    "breusch_pagan": ("Breusch-Pagan", 2),
    "shapiro_wilk": ("Shapiro-Wilk", 3),
    "durbin_watson": ("Durbin-Watson", 2),
}


def anova_table(key: str, found: Diagnostics) -> ResultTable:
    result, anova = found.result, getattr(found, key)
    rows = [
        (term_label(term), f"{df:,}", number(ss), number(f, 3), p_value(p))
        for term, df, ss, f, p in zip(anova.terms, anova.df, anova.ss, anova.f, anova.p, strict=True)
    ]
    words, (numeral, order) = words_for(result), _ANOVA_TYPES[key]
    is_wald = not result.spec.errors.is_classical
    residual = ("Residual", f"{result.df_resid:,}", number(result.deviance), "", "")
    keys = dict(zip(("ss", "f"), words.test_keys, strict=True))
    return ResultTable(
        f"{words.test_titles[is_wald].format(type=numeral)}, {order}",
        ("Term", "df", words.sums, f"Wald {words.statistic}" if is_wald else words.statistic, "p"),
        (*rows, residual) if rows else (),
        data={key: {keys.get(name, name): values for name, values in _by_term(anova).items()}},
        explain=lambda i: (
            explain_term(found, key, i) if i < len(rows) else explain_statistic(result, words.residual)
        ),
    )


def _standardised(found: Diagnostics) -> ResultTable:
    result, beta, slopes = found.result, found.standardised, listed_slopes(found.result)
    ratio = np.where(np.isnan(beta), np.nan, standardiser(result))
    low, high = ratio * result.coefficients.ci_low, ratio * result.coefficients.ci_high
    data = {"standardised": beta, "standardised_low": low, "standardised_high": high}
    return ResultTable(
        "Standardised coefficients",
        ("Term", "Beta", f"{percent(result.spec.level)} interval"),
        tuple((label, fixed(beta[j], 3), interval(low[j], high[j])) for label, j in slopes),
        data={"coefficients": data},
        explain=lambda i: explain_term(found, "standardised", slopes[i][1]),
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
    lines = [(label, j) for label, j, folded in listed_coefficients(result) if not folded]
    return ResultTable(
        "Robust standard errors",
        ("Term", *errors),
        tuple((label, *(number(se[j]) for se in errors.values())) for label, j in lines),
        data={"robust_se": data},
        explain=lambda i: explain_coefficient(result, lines[i][1], "se"),
    )


def _tests(found: Diagnostics) -> ResultTable:
    rows, data = {"press": ("PRESS", number(found.press))}, {}
    for key, (label, digits) in _TESTS.items():
        test = getattr(found, key)
        p = f", p {equals_p(test.p)}" if hasattr(test, "p") else ""
        rows[key] = (label, fixed(test.statistic, digits) + p if test else UNDEFINED)
        data[key] = test and asdict(test)
    values = {"fit": {"press": found.press}, "tests": data}
    return statistics_table("Tests of the residuals", rows, values, partial(explain_diagnostic, found))


@dataclass(frozen=True)
class Listed:
    """A table that a model has no use for comes with no rows. `applies` foretells that at no cost."""

    name: str
    make: Callable[[Diagnostics], ResultTable]
    needs: Callable[[Result], object] = lambda _: True
    # For a table of least squares alone, what the JSON of any other fit has in its place.
    without_squares: dict[str, None] | None = None

    def applies(self, result: Result) -> bool:
        return self._suits_family(result) and bool(self.needs(result))

    def __call__(self, found: Diagnostics) -> ResultTable:
        if self._suits_family(found.result):
            return self.make(found)
        return statistics_table(self.name, {}, self.without_squares or {}, partial(explain_diagnostic, found))

    def _suits_family(self, result: Result) -> bool:
        return result.has_squares or self.without_squares is None


def tables_of(result: Result) -> dict[str, Listed]:
    """Those that apply, under the names that suit its kind."""
    names = words_for(result).table_names
    return {
        key: replace(table, name=names.get(key, table.name))
        for key, table in TABLES.items()
        if table.applies(result)
    }


def _has_terms(result: Result) -> bool:
    return bool(result.spec.formula.terms)


TABLES = {
    "coefficients": Listed("Coefficients", lambda found: coefficient_table(found.result)),
    "fit": Listed("Fit", lambda found: fit_table(found.result)),
    "importance": Listed("Importance", lambda found: importance_table(found.result), _has_terms),
    "descriptives": Listed("Descriptives", descriptives_table),
    "correlations": Listed(
        "Correlations",
        correlations_table,
        lambda result: _has_terms(result) and result.spec.formula.intercept,
        without_squares={"correlations": None},
    ),
    "anova2": Listed("ANOVA", partial(anova_table, "anova2"), _has_terms),
    "anova1": Listed("Sequential ANOVA", partial(anova_table, "anova1"), _has_terms),
    # A yes/no target has no spread to measure them in.
    "standardised": Listed("Standardised", _standardised, _has_terms, without_squares={}),
    "vif": Listed(
        "VIF",
        _inflation,
        lambda result: len(result.coding.terms) > 1 and result.spec.formula.intercept and not result.aliasing,
    ),
    "robust_se": Listed("Robust SE", _robust_errors),
    "tests": Listed("Tests", _tests, without_squares={}),
    "histogram": Listed(
        "Histogram",
        histogram_table,
        lambda result: result.dispersion > 0,
        without_squares={"histogram": None},
    ),
    "dfbetas": Listed("DFBETAS", dfbetas_table),
}
