"""A statistic's or a coefficient's entry in the glossary, with its formula in this data's numbers."""

from __future__ import annotations

import math
from dataclasses import replace

from linreg_gui.model.design.coding import Coefficient
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.family_words import words_for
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
from .logistic_glossary import LOGISTIC_GLOSSARY
from .statistics import fit_statistics
from .text_table import errors_name

COEFFICIENT_KEYS = ("estimate", "se", "t", "p", "interval")


def explain_statistic(result: Result, key: str) -> Explanation:
    return explanation(result, key, fit_statistics(result)[key].formula)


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
    usual, level = explanation(result, key, formulas[key], column.label, meaning), result.spec.level
    if key != "estimate" and not result.spec.errors.is_classical:
        call = f"coefci(fit, level = {level:g}, " if key == "interval" else "coeftest(fit, "
        return replace(usual, excel=NO_EXCEL, r=f"lmtest::{call}vcov. = a matrix from sandwich)")
    if key != "interval":
        return usual
    if not result.has_squares:
        return replace(usual, r=f"confint.default(fit, level = {level:g})")
    ends = f"Lower {percent(level)}, Upper {percent(level)}"
    return replace(usual, excel=ends, r=f"confint(fit, level = {level:g})")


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
    target = f"the log odds of {result.target_label}" if result.link.curved else formula.target.label
    return f"The change in {target} as {variable.label} rises by {step}{ending}"


def explanation(result: Result, key: str, formula: str, of: str = "", meaning: str = "") -> Explanation:
    if result.has_squares:
        title, usual, excel, r = GLOSSARY[key]
    else:
        (title, usual, *_, r), excel = (GLOSSARY | LOGISTIC_GLOSSARY)[key], NO_EXCEL
    if result.precisions is not None:
        usual = WEIGHTED.get(key, usual)
    formula = "Undefined for this fit." if formula.endswith(UNDEFINED) else formula
    return Explanation(f"{title}: {of}" if of else title, meaning or usual, formula, excel, r)
