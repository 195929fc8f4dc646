"""The model in R, whose `lm` codes categories and drops redundant columns as the app does."""

from __future__ import annotations

import re
import unicodedata
from itertools import starmap

from linreg_gui.files.export.csv_out import as_inert
from linreg_gui.files.export.rows import FITTED, export_names
from linreg_gui.model.design.coding import Coding
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.shaping.recipes import unused_name
from linreg_gui.model.table import Kind

from .arithmetic import arithmetic, steps, worked_again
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
        again = worked_again(result, name, "r")
        return define(name, arithmetic(again, as_numbers, "r") if again else as_numbers(name))

    def as_numbers(name: str) -> str:
        cells = f'chartr(",", ".", {text(name)})' if decimal == "," else text(name)
        cells = f'sub("%", "", {cells})' if result.table[name].percent_sign else cells
        code = {
            Kind.DATE: f'(as.numeric(as.POSIXct({text(name)}, tz = "UTC")) / 86400)',
            Kind.BOOLEAN: f'as.numeric({text(name)} == "TRUE")',
        }
        return code.get(result.table[name].kind, f"as.numeric({cells})")

    def spell(variable: Expr, level: str | None = None) -> str:
        if (levels := coding.levels.get(variable)) is None:
            code = arithmetic(variable, numbers, "r", nested=True)
            return f"I{code}" if code.startswith("(") else code
        name, cells = variable.columns[0], text(names.labels[variable])
        if level is not None:
            return define(f"{name} {level}", f"as.numeric({cells} == {_label(level)})")
        return define(name, f"factor({cells}, levels = c({', '.join(map(_label, levels))}))")

    def in_order(name: str) -> str:
        if not result.table[name].is_category:
            return f"data${numbers(name)}"
        return f"match({text(name)}, c({', '.join(map(_label, result.table[name].levels))}))"

    goal, event = spec.formula.target, result.event
    if event is None:
        target = spell(goal)
    elif not goal.is_computed and not result.table[goal.columns[0]].is_number:
        target = define(event.label, f"as.numeric({text(goal.columns[0])} == {_label(event.level)})")
    else:
        target = (
            f"as.numeric({spell(goal) if goal.is_computed else numbers(goal.columns[0])} == {event.level})"
        )
    wide = coding.absorbed if coding.width > MAX_COEFFICIENTS else None
    as_written = _r_codes_alike(coding) and coding.pieces == coding.terms
    if as_written and not wide and not (coding.absorbed and result.aliasing):
        terms = [":".join(map(spell, entry.term)) for entry in coding.terms]
    else:
        positions = coding.unabsorbed if wide else range(coding.width)
        kept = (coding.coefficients[j] for j in positions if result.kept[j])
        terms = [":".join(starmap(spell, column.parts)) for column in kept if column.parts]
    formula = f"{target} ~ {' + '.join(terms) or '1'}{'' if spec.formula.intercept else ' - 1'}"
    weights = None if spec.weights is None or result.counts is not None else numbers(spec.weights)
    if wide:
        formula += f" | {define(wide.variable.columns[0], text(names.labels[wide.variable]))}"
    groups = spec.errors.cluster or spec.errors.panel
    # sandwich's vcovPL miscounts the groups unless the longest has the highest number.
    numbered = "as.integer(reorder(factor({0}), {0}, length))"
    group = define(f"{groups} group", numbered.format(text(groups))) if groups else ""
    arranged = []
    if keys := [*([f"data${group}"] if spec.errors.panel else []), *map(in_order, spec.errors.time)]:
        arranged += [
            "# Newey-West needs the rows in order.",
            f"data <- data[order({', '.join(keys)}), , drop = FALSE]",
        ]
    if result.counts is not None:
        arranged += [
            "# Each row counts this many times.",
            f"data <- data[rep(seq_len(nrow(data)), as.numeric({text(names.counts)})), , drop = FALSE]",
        ]
    lines = [
        "# Fits the model from Linreg to its exported rows. Run it in the folder that holds them.",
        *steps(result, "steps <- c({})", _string),
        f'rows <- read.csv({_string(rows_file)}, sep = {_string(separator)}, encoding = "UTF-8",',
        '                 colClasses = "character", na.strings = character(), check.names = FALSE)',
        f'rows <- rows[{text(names.status)} == "{FITTED}", ]',
        "",
        "data <- data.frame(",
        ",\n".join(f"  {name} = {code}" for code, name in variables.items()),
        ")",
        *arranged,
        "",
        *(_absorbing_fit if wide else _plain_fit)(result, formula, weights, group),
    ]
    return "\n".join(lines) + "\n"


def _plain_fit(result: Result, formula: str, weights: str | None, group: str) -> list[str]:
    spec, weighted = result.spec, f", weights = {weights}" if weights else ""
    if result.has_squares:
        function, options, intervals = "lm", f"tol = {1e-11 if result.aliasing else 0}", "confint"
        lines = ["# R's usual tolerance drops some columns that can be estimated."]
    else:
        function, options, intervals = "glm", "family = binomial, epsilon = 1e-14", "confint.default"
        lines = []
    lines.append(f"fit <- {function}({formula}, data = data{weighted}, {options})")
    if spec.errors.is_classical:
        return [*lines, "print(summary(fit))", f"print({intervals}(fit, level = {spec.level!r}))"]
    orthogonal, lag = spoils_robust_errors(result), result.covariance.lag or 0
    of, of_group = "orthogonal" if orthogonal else "fit", f"cluster = data${group}"
    errors = {
        ErrorKind.CLUSTER: f'vcovCL({of}, {of_group}, type = "HC1")',
        ErrorKind.NEWEY_WEST: f"vcovPL({of}, {of_group}, lag = {lag}, adjust = FALSE, aggregate = FALSE, "
        f"order.by = ave(data${group}, data${group}, FUN = seq_along))"
        if group
        else f"NeweyWest({of}, lag = {lag}, prewhite = FALSE)",
    }.get(spec.errors.kind, f'vcovHC({of}, type = "{spec.errors.kind}")')
    through_orthogonal_columns = [
        "  # The columns overlap so much that sandwich needs them made orthogonal.",
        "  kept <- !is.na(coef(fit))",
        "  parts <- qr(model.matrix(fit)[, kept], tol = 0)",
        "  y <- model.response(model.frame(fit))",
        f"  orthogonal <- {function}(y ~ qr.Q(parts) - 1, weights = weights(fit), {options})",
        "  back <- backsolve(qr.R(parts), diag(sum(kept)))",
        f"  se <- setNames(sqrt(diag(back %*% sandwich::{errors} %*% t(back))), names(which(kept)))",
    ]
    return [
        *lines,
        "print(coef(fit))",
        'if (requireNamespace("sandwich", quietly = TRUE)) {',
        *(through_orthogonal_columns if orthogonal else [f"  se <- sqrt(diag(sandwich::{errors}))"]),
        "  print(cbind(Estimate = coef(fit)[names(se)], SE = se))",
        "} else message(\"For the standard errors, first run install.packages('sandwich')\")",
    ]


def _absorbing_fit(result: Result, formula: str, weights: str | None, group: str) -> list[str]:
    known = {ErrorKind.CLASSICAL: '"iid"', ErrorKind.HC1: '"hetero"', ErrorKind.CLUSTER: f"~{group}"}
    errors = known.get(result.spec.errors.kind)
    call = (
        f"feols({formula}" if result.has_squares else f"feglm({formula}, family = binomial, glm.tol = 1e-12"
    )
    adjusted = "TRUE" if result.has_squares or not result.spec.errors.is_classical else "FALSE"
    weighted = f", weights = ~{weights}" if weights else ""
    return [
        "# There are too many levels for lm. If need be, first run install.packages('fixest').",
        *(
            []
            if errors
            else ["# fixest does not work out this model's kind of errors as Linreg does. These are HC1."]
        ),
        f"fit <- fixest::{call}, data = data{weighted},",
        f'  vcov = {errors or repr("hetero")}, ssc = fixest::ssc({adjusted}, "full"), fixef.rm = "none")',
        "print(fit)",
    ]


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
    return unused_name(base, taken, "_")
