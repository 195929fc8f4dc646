"""The model in statsmodels. Each column of the design is spelt out, since patsy would code some otherwise."""

from __future__ import annotations

import math
from collections.abc import Iterator
from itertools import compress

from linreg_gui.files.export.csv_out import as_inert
from linreg_gui.files.export.rows import FITTED, export_names
from linreg_gui.model.design.coding import Coefficient
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.refusal import Refusal

from .arithmetic import arithmetic, is_event_text, steps, target_numbers, worked_again
from .conditioning import spoils_estimates, spoils_robust_errors


def python_script(result: Result, rows_file: str, separator: str = ",", decimal: str = ".") -> str:
    if result.coding.width > MAX_COEFFICIENTS:
        raise Refusal(
            f"statsmodels would need all {result.coding.width:,} columns of this model in memory. "
            "Copy it as R, whose fixest package absorbs the levels."
        )
    rows = _Rows(result, decimal)
    lines = [
        "# Fits the model from Linreg to its exported rows. Run it in the folder that holds them.",
        "import numpy as np",
        "import pandas as pd",
        "import statsmodels.api as sm",
        "",
        *steps(result, "steps = [{}]", repr),
        f"rows = pd.read_csv({rows_file!r}, sep={separator!r}, dtype=str, keep_default_na=False)",
        f"rows = rows[{_text(rows.names.status)} == {FITTED!r}]",
        *_arranging(result, rows),
        "",
        f"y = {rows.target()}.rename({result.target_label!r})",
        *_design(result, rows),
        "",
        *_fitting(result, rows),
    ]
    return "\n".join(lines) + "\n"


def _text(name: str) -> str:
    return f"rows[{as_inert(name)!r}]"


def _is_level(name: str, level: str) -> str:
    return f"{_text(name)}.eq({as_inert(level)!r}).astype(float)"


class _Rows:
    """Code that makes the model's values from the exported rows, which are read as text."""

    def __init__(self, result: Result, decimal: str) -> None:
        self.result, self.names, self.decimal = result, export_names(result), decimal

    def numbers(self, name: str) -> str:
        column = self.result.table[name]
        if again := worked_again(self.result, name, "python"):
            return f"pd.Series({arithmetic(again, self.numbers, 'python')}, rows.index, float)"
        if column.is_date:
            # pandas refuses early years, and a column in which only some times have a fraction.
            return f"{_text(name)}.map(lambda day: np.datetime64(day, 'ms').astype(float) / 86_400_000)"
        if column.is_boolean:
            return _is_level(name, "TRUE")
        cells = _text(name) + (".str.rstrip('%')" if column.percent_sign else "")
        return cells + (".str.replace(',', '.')" if self.decimal == "," else "") + ".astype(float)"

    def column(self, coefficient: Coefficient) -> str:
        factors = (
            arithmetic(variable, self.numbers, "python", nested=len(coefficient.parts) > 1)
            if level is None
            else _is_level(self.names.labels[variable], level)
            for variable, level in coefficient.parts
        )
        return " * ".join(factors) or "1.0"

    def target(self) -> str:
        event = self.result.event
        if event and is_event_text(self.result):
            return _is_level(event.target.columns[0], event.level)
        values = arithmetic(target_numbers(self.result), self.numbers, "python", nested=True)
        return f"{values}.eq({event.level}).astype(float)" if event else values

    def sort_key(self, name: str) -> str:
        column = self.result.table[name]
        if not column.is_category:
            return self.numbers(name)
        return f"pd.Categorical({_text(name)}, {list(map(as_inert, column.levels))!r}).codes"


def _groups(name: str) -> str:
    return f"{_text(name)}.factorize()[0]"


def _arranging(result: Result, rows: _Rows) -> Iterator[str]:
    errors = result.spec.errors
    keys = [*map(rows.sort_key, reversed(errors.time)), *([_groups(errors.panel)] if errors.panel else [])]
    if keys:
        yield "# Newey-West needs the rows in order."
        yield f"rows = rows.iloc[np.lexsort([{', '.join(keys)}])]"
    if result.counts is not None:
        yield "# Each row counts this many times."
        counts = f"{_text(rows.names.counts)}.astype(int)"
        yield f"rows = rows.loc[rows.index.repeat({counts})].reset_index(drop=True)"


def _design(result: Result, rows: _Rows) -> Iterator[str]:
    kept = list(compress(result.coding.coefficients, result.kept))
    # Two coefficients can share a label, but never a name.
    distinct = len({c.label for c in kept}) == len(kept)
    if result.aliasing:
        yield "# Columns that the others already determine are left out."
    yield "X = pd.DataFrame({"
    yield from (f"    {(c.label if distinct else c.name)!r}: {rows.column(c)}," for c in kept)
    yield "}, index=rows.index)"


def _fitting(result: Result, rows: _Rows) -> Iterator[str]:
    orthogonal, errors = spoils_estimates(result) or spoils_robust_errors(result), _robust_options(result)
    if orthogonal:
        yield "# The columns overlap or differ in size so much that statsmodels needs them made orthogonal."
        yield "Q, R = np.linalg.qr(X)"
        yield "back = np.linalg.inv(R)"
    weights = rows.numbers(result.spec.weights) if result.spec.weights and result.counts is None else ""
    x, options = "Q" if orthogonal else "X", f"use_t={math.isfinite(result.covariance.df)}{errors}"
    if result.has_squares:
        model = f"WLS(y, {x}, weights={weights})" if weights else f"OLS(y, {x})"
    elif errors:
        yield f"logistic = sm.{_logistic(x, weights)}.fit(tol=1e-12)"
        yield "# Only least squares has every kind of robust error, so the last step is fitted again."
        yield f"working = {x} @ logistic.params + (y - logistic.mu) / (logistic.mu * (1 - logistic.mu))"
        model = f"WLS(working, {x}, weights=logistic.mu * (1 - logistic.mu){weights and ' * '}{weights})"
    else:
        model, options = _logistic(x, weights), "tol=1e-12"
    yield f"fit = sm.{model}.fit({options if result.covariance.defined else ''})"
    yield from _printing(result, orthogonal)


def _logistic(x: str, weights: str) -> str:
    return f"GLM(y, {x}, sm.families.Binomial(){weights and ', var_weights='}{weights})"


def _robust_options(result: Result) -> str:
    errors, lag = result.spec.errors, result.covariance.lag or 0
    if errors.cluster is not None:
        return f", cov_type='cluster', cov_kwds={{'groups': {_groups(errors.cluster)}}}"
    if errors.panel is not None:
        return (
            f", cov_type='hac-panel', cov_kwds={{'groups': {_groups(errors.panel)}, 'maxlags': {lag}, "
            "'use_correction': False, 'df_correction': False}"
        )
    if errors.kind is ErrorKind.NEWEY_WEST:
        return f", cov_type='HAC', cov_kwds={{'maxlags': {lag}}}"
    return "" if errors.is_classical else f", cov_type='{errors.kind}'"


def _printing(result: Result, orthogonal: bool) -> list[str]:
    if not result.covariance.defined:
        estimates = "pd.Series(back @ fit.params, X.columns)" if orthogonal else "fit.params"
        return ["# The standard errors are undefined for this model.", f"print({estimates})"]
    alpha = f"{1 - result.spec.level:.6g}"
    # The summary's test of all the features can raise, which would take the coefficients with it.
    if (
        result.spec.errors.is_classical
        and result.rank > result.has_intercept
        and result.dispersion
        and not orthogonal
    ):
        return [f"print(fit.summary(alpha={alpha}))"]
    return [
        f"each = fit.t_test({'back' if orthogonal else 'np.eye(X.shape[1])'})",
        f"low, high = each.conf_int({alpha}).T",
        "table = pd.DataFrame({'coef': each.effect, 'std err': each.sd.ravel()}, index=X.columns)",
        "print(table.assign(low=low, high=high, p=each.pvalue).to_string())",
    ]
