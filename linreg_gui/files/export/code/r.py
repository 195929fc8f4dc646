"""The model in R, whose `lm` codes categories and drops redundant columns as the app does."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import starmap
from typing import NamedTuple

from linreg_gui.files.export.csv_out import as_inert
from linreg_gui.files.export.rows import FITTED, export_names
from linreg_gui.model.design.coding import CodedTerm, Coding
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.shaping.recipes import unused_name

from .arithmetic import arithmetic, is_event_text, steps, target_numbers, worked_again
from .conditioning import spoils_robust_errors

_RESERVED = re.compile(
    r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA(_\w+)?|stringsAsFactors"
)


class _Calls(NamedTuple):
    """How R fits one family: with base R, and with fixest."""

    function: str
    options: str
    intervals: str
    absorbing: str
    # Whether fixest is to adjust classical errors for the degrees of freedom.
    adjusted: str


_CALLS = {
    "linear": _Calls("lm", "tol = {tolerance}", "confint", "feols({}", "TRUE"),
    "logistic": _Calls(
        "glm",
        "family = binomial, epsilon = 1e-14",
        "confint.default",
        "feglm({}, family = binomial, glm.tol = 1e-12",
        "FALSE",
    ),
}


def r_script(result: Result, rows_file: str, separator: str = ",", decimal: str = ".") -> str:
    spec, frame = result.spec, _Frame(result, decimal)
    # Past this many coefficients, only fixest can fit the model.
    wide = result.coding.absorbed if result.coding.width > MAX_COEFFICIENTS else None
    formula = _formula(result, frame, wide)
    weights = frame.numbers(spec.weights) if spec.weights and result.counts is None else None
    groups = spec.errors.cluster or spec.errors.panel
    group = frame.groups(groups) if groups else ""
    # This may define more variables, so it comes before they are listed.
    arranging = list(_arranging(result, frame, group))
    lines = [
        "# Fits the model from Linreg to its exported rows. Run it in the folder that holds them.",
        *steps(result, "steps <- c({})", _string),
        f'rows <- read.csv({_string(rows_file)}, sep = {_string(separator)}, encoding = "UTF-8",',
        '                 colClasses = "character", na.strings = character(), check.names = FALSE)',
        f'rows <- rows[{_text(frame.names.status)} == "{FITTED}", ]',
        "",
        "data <- data.frame(",
        ",\n".join(f"  {name} = {code}" for code, name in frame.variables.items()),
        ")",
        *arranging,
        "",
        *(_absorbing_fit if wide else _plain_fit)(result, formula, weights, group),
    ]
    return "\n".join(lines) + "\n"


def _text(name: str) -> str:
    return f"rows[[{_label(name)}]]"


def _labels(levels: Iterable[str]) -> str:
    return f"c({', '.join(map(_label, levels))})"


class _Frame:
    """The script's data frame. Spelling a value defines the variables that it needs."""

    def __init__(self, result: Result, decimal: str) -> None:
        self.result, self.names, self.decimal = result, export_names(result), decimal
        # What each variable is called, by the code that makes it.
        self.variables: dict[str, str] = {}

    def define(self, name: str, code: str) -> str:
        if code not in self.variables:
            self.variables[code] = _identifier(name, set(self.variables.values()))
        return self.variables[code]

    def numbers(self, name: str) -> str:
        again = worked_again(self.result, name, "r")
        return self.define(
            name, arithmetic(again, self._as_numbers, "r") if again else self._as_numbers(name)
        )

    def spell(self, variable: Expr, level: str | None = None) -> str:
        if (levels := self.result.coding.levels.get(variable)) is None:
            code = arithmetic(variable, self.numbers, "r", nested=True)
            return f"I{code}" if code.startswith("(") else code
        name, cells = variable.columns[0], _text(self.names.labels[variable])
        if level is not None:
            return self.define(f"{name} {level}", f"as.numeric({cells} == {_label(level)})")
        return self.define(name, f"factor({cells}, levels = {_labels(levels)})")

    def target(self) -> str:
        event = self.result.event
        if event and is_event_text(self.result):
            return self.define(
                event.label, f"as.numeric({_text(event.target.columns[0])} == {_label(event.level)})"
            )
        values = self.spell(target_numbers(self.result))
        return f"as.numeric({values} == {event.level})" if event else values

    def groups(self, name: str) -> str:
        # sandwich's vcovPL miscounts the groups unless the longest has the highest number.
        return self.define(
            f"{name} group", f"as.integer(reorder(factor({_text(name)}), {_text(name)}, length))"
        )

    def sort_key(self, name: str) -> str:
        column = self.result.table[name]
        return (
            f"match({_text(name)}, {_labels(column.levels)})"
            if column.is_category
            else f"data${self.numbers(name)}"
        )

    def _as_numbers(self, name: str) -> str:
        column, cells = self.result.table[name], _text(name)
        if column.is_date:
            return f'(as.numeric(as.POSIXct({cells}, tz = "UTC")) / 86400)'
        if column.is_boolean:
            return f'as.numeric({cells} == "TRUE")'
        cells = f'chartr(",", ".", {cells})' if self.decimal == "," else cells
        return f'as.numeric(sub("%", "", {cells}))' if column.percent_sign else f"as.numeric({cells})"


def _formula(result: Result, frame: _Frame, wide: CodedTerm | None) -> str:
    """By its terms where R would code them as the app does, and otherwise column by column."""
    coding, target = result.coding, frame.target()
    as_written = _r_codes_alike(coding) and coding.pieces == coding.terms
    if as_written and not wide and not (coding.absorbed and result.aliasing):
        terms = [":".join(map(frame.spell, entry.term)) for entry in coding.terms]
    else:
        positions = coding.unabsorbed if wide else range(coding.width)
        kept = (coding.coefficients[j] for j in positions if result.kept[j])
        terms = [":".join(starmap(frame.spell, column.parts)) for column in kept if column.parts]
    formula = f"{target} ~ {' + '.join(terms) or '1'}{'' if result.has_intercept else ' - 1'}"
    if wide:
        formula += f" | {frame.define(wide.variable.columns[0], _text(frame.names.labels[wide.variable]))}"
    return formula


def _arranging(result: Result, frame: _Frame, group: str) -> Iterator[str]:
    errors = result.spec.errors
    keys = [*([f"data${group}"] if errors.panel else []), *map(frame.sort_key, errors.time)]
    if keys:
        yield "# Newey-West needs the rows in order."
        yield f"data <- data[order({', '.join(keys)}), , drop = FALSE]"
    if result.counts is not None:
        yield "# Each row counts this many times."
        counts = f"as.numeric({_text(frame.names.counts)})"
        yield f"data <- data[rep(seq_len(nrow(data)), {counts}), , drop = FALSE]"


def _plain_fit(result: Result, formula: str, weights: str | None, group: str) -> list[str]:
    spec, weighted = result.spec, f", weights = {weights}" if weights else ""
    function, options, intervals, *_ = _CALLS[result.family.name]
    options = options.format(tolerance=1e-11 if result.aliasing else 0)
    lines = ["# The tolerance is tighter than R's usual one, which can cost a column or some digits."]
    lines += [f"fit <- {function}({formula}, data = data{weighted}, {options})"]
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
    calls = _CALLS[result.family.name]
    call, adjusted = (
        calls.absorbing.format(formula),
        calls.adjusted if result.spec.errors.is_classical else "TRUE",
    )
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
