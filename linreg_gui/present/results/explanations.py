"""A statistic's entry in the glossary, with its formula in this data's numbers."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from linreg_gui.model.fitting.coding import Coefficient
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_label
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.numbers import UNDEFINED, fixed, interval, number, p_value, percent, share
from linreg_gui.present.formatting.quantities import difference

from .glossary import GLOSSARY, NO_EXCEL, WEIGHTED, Explanation
from .tables import errors_name

if TYPE_CHECKING:
    from linreg_gui.model.checks.diagnostics import Diagnostics

COEFFICIENT_KEYS = ("estimate", "se", "t", "p", "interval")


def explain_statistic(result: Result, key: str) -> Explanation:
    s, n, k, df = result.summary, result.n_used, result.rank, result.df_resid
    rss, tss, first = number(s.rss), number(s.tss), int(result.spec.formula.intercept)
    weight, sign = _weight(result), "−" if s.r < 0 else ""
    formulas = {
        "n": f"{result.n_total:,} rows − {result.n_total - n:,} left out = {n:,}",
        "r2": f"1 − RSS / TSS = 1 − {rss} / {tss} = {share(s.r2)}",
        "adj_r2": f"1 − (1 − R²) × {'(n − 1)' if first else 'n'} / df = "
        f"1 − {number(1 - s.r2)} × {n - first:,} / {df:,} = {share(s.adj_r2)}",
        "r": f"{sign}√R² = {sign}√{share(s.r2)} = {share(s.r)}",
        "sigma": f"√(RSS / df) = √({rss} / {df:,}) = {number(s.sigma)}",
        "rss": f"Σ {weight}(actual − fitted)² over {n:,} rows = {rss}",
        "tss": f"Σ {weight}{'(actual − mean)' if first else 'actual'}² over {n:,} rows = {tss}",
        "mse": f"RSS / n = {rss} / {n:,} = {number(s.mse)}",
        "f": _f_formula(result, s.tss - s.rss, s.f_df1, s.f),
        "f_p": f"P(F({s.f_df1:,}, {s.f_df2:,}) > {number(s.f)}) {_equals_p(s.f_p)}",
        "aic": f"−2 log-likelihood + 2 (k + 1) = {fixed(-2 * s.loglik, 1)} + 2 × {k + 1:,} = "
        + fixed(s.aic, 1),
        "bic": f"−2 log-likelihood + ln(n) (k + 1) = {fixed(-2 * s.loglik, 1)} + ln({n:,}) × {k + 1:,} = "
        + fixed(s.bic, 1),
    }
    if test := result.test:
        missed = number(test.mse * test.n)
        total = number(test.mse * test.n / (1 - test.r2)) if test.r2 != 1 else "TSS"
        formulas |= {
            "test_n": f"{test.n:,} rows, drawn at random",
            "test_r2": f"1 − test RSS / test TSS = 1 − {missed} / {total} = {share(test.r2)}",
            "test_mse": f"test RSS / test rows = {missed} / {test.n:,} = {number(test.mse)}",
        }
    return _explanation(key, formulas[key], meaning=WEIGHTED.get(key, "") if weight else "")


def explain_diagnostic(diagnostics: Diagnostics, key: str) -> Explanation:
    n, rss = diagnostics.result.n_used, diagnostics.result.summary.rss
    formula = UNDEFINED
    if key == "press":
        squares = f"{_weight(diagnostics.result)}(residual / (1 − leverage))²"
        formula = f"Σ {squares} over {n:,} rows = {number(diagnostics.press)}"
    elif key == "breusch_pagan" and (bp := diagnostics.breusch_pagan):
        formula = (
            f"n × R² of residual² on the features = {n:,} × {number(bp.statistic / n)} = "
            f"{number(bp.statistic)} on {bp.df:,} df, p {_equals_p(bp.p)}"
        )
    elif key == "durbin_watson" and (dw := diagnostics.durbin_watson):
        steps = number(dw.statistic * rss)
        formula = f"Σ (residual − the one before)² / RSS = {steps} / {number(rss)} = {fixed(dw.statistic, 2)}"
    elif key == "shapiro_wilk" and (sw := diagnostics.shapiro_wilk):
        formula = f"W = r² of {n:,} ordered residuals with normal weights = {share(sw.statistic)}"
        formula += f", p {_equals_p(sw.p)}"
    elif key == "reset" and (test := diagnostics.reset):
        formula = f"F(2, {test.df2:,}) for adding fitted² and fitted³ = {number(test.statistic)}"
        formula += f", p {_equals_p(test.p)}"
    return _explanation(key, formula)


def explain_coefficient(result: Result, j: int, key: str) -> Explanation:
    """`key` is one of COEFFICIENT_KEYS, and `j` the coefficient's position."""
    found, column = result.coefficients, result.coding.coefficients[j]
    estimate, se, df = number(found.estimate[j]), number(found.se[j]), result.covariance.df
    own_error = f"from the residuals row by row, {errors_name(result)}"
    if result.spec.errors.kind is ErrorKind.CLASSICAL:
        factor = float(result.unscaled_errors[j])
        products = "X′X" if result.weights is None else "X′WX"
        own_error = f"RSE × √({products})⁻¹ⱼⱼ = {number(result.summary.sigma)} × {number(factor)}"
    formulas = {
        "estimate": f"the value that makes RSS smallest ({number(result.summary.rss)}) = {estimate}",
        "se": f"{own_error} = {se}",
        "t": f"estimate / SE = {estimate} / {se} = {fixed(found.t[j], 2)}",
        "p": f"P(|t| > {fixed(abs(found.t[j]), 2)}) {_equals_p(found.p[j])}, on {df:,} df",
        "interval": f"estimate ± t({percent(result.spec.level)}) × SE = {estimate} ± "
        f"{number(result.critical_t)} × {se} = {interval(found.ci_low[j], found.ci_high[j])}",
    }
    meaning = _estimate_meaning(result, column) if key == "estimate" and column.parts else ""
    explanation = _explanation(key, formulas[key], column.label, meaning)
    level = result.spec.level
    if key != "estimate" and result.spec.errors.kind is not ErrorKind.CLASSICAL:
        call = f"coefci(fit, level = {level:g}, " if key == "interval" else "coeftest(fit, "
        return replace(explanation, excel=NO_EXCEL, r=f"lmtest::{call}vcov. = a matrix from sandwich)")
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
    return f"The change in {formula.target.label} as {variable.label} rises by {step}{ending}"


def explain_term(diagnostics: Diagnostics, key: str, i: int) -> Explanation:
    """Row `i` of the table called anova1, anova2, vif or standardised."""
    result = diagnostics.result
    if key == "standardised":
        j = i + int(result.spec.formula.intercept)
        estimate, beta = result.coefficients.estimate[j], diagnostics.standardised[j]
        ratio = number(beta / estimate) if estimate else "the ratio"
        formula = f"estimate × SD of term / SD of target = {number(estimate)} × {ratio} = {fixed(beta, 3)}"
        return _explanation(key, formula, result.coefficients.labels[j])
    label = term_label(result.spec.formula.terms[i])
    if key == "vif" and (vif := diagnostics.vif):
        formula = f"1 / (1 − R² on the other terms) = 1 / (1 − {share(1 - 1 / vif.gvif[i])})"
        formula = formula if vif.df[i] == 1 else f"the generalised VIF over {vif.df[i]:,} columns"
        return _explanation(key, f"{formula} = {number(vif.gvif[i], 3)}", label)
    table = getattr(diagnostics, key)
    formula = _f_formula(result, table.ss[i], int(table.df[i]), table.f[i])
    return _explanation(key, f"F = {formula}, p {_equals_p(table.p[i])}", label)


def _weight(result: Result) -> str:
    return "" if result.weights is None else "weight × "


def _f_formula(result: Result, explained: float, df: int, f: float) -> str:
    if result.spec.errors.kind is not ErrorKind.CLASSICAL:
        return f"Wald statistic / {df:,} df, with errors {errors_name(result)} = {number(f)}"
    return (
        f"(explained SS / its df) / (RSS / df) = ({number(explained)} / {df:,}) / "
        f"({number(result.summary.rss)} / {result.df_resid:,}) = {number(f)}"
    )


def _equals_p(p: float) -> str:
    return p_value(p) if p < 0.001 else f"= {p_value(p)}"


def _explanation(key: str, formula: str, of: str = "", meaning: str = "") -> Explanation:
    title, usual, excel, r = GLOSSARY[key]
    formula = "Undefined for this fit." if formula.endswith(UNDEFINED) else formula
    return Explanation(f"{title}: {of}" if of else title, meaning or usual, formula, excel, r)
