"""A statistic's entry in the glossary, with its formula in this data's numbers."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from linreg_gui.model.design.coding import Coefficient
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_label
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.formatting.numbers import (
    UNDEFINED,
    equals_p,
    fixed,
    interval,
    number,
    percent,
    share,
)
from linreg_gui.present.formatting.quantities import difference

from .glossary import GLOSSARY, NO_EXCEL, WEIGHTED, Explanation
from .logistic_glossary import LOGISTIC_GLOSSARY
from .text_table import errors_name

if TYPE_CHECKING:
    from linreg_gui.model.checks.diagnostics import Diagnostics

COEFFICIENT_KEYS = ("estimate", "se", "t", "p", "interval")


def explain_statistic(result: Result, key: str) -> Explanation:
    s, rows, split = result.summary, result.n_used, result.spec.split
    # Least squares also estimates the spread.
    k, parameters = ("(k + 1)", result.rank + 1) if result.has_squares else ("k", result.rank)
    misfit = fixed(-2 * s.loglik, 1)
    noun = "rows" if result.counts is None else "cases"
    formulas = {
        "n": f"{result.n_total:,} rows − {result.n_total - rows:,} left out = {rows:,}"
        if result.counts is None
        else f"Σ {result.spec.weights} over {rows:,} rows = {result.n_cases:,}",
        "aic": f"−2 log-likelihood + 2 {k} = {misfit} + 2 × {parameters:,} = {fixed(s.aic, 1)}",
        "bic": f"−2 log-likelihood + ln(n) {k} = {misfit} + ln({result.n_cases:,}) × {parameters:,} = "
        + fixed(s.bic, 1),
        "test_n": f"{result.test.cases:,} {noun}, {split.label}" if result.test and split else UNDEFINED,
        **(_square_formulas(result) if result.has_squares else _deviance_formulas(result)),
    }
    meaning = "" if result.precisions is None else WEIGHTED.get(key, "")
    return _explanation(result, key, formulas[key], meaning=meaning)


def _deviance_formulas(result: Result) -> dict[str, str]:
    s, n, test = result.summary, result.n_used, result.test
    deviance, null = number(s.deviance), number(s.null_deviance)
    formulas = {
        "events": f"{result.n_events:,} of {result.n_cases:,}",
        "explained": f"1 − deviance / null deviance = 1 − {deviance} / {null} = {share(s.explained)}",
        "log_loss": f"deviance / 2n = {deviance} / {number(2 * result.total_weight)} = {number(s.log_loss)}",
        "deviance": f"−2 Σ {_weight(result)}ln(chance given to what happened) over {n:,} rows = {deviance}",
        "null_deviance": f"the deviance with no features = {null}",
        "chi2": _test_formula(result, result.gain, s.chi2_df, s.chi2),
        "chi2_p": f"P(χ²({s.chi2_df:,}) > {number(s.chi2)}) {equals_p(s.chi2_p)}",
    }
    if test:
        formulas |= {
            "test_explained": f"1 − test deviance / its null deviance = {share(test.explained)}",
            "test_log_loss": f"the mean of −ln(chance given to what happened) = {number(test.log_loss)}",
        }
    return formulas


def _square_formulas(result: Result) -> dict[str, str]:
    s, n, df = result.summary, result.n_cases, result.df_resid
    rss, tss, first = number(s.rss), number(s.tss), int(result.spec.formula.intercept)
    weight, sign = _weight(result), "−" if s.r < 0 else ""
    formulas = {
        "r2": f"1 − RSS / TSS = 1 − {rss} / {tss} = {share(s.r2)}",
        "adj_r2": f"1 − (1 − R²) × {'(n − 1)' if first else 'n'} / df = "
        f"1 − {number(1 - s.r2)} × {n - first:,} / {df:,} = {share(s.adj_r2)}",
        "r": f"{sign}√R² = {sign}√{share(s.r2)} = {share(s.r)}",
        "sigma": f"√(RSS / df) = √({rss} / {df:,}) = {number(s.sigma)}",
        "rss": f"Σ {weight}(actual − fitted)² over {n:,} rows = {rss}",
        "tss": f"Σ {weight}{'(actual − mean)' if first else 'actual'}² over {n:,} rows = {tss}",
        "mse": f"RSS / n = {rss} / {n:,} = {number(s.mse)}",
        "f": _test_formula(result, s.tss - s.rss, s.f_df1, s.f),
        "f_p": f"P(F({s.f_df1:,}, {s.f_df2:,}) > {number(s.f)}) {equals_p(s.f_p)}",
    }
    if test := result.test:
        missed = number(test.mse * test.cases)
        total = number(test.mse * test.cases / (1 - test.r2)) if test.r2 != 1 else "TSS"
        formulas |= {
            "test_r2": f"1 − test RSS / test TSS = 1 − {missed} / {total} = {share(test.r2)}",
            "test_mse": f"test RSS / test rows = {missed} / {test.cases:,} = {number(test.mse)}",
        }
    return formulas


def explain_diagnostic(diagnostics: Diagnostics, key: str) -> Explanation:
    n, rss = diagnostics.result.n_cases, diagnostics.result.summary.rss
    formula = UNDEFINED
    if key == "press":
        squares = f"{_weight(diagnostics.result)}(residual / (1 − leverage))²"
        formula = f"Σ {squares} over {diagnostics.result.n_used:,} rows = {number(diagnostics.press)}"
    elif key == "breusch_pagan" and (bp := diagnostics.breusch_pagan):
        formula = (
            f"n × R² of residual² on the features = {n:,} × {number(bp.statistic / n)} = "
            f"{number(bp.statistic)} on {bp.df:,} df, p {equals_p(bp.p)}"
        )
    elif key == "durbin_watson" and (dw := diagnostics.durbin_watson):
        steps = number(dw.statistic * rss)
        formula = f"Σ (residual − the one before)² / RSS = {steps} / {number(rss)} = {fixed(dw.statistic, 2)}"
    elif key == "shapiro_wilk" and (sw := diagnostics.shapiro_wilk):
        formula = f"W = r² of {n:,} ordered residuals with normal weights = {share(sw.statistic)}"
        formula += f", p {equals_p(sw.p)}"
    elif key == "reset" and (test := diagnostics.reset):
        formula = f"F(2, {test.df2:,}) for adding fitted² and fitted³ = {number(test.statistic)}"
        formula += f", p {equals_p(test.p)}"
    return _explanation(diagnostics.result, key, formula)


def explain_coefficient(result: Result, j: int, key: str) -> Explanation:
    """`key` is one of COEFFICIENT_KEYS, and `j` the coefficient's position."""
    found, column = result.coefficients, result.coding.coefficients[j]
    estimate, se, df = number(found.estimate[j]), number(found.se[j]), result.covariance.df
    words, letter = words_for(result), result.statistic_name
    own_error = f"from the residuals row by row, {errors_name(result)}"
    if result.spec.errors.is_classical:
        own_error = words.classical_error.format(
            products="X′X" if result.weights is None else "X′WX",
            sigma=number(result.summary.sigma),
            factor=number(float(result.unscaled_errors[j])),
        )
    formulas = {
        "estimate": f"the value that makes {words.least} smallest ({number(result.deviance)}) = {estimate}",
        "se": f"{own_error} = {se}",
        "t": f"estimate / SE = {estimate} / {se} = {fixed(found.t[j], 2)}",
        "p": f"P(|{letter}| > {fixed(abs(found.t[j]), 2)}) {equals_p(found.p[j])}"
        + (f", on {df:,} df" if letter == "t" else ""),
        "interval": f"estimate ± {letter}({percent(result.spec.level)}) × SE = {estimate} ± "
        f"{number(result.critical_t)} × {se} = {interval(found.ci_low[j], found.ci_high[j])}",
    }
    meaning = _estimate_meaning(result, column) if key == "estimate" and column.parts else ""
    if meaning and result.link.curved:
        meaning += (
            f" It is in log odds: the odds are multiplied by {number(math.exp(min(found.estimate[j], 700)))}."
        )
    explanation = _explanation(result, key, formulas[key], column.label, meaning)
    level = result.spec.level
    if key != "estimate" and not result.spec.errors.is_classical:
        call = f"coefci(fit, level = {level:g}, " if key == "interval" else "coeftest(fit, "
        return replace(explanation, excel=NO_EXCEL, r=f"lmtest::{call}vcov. = a matrix from sandwich)")
    if key == "interval" and not result.has_squares:
        return replace(explanation, r=f"confint.default(fit, level = {level:g})")
    if key == "interval":
        ends = f"Lower {percent(level)}, Upper {percent(level)}"
        return replace(explanation, excel=ends, r=f"confint(fit, level = {level:g})")
    return explanation


def _estimate_meaning(result: Result, column: Coefficient) -> str:
    """What a coefficient other than the intercept measures."""
    formula, base = result.spec.formula, result.coding.compared_with(column)
    measured = [variable for variable, level in column.parts if level is None]
    if len(column.parts) > 1:
        if base or len(measured) > 1:
            return "How much the effect of one of these terms differs with the other."
        return f"The slope of {measured[0].label} in this group." if measured else "This group's own share."
    (variable,) = column.term
    if any(other != variable and set(other.columns) & set(variable.columns) for other in formula.variables):
        return "One part of an effect that other terms share, so it has no meaning alone. See In words."
    partners = dict.fromkeys(v for term in formula.terms if variable in term for v in term if v != variable)
    levels = result.coding.levels
    settings = [f"{v.label} is {levels[v][0] if v in levels else 0}" for v in partners]
    ending = f"{f' where {listed(settings)}' if settings else ''}, with the other terms held fixed."
    if base:
        return f"How far this level lies above {base[variable]}{ending}"
    if not measured:
        return f"The intercept for this level{ending}"
    own = result.plain_column(variable)
    step = difference(1, None if own and own.is_yes_no else own)
    target = (
        f"the log odds of {result.event.label}"
        if result.event and result.link.curved
        else formula.target.label
    )
    return f"The change in {target} as {variable.label} rises by {step}{ending}"


def explain_term(diagnostics: Diagnostics, key: str, i: int) -> Explanation:
    """Term `i` of the table called anova1, anova2 or vif, or coefficient `i` of the standardised."""
    result = diagnostics.result
    if key == "standardised":
        estimate, beta = result.coefficients.estimate[i], diagnostics.standardised[i]
        ratio = number(beta / estimate) if estimate else "the ratio"
        formula = f"estimate × SD of term / SD of target = {number(estimate)} × {ratio} = {fixed(beta, 3)}"
        return _explanation(result, key, formula, result.coding.coefficients[i].label)
    label = term_label(result.spec.formula.terms[i])
    if key == "vif" and (vif := diagnostics.vif):
        formula = f"1 / (1 − R² on the other terms) = 1 / (1 − {share(1 - 1 / vif.gvif[i])})"
        formula = formula if vif.df[i] == 1 else f"the generalised VIF over {vif.df[i]:,} columns"
        return _explanation(result, key, f"{formula} = {number(vif.gvif[i], 3)}", label)
    table = getattr(diagnostics, key)
    formula = _test_formula(result, table.ss[i], int(table.df[i]), table.f[i])
    return _explanation(
        result, key, f"{words_for(result).statistic} = {formula}, p {equals_p(table.p[i])}", label
    )


def _weight(result: Result) -> str:
    return "" if result.weights is None else "weight × "


def _test_formula(result: Result, explained: float, df: int, f: float) -> str:
    words = words_for(result)
    if not result.spec.errors.is_classical:
        return f"{words.wald_test.format(df=df)}, with errors {errors_name(result)} = {number(f)}"
    sums = {"explained": number(explained), "rss": number(result.summary.rss)}
    return f"{words.classical_test.format(df=df, df_resid=result.df_resid, **sums)} = {number(f)}"


def _explanation(result: Result, key: str, formula: str, of: str = "", meaning: str = "") -> Explanation:
    if result.has_squares:
        title, usual, excel, r = GLOSSARY[key]
    else:
        (title, usual, *_, r), excel = (GLOSSARY | LOGISTIC_GLOSSARY)[key], NO_EXCEL
    formula = "Undefined for this fit." if formula.endswith(UNDEFINED) else formula
    return Explanation(f"{title}: {of}" if of else title, meaning or usual, formula, excel, r)
