"""The model in R, whose `lm` codes categories and drops redundant columns as the app does."""

from __future__ import annotations

import re
import unicodedata
from itertools import compress, starmap

from linreg_gui.files.export.csv_out import as_inert
from linreg_gui.files.export.rows import FITTED, export_names
from linreg_gui.model.fitting.coding import Coding
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.table import Kind

from .arithmetic import arithmetic
from .conditioning import spoils_robust_errors

_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+)?|stringsAsFactors"
)


def r_script(result: Result, rows_file: str, separator: str = ",", decimal: str = ".") -> str:
    spec, coding, names = result.spec, result.coding, export_names(result)
    # What each variable of the data frame is called, by the code that makes it.
    variables: dict[str, str] = {}

    def text(name: str) -> str:
        return f"rows[[{_label(name)}]]"

    def define(name: str, code: str) -> str:
        if code not in variables:
            variables[code] = _identifier(name, set(variables.values()))
        return variables[code]

    def numbers(name: str) -> str:
        cells = f'chartr(",", ".", {text(name)})' if decimal == "," else text(name)
        cells = f'sub("%", "", {cells})' if result.table[name].percent_sign else cells
        code = {
            Kind.DATE: f'as.numeric(as.POSIXct({text(name)}, tz = "UTC")) / 86400',
            Kind.BOOLEAN: f'as.numeric({text(name)} == "TRUE")',
        }
        return define(name, code.get(result.table[name].kind, f"as.numeric({cells})"))

    def spell(variable: Expr, level: str | None = None) -> str:
        if (levels := coding.levels.get(variable)) is None:
            code = arithmetic(variable, numbers, "r", nested=True)
            return f"I{code}" if code.startswith("(") else code
        name, cells = variable.columns[0], text(names.labels[variable])
        if level is not None:
            return define(f"{name} {level}", f"as.numeric({cells} == {_label(level)})")
        return define(name, f"factor({cells}, levels = c({', '.join(map(_label, levels))}))")

    target = spell(spec.formula.target)
    if _r_codes_alike(coding) and coding.pieces == coding.terms:
        terms = [":".join(map(spell, entry.term)) for entry in coding.terms]
    else:
        kept = compress(coding.coefficients, result.kept)
        terms = [":".join(starmap(spell, column.parts)) for column in kept if column.parts]
    formula = f"{target} ~ {' + '.join(terms) or '1'}{'' if spec.formula.intercept else ' - 1'}"
    weights = "" if spec.weights is None else f", weights = {numbers(spec.weights)}"
    orthogonal = spoils_robust_errors(result)
    of = "orthogonal" if orthogonal else "fit"
    errors = {
        ErrorKind.CLUSTER: f'vcovCL({of}, cluster = {text(spec.errors.cluster or "")}, type = "HC1")',
        ErrorKind.NEWEY_WEST: f"NeweyWest({of}, lag = {result.covariance.lag or 0}, prewhite = FALSE)",
    }.get(spec.errors.kind, f'vcovHC({of}, type = "{spec.errors.kind}")')
    through_orthogonal_columns = [
        "  # The columns overlap so much that sandwich needs them made orthogonal.",
        "  kept <- !is.na(coef(fit))",
        "  parts <- qr(model.matrix(fit)[, kept], tol = 0)",
        "  orthogonal <- lm(model.response(model.frame(fit)) ~ qr.Q(parts) - 1, weights = weights(fit))",
        "  back <- backsolve(qr.R(parts), diag(sum(kept)))",
        f"  se <- setNames(sqrt(diag(back %*% sandwich::{errors} %*% t(back))), names(which(kept)))",
    ]
    classical = ["print(summary(fit))", f"print(confint(fit, level = {spec.level!r}))"]
    robust = [
        "print(coef(fit))",
        'if (requireNamespace("sandwich", quietly = TRUE)) {',
        *(through_orthogonal_columns if orthogonal else [f"  se <- sqrt(diag(sandwich::{errors}))"]),
        "  print(cbind(Estimate = coef(fit)[names(se)], SE = se))",
        "} else message(\"For the standard errors, first run install.packages('sandwich')\")",
    ]
    lines = [
        "# Fits the model from Linreg to its exported rows. Run it in the folder that holds them.",
        f'rows <- read.csv({_string(rows_file)}, sep = {_string(separator)}, encoding = "UTF-8",',
        '                 colClasses = "character", na.strings = character(), check.names = FALSE)',
        f'rows <- rows[{text(names.status)} == "{FITTED}", ]',
        "",
        "data <- data.frame(",
        ",\n".join(f"  {name} = {code}" for code, name in variables.items()),
        ")",
        "",
        "# R's usual tolerance drops some columns that can be estimated.",
        f"fit <- lm({formula}, data = data{weights}, tol = {1e-11 if result.aliasing else 0})",
        *(classical if spec.errors.kind is ErrorKind.CLASSICAL else robust),
    ]
    return "\n".join(lines) + "\n"


def _r_codes_alike(coding: Coding) -> bool:
    """R refuses a factor with one level, and would take two factors of the same column for one."""
    columns = {variable.columns[0] for variable, levels in coding.levels.items() if len(levels) > 1}
    return len(columns) == len(coding.levels)


def _label(text: str) -> str:
    """As R reads it from the exported rows."""
    return _string(re.sub("\r\n?", "\n", as_inert(text)))


def _string(text: str) -> str:
    """In ASCII, so that it means the same whatever R's locale."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return '"' + re.sub(r"[^ -~]", lambda found: f"\\U{{{ord(found[0]):x}}}", escaped) + '"'


def _identifier(name: str, taken: set[str]) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    base = "_".join(re.findall("[A-Za-z0-9]+", plain))[:60]
    base = base if base[:1].isalpha() and not _RESERVED.fullmatch(base) else f"x_{base}".rstrip("_")
    return next(
        each for i in range(1, len(taken) + 2) if (each := f"{base}_{i}" if i > 1 else base) not in taken
    )
