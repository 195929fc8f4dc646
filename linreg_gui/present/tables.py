"""Results as tables of text."""

from __future__ import annotations

from dataclasses import dataclass

from ..model.result import Result
from ..model.spec import ErrorKind
from .numbers import UNDEFINED, fixed, interval, number, p_value, percent, share


@dataclass(frozen=True)
class TextTable:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    # How many columns on the left hold names. The rest hold figures and align right.
    name_columns: int = 1

    def as_text(self) -> str:
        lines = (self.header, *self.rows)
        widths = [max(len(line[i]) for line in lines) for i in range(len(self.header))]
        return "\n".join(
            "  ".join(
                cell.ljust(widths[i]) if i < self.name_columns else cell.rjust(widths[i])
                for i, cell in enumerate(line)
            ).rstrip()
            for line in lines
        )


@dataclass(frozen=True)
class Statistic:
    key: str
    label: str
    text: str


def coefficient_table(result: Result, truth: dict[str, float] | None = None) -> TextTable:
    """`truth` holds the true coefficients of generated data, by name."""
    found = result.coefficients
    known = ("True",) if truth else ()
    header = ("Term", "Estimate", *known, "SE", "t", "p", f"{percent(result.spec.level)} interval")
    rows = tuple(
        (
            found.labels[j],
            "dropped" if found.aliased[j] else number(found.estimate[j]),
            *((number(truth[name]) if name in truth else UNDEFINED,) if truth else ()),
            number(found.se[j]),
            fixed(found.t[j], 2),
            p_value(found.p[j]),
            interval(found.ci_low[j], found.ci_high[j]),
        )
        for j, name in enumerate(found.names)
    )
    return TextTable("Coefficients", header, rows)


def model_statistics(result: Result) -> list[Statistic]:
    summary = result.summary
    centring = "" if result.spec.formula.intercept else " (uncentred)"
    f_test = f"F({summary.f_df1:,}, {summary.f_df2:,})"
    statistics = [
        Statistic("n", "Rows fitted, n", f"{result.n_used:,}"),
        Statistic("r2", f"R²{centring}", share(summary.r2)),
        Statistic("adj_r2", f"Adjusted R²{centring}", share(summary.adj_r2)),
        Statistic("r", "r" if summary.f_df1 == 1 else "Multiple r", share(summary.r)),
        Statistic("sigma", f"RSE on {result.df_resid:,} df", number(summary.sigma)),
        Statistic("rss", "RSS", number(summary.rss)),
        Statistic("tss", f"TSS{centring}", number(summary.tss)),
        Statistic("mse", "MSE", number(summary.mse)),
        Statistic("f", f_test, number(summary.f)),
        Statistic("f_p", "p for F", p_value(summary.f_p)),
        Statistic("aic", "AIC", fixed(summary.aic, 1)),
        Statistic("bic", "BIC", fixed(summary.bic, 1)),
    ]
    if result.test:
        statistics += [
            Statistic("test_n", "Test rows", f"{result.test.n:,}"),
            Statistic("test_r2", "Test R²", share(result.test.r2)),
            Statistic("test_mse", "Test MSE", number(result.test.mse)),
        ]
    return statistics


def statistics_table(statistics: list[Statistic]) -> TextTable:
    return TextTable("Fit", ("Statistic", "Value"), tuple((s.label, s.text) for s in statistics))


def rows_used(result: Result) -> str:
    if result.n_used == result.n_total:
        return f"{result.n_used:,} row{'s' * (result.n_used != 1)}"
    return f"{result.n_used:,} of {result.n_total:,} rows"


def errors_name(result: Result) -> str:
    """The kind of standard errors, as it would end the phrase "standard errors: …"."""
    errors, covariance = result.spec.errors, result.covariance
    if errors.kind is ErrorKind.CLUSTER:
        return f"clustered by {errors.cluster}" + (
            f" ({covariance.groups:,} groups)" if covariance.groups else ""
        )
    if errors.kind is ErrorKind.NEWEY_WEST:
        return "Newey-West" + ("" if covariance.lag is None else f", lag {covariance.lag}")
    return "classical" if errors.kind is ErrorKind.CLASSICAL else f"robust ({errors.kind})"
