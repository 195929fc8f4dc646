"""The model in statsmodels. Each column of the design is spelt out, since patsy would code some otherwise."""

from __future__ import annotations

import numpy as np

from linreg_gui.files.export.csv_out import as_inert
from linreg_gui.files.export.rows import FITTED, export_names
from linreg_gui.model.fitting.coding import Coefficient
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.table import Kind

from .arithmetic import arithmetic
from .conditioning import spoils_robust_errors

_ILL_CONDITIONED = 1e9


def python_script(result: Result, rows_file: str, separator: str = ",", decimal: str = ".") -> str:
    spec, names = result.spec, export_names(result)

    def text(name: str) -> str:
        return f"rows[{as_inert(name)!r}]"

    def numbers(name: str) -> str:
        kind = result.table[name].kind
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

    kept = [c for c, keep in zip(result.coding.coefficients, result.kept, strict=True) if keep]
    # Two coefficients can share a label, but never a name.
    distinct = len({c.label for c in kept}) == len(kept)
    scaled = bool(kept) and result.condition_number > _ILL_CONDITIONED
    orthogonal = scaled or spoils_robust_errors(result)
    data = "y, Q" if orthogonal else "y, X"
    model = f"OLS({data})" if spec.weights is None else f"WLS({data}, weights={numbers(spec.weights)})"
    errors = {
        ErrorKind.CLASSICAL: "",
        ErrorKind.CLUSTER: f", cov_type='cluster', cov_kwds={{'groups': {text(spec.errors.cluster or '')}"
        ".factorize()[0]}",
        ErrorKind.NEWEY_WEST: f", cov_type='HAC', cov_kwds={{'maxlags': {result.covariance.lag or 0}}}",
    }.get(spec.errors.kind, f", cov_type='{spec.errors.kind}'")
    dropped = len(kept) < result.coding.width
    lines = [
        "# Fits the model from Linreg to its exported rows. Run it in the folder that holds them.",
        "import numpy as np",
        "import pandas as pd",
        "import statsmodels.api as sm",
        "",
        f"rows = pd.read_csv({rows_file!r}, sep={separator!r}, dtype=str, keep_default_na=False)",
        f"rows = rows[{text(names.status)} == {FITTED!r}]",
        "",
        f"y = {part(spec.formula.target, None, True)}.rename({spec.formula.target.label!r})",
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
    return "\n".join([*lines, *_fit_and_print(result, model, errors, orthogonal)]) + "\n"


def _fit_and_print(result: Result, model: str, errors: str, orthogonal: bool) -> list[str]:
    if not result.covariance.defined:
        remark = "# The standard errors are undefined for this model."
        estimates = "pd.Series(back @ fit.params, X.columns)" if orthogonal else "fit.params"
        return [f"fit = sm.{model}.fit()", remark, f"print({estimates})"]
    fit, alpha = f"fit = sm.{model}.fit(use_t=True{errors})", f"{1 - result.spec.level:.6g}"
    # With robust errors the summary's F test can raise, which would take the coefficients with it.
    if not (errors or orthogonal) and np.isfinite(result.summary.f):
        return [fit, f"print(fit.summary(alpha={alpha}))"]
    return [
        fit,
        f"each = fit.t_test({'back' if orthogonal else 'np.eye(X.shape[1])'})",
        f"low, high = each.conf_int({alpha}).T",
        "table = pd.DataFrame({'coef': each.effect, 'std err': each.sd.ravel()}, index=X.columns)",
        "print(table.assign(low=low, high=high, p=each.pvalue).to_string())",
    ]
