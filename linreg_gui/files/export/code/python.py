"""The model in statsmodels. Each column of the design is spelt out, since patsy would code some otherwise."""

from __future__ import annotations

import math

from linreg_gui.files.export.csv_out import as_inert
from linreg_gui.files.export.rows import FITTED, export_names
from linreg_gui.model.design.coding import Coefficient
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import MAX_COEFFICIENTS
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Kind

from .arithmetic import arithmetic, steps, worked_again
from .conditioning import spoils_estimates, spoils_robust_errors


def python_script(result: Result, rows_file: str, separator: str = ",", decimal: str = ".") -> str:
    spec, names = result.spec, export_names(result)
    if result.coding.width > MAX_COEFFICIENTS:
        raise Refusal(
            f"statsmodels would need all {result.coding.width:,} columns of this model in memory. "
            "Copy it as R, whose fixest package absorbs the levels."
        )

    def text(name: str) -> str:
        return f"rows[{as_inert(name)!r}]"

    def numbers(name: str) -> str:
        kind = result.table[name].kind
        if again := worked_again(result, name, "python"):
            return f"pd.Series({arithmetic(again, numbers, 'python')}, rows.index, float)"
        if kind is Kind.DATE:
            # pandas refuses early years, and a column in which only some times have a fraction.
            return f"{text(name)}.map(lambda day: np.datetime64(day, 'ms').astype(float) / 86_400_000)"
        if kind is Kind.BOOLEAN:
            return f"{text(name)}.eq('TRUE').astype(float)"
        cells = text(name) + (".str.rstrip('%')" if result.table[name].percent_sign else "")
        return cells + (".str.replace(',', '.')" if decimal == "," else "") + ".astype(float)"

    def part(variable: Expr, level: str | None, nested: bool) -> str:
        if level is None:
            return arithmetic(variable, numbers, "python", nested)
        return f"{text(names.labels[variable])}.eq({as_inert(level)!r}).astype(float)"

    def column(coefficient: Coefficient) -> str:
        parts = coefficient.parts
        return " * ".join(part(variable, level, len(parts) > 1) for variable, level in parts) or "1.0"

    def in_order(name: str) -> str:
        """Numbers that sort the rows by the column."""
        levels = result.table[name].levels
        if not result.table[name].is_category:
            return numbers(name)
        return f"pd.Categorical({text(name)}, {list(map(as_inert, levels))!r}).codes"

    target = spec.formula.target
    if result.event is None:
        y = part(target, None, True)
    elif not target.is_computed and not result.table[target.columns[0]].is_number:
        y = f"{text(target.columns[0])}.eq({as_inert(result.event.level)!r}).astype(float)"
    else:
        values = part(target, None, True) if target.is_computed else numbers(target.columns[0])
        y = f"{values}.eq({result.event.level}).astype(float)"
    panel = None if spec.errors.panel is None else f"{text(spec.errors.panel)}.factorize()[0]"
    arranged = []
    if keys := [*map(in_order, reversed(spec.errors.time)), *filter(None, [panel])]:
        arranged += [
            "# Newey-West needs the rows in order.",
            f"rows = rows.iloc[np.lexsort([{', '.join(keys)}])]",
        ]
    if result.counts is not None:
        counts = f"{text(names.counts)}.astype(int)"
        arranged += [
            "# Each row counts this many times.",
            f"rows = rows.loc[rows.index.repeat({counts})].reset_index(drop=True)",
        ]
    weights = numbers(spec.weights) if spec.weights is not None and result.counts is None else ""

    kept = [c for c, keep in zip(result.coding.coefficients, result.kept, strict=True) if keep]
    # Two coefficients can share a label, but never a name.
    distinct = len({c.label for c in kept}) == len(kept)
    orthogonal = spoils_estimates(result) or spoils_robust_errors(result)
    x, lag = "Q" if orthogonal else "X", result.covariance.lag or 0
    errors = {
        ErrorKind.CLASSICAL: "",
        ErrorKind.CLUSTER: f", cov_type='cluster', cov_kwds={{'groups': {text(spec.errors.cluster or '')}"
        ".factorize()[0]}",
        ErrorKind.NEWEY_WEST: f", cov_type='HAC', cov_kwds={{'maxlags': {lag}}}"
        if panel is None
        else f", cov_type='hac-panel', cov_kwds={{'groups': {panel}, 'maxlags': {lag}, "
        "'use_correction': False, 'df_correction': False}",
    }.get(spec.errors.kind, f", cov_type='{spec.errors.kind}'")
    dropped = len(kept) < result.coding.width
    lines = [
        "# Fits the model from Linreg to its exported rows. Run it in the folder that holds them.",
        "import numpy as np",
        "import pandas as pd",
        "import statsmodels.api as sm",
        "",
        *steps(result, "steps = [{}]", repr),
        f"rows = pd.read_csv({rows_file!r}, sep={separator!r}, dtype=str, keep_default_na=False)",
        f"rows = rows[{text(names.status)} == {FITTED!r}]",
        *arranged,
        "",
        f"y = {y}.rename({result.target_label!r})",
        *(["# Columns that the others already determine are left out."] if dropped else []),
        "X = pd.DataFrame({",
        *(f"    {(c.label if distinct else c.name)!r}: {column(c)}," for c in kept),
        "}, index=rows.index)",
        "",
    ]
    if orthogonal:
        lines += [
            "# The columns overlap or differ in size so much that statsmodels needs them made orthogonal.",
            "Q, R = np.linalg.qr(X)",
            "back = np.linalg.inv(R)",
        ]
    model = f"WLS(y, {x}, weights={weights})" if weights else f"OLS(y, {x})"
    if not result.has_squares:
        model = f"GLM(y, {x}, sm.families.Binomial(){weights and ', var_weights='}{weights})"
    if errors and not result.has_squares:
        lines += [
            f"logistic = sm.{model}.fit(tol=1e-12)",
            "# Only least squares has every kind of robust error, so the last step is fitted again.",
            f"working = {x} @ logistic.params + (y - logistic.mu) / (logistic.mu * (1 - logistic.mu))",
        ]
        model = f"WLS(working, {x}, weights=logistic.mu * (1 - logistic.mu){weights and ' * '}{weights})"
    return "\n".join([*lines, *_fit_and_print(result, model, errors, orthogonal)]) + "\n"


def _fit_and_print(result: Result, model: str, errors: str, orthogonal: bool) -> list[str]:
    if not result.covariance.defined:
        remark = "# The standard errors are undefined for this model."
        estimates = "pd.Series(back @ fit.params, X.columns)" if orthogonal else "fit.params"
        return [f"fit = sm.{model}.fit()", remark, f"print({estimates})"]
    options = (
        f"use_t={math.isfinite(result.covariance.df)}{errors}"
        if errors or result.has_squares
        else "tol=1e-12"
    )
    fit, alpha = f"fit = sm.{model}.fit({options})", f"{1 - result.spec.level:.6g}"
    # With robust errors the summary's F test can raise, which would take the coefficients with it.
    if not (errors or orthogonal) and (math.isfinite(result.summary.f) or not result.has_squares):
        return [fit, f"print(fit.summary(alpha={alpha}))"]
    return [
        fit,
        f"each = fit.t_test({'back' if orthogonal else 'np.eye(X.shape[1])'})",
        f"low, high = each.conf_int({alpha}).T",
        "table = pd.DataFrame({'coef': each.effect, 'std err': each.sd.ravel()}, index=X.columns)",
        "print(table.assign(low=low, high=high, p=each.pvalue).to_string())",
    ]
