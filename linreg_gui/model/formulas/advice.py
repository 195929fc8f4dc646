"""What to type in place of the things that R and patsy accept in a formula, and Linreg does not."""

from __future__ import annotations

import re

from .expression import BARE_NAME
from .operators import FUNCTIONS

EXAMPLE = "Write it like y ~ a + b, with backticks round names that have spaces or signs: `unit price`."
USE_I = "Put arithmetic inside I(), as in I(x**2) or I(a/b)."
NESTING = "For b within a, write a + a:b."

_FIRST_ARGUMENTS = re.compile(
    rf"\s*(`[^`]{{1,60}}`|{BARE_NAME})\s*(?=[,)])(?:,\s*(?:degree\s*=\s*)?([2-5])\b)?"
)
_AS_A_COLUMN = "Make that a column first, with New column or --column"
_REFERENCE = "Write the column alone, and choose its reference level from the button beside the feature."
# {x} stands for the first argument, and {powers} for its polynomial.
_FOR_FUNCTIONS = {
    ("poly",): "Write {powers}, which fits the same curve.",
    ("bs", "s"): "For a flexible curve, write spline({x}, 4).",
    (
        "scale",
        "center",
        "standardize",
    ): "Write {x} alone. Standardised coefficients are among the statistics.",
    ("relevel", "Treatment"): _REFERENCE,
    ("offset",): "Take it off the target instead, as in I(y - {x}) ~ a.",
    ("as.numeric", "as.integer"): "Write {x} alone. The Data view sets whether a column holds numbers.",
    ("interaction",): "Write a*b.",
    ("lm", "ols"): "Type only the formula, as in y ~ a + b.",
    ("cbind",): "Fit one target at a time.",
    ("Q",): "Put backticks round the name: `unit price`.",
    (
        "cut",
        "ifelse",
        "diff",
        "lag",
        "change",
        "if",
        "year",
        "quarter",
        "month",
        "weekday",
        "hour",
    ): f"{_AS_A_COLUMN}.",
}
_FOR_SIGNS = {
    (">", "<", "==", "!="): f"{_AS_A_COLUMN}. To fit only some rows, use a filter.",
    ("%in%",): NESTING,
    ("|",): "There are no random effects. Add the group as a feature, or cluster the standard errors by it.",
    ("$",): "Write the column's name alone.",
    ("=",): "Put ~ between the target and the features, as in y ~ a + b.",
}
_FOR_SECOND_ARGUMENTS = {"log": "For another base, write log2(x) or log10(x).", "C": _REFERENCE}


def for_function(name: str, arguments: str) -> str:
    """`arguments` is the text that follows the opening bracket."""
    found = _FIRST_ARGUMENTS.match(arguments[:100])
    x, degree = (found[1], int(found[2] or 2)) if found else ("x", 2)
    powers = " + ".join([x, *(f"I({x}^{power})" for power in range(2, degree + 1))])
    usual = f"Use {', '.join(FUNCTIONS)}, spline, C or I."
    advice = next((text for names, text in _FOR_FUNCTIONS.items() if name in names), usual)
    return f"There is no function {name[:40]}(). {advice.format(x=x, powers=powers)}"


def for_sign(text: str, function: str) -> str:
    """`text` starts with the sign, which stands inside `function` unless that is empty."""
    if text.startswith(",") and function:
        return f"{function}() takes one value. {_FOR_SECOND_ARGUMENTS.get(function, '')}".rstrip()
    for signs, advice in _FOR_SIGNS.items():
        if sign := next(filter(text.startswith, signs), None):
            return f"The formula cannot contain {sign}. {advice}"
    return f"The formula cannot contain {text[:20]} there. {EXAMPLE}"
