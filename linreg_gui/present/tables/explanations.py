"""A statistic's or a coefficient's entry in the glossary, with its formula in this data's numbers."""

from __future__ import annotations

from dataclasses import replace

from linreg_gui.model.design.coding import Coefficient
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.formatting.logarithms import unlogged
from linreg_gui.present.formatting.numbers import (
    UNDEFINED,
    equals_p,
    fixed,
    interval,
    number,
    percent,
)
from linreg_gui.present.formatting.quantities import difference

from .glossary import GLOSSARY, NO_EXCEL, WEIGHTED, Explanation
from .statistics import fit_statistics
from .text_table import errors_name

COEFFICIENT_KEYS = ("estimate", "se", "t", "p", "interval")


def explain_statistic(result: Result, key: str) -> Explanation:
    return explanation(result, key, fit_statistics(result)[key].formula)


def explain_coefficient(result: Result, j: int, key: str) -> Explanation:
    """`key` is one of COEFFICIENT_KEYS, and `j` the coefficient's position."""
    words, column, level = words_for(result), result.coding.coefficients[j], result.spec.level
    meaning = ""
    if key == "estimate" and column.parts:
        ratio = number(unlogged(result.coefficients.estimate[j]))
        meaning = _estimate_meaning(result, column) + words.estimate_remark.format(ratio=ratio)
    usual = explanation(result, key, _coefficient_formulas(result, j)[key], column.label, meaning)
    if key != "estimate" and not result.spec.errors.is_classical:
        call = f"coefci(fit, level = {level:g}, " if key == "interval" else "coeftest(fit, "
        return replace(usual, excel=NO_EXCEL, r=f"lmtest::{call}vcov. = a matrix from sandwich)")
    if key == "interval":
        excel = usual.excel.replace("95%", percent(level))
        return replace(usual, excel=excel, r=f"{words.r_intervals}(fit, level = {level:g})")
    return usual


def _coefficient_formulas(result: Result, j: int) -> dict[str, str]:
    found, df = result.coefficients, result.covariance.df
    estimate, se = number(found.estimate[j]), number(found.se[j])
    words, letter = words_for(result), result.statistic_name
    own_error = f"from the residuals row by row, {errors_name(result)}"
    if result.spec.errors.is_classical:
        own_error = words.classical_error.format(
            products="X′X" if result.weights is None else "X′WX",
            sigma=number(result.summary.sigma),
            factor=number(float(result.unscaled_errors[j])),
        )
    return {
        "estimate": f"the value that makes {words.least} smallest ({number(result.deviance)}) = {estimate}",
        "se": f"{own_error} = {se}",
        "t": f"estimate / SE = {estimate} / {se} = {fixed(found.t[j], 2)}",
        "p": f"P(|{letter}| > {fixed(abs(found.t[j]), 2)}) {equals_p(found.p[j])}"
        + (f", on {df:,} df" if letter == "t" else ""),
        "interval": f"estimate ± {letter}({percent(result.spec.level)}) × SE = {estimate} ± "
        f"{number(result.critical_t)} × {se} = {interval(found.ci_low[j], found.ci_high[j])}",
    }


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
    ending = f"{_where_partners_rest(result, variable)}, with the other terms held fixed."
    if base:
        return f"How far this level lies above {base[variable]}{ending}"
    if not measured:
        return f"The intercept for this level{ending}"
    own = result.plain_column(variable)
    step = difference(1, None if own and own.is_yes_no else own)
    target = words_for(result).slope_of.format(result.target_label)
    return f"The change in {target} as {variable.label} rises by {step}{ending}"


def _where_partners_rest(result: Result, variable: Expr) -> str:
    """A main effect holds where the variables that it interacts with are at 0 or their reference level."""
    terms, levels = result.spec.formula.terms, result.coding.levels
    partners = dict.fromkeys(v for term in terms if variable in term for v in term if v != variable)
    settings = [f"{v.label} is {levels[v][0] if v in levels else 0}" for v in partners]
    return f" where {listed(settings)}" if settings else ""


def explanation(result: Result, key: str, formula: str, of: str = "", meaning: str = "") -> Explanation:
    words = words_for(result)
    title, usual, *_, r = (GLOSSARY | words.glossary)[key]
    excel = GLOSSARY[key][2] if words.is_in_excel else NO_EXCEL
    if result.precisions is not None:
        usual = WEIGHTED.get(key, usual)
    formula = "Undefined for this fit." if formula.endswith(UNDEFINED) else formula
    return Explanation(f"{title}: {of}" if of else title, meaning or usual, formula, excel, r)
