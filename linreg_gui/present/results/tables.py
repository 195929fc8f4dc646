"""Results as tables of text."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_label
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.notices import counted
from linreg_gui.present.formatting.numbers import UNDEFINED, fixed, interval, number, p_value, percent, share

if TYPE_CHECKING:
    from linreg_gui.model.checks.anova import Anova
    from linreg_gui.model.checks.diagnostics import Diagnostics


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


def diagnostic_statistics(diagnostics: Diagnostics) -> list[Statistic]:
    def tested(key: str, label: str, digits: int) -> Statistic:
        test = getattr(diagnostics, key)
        if test is None:
            return Statistic(key, label, UNDEFINED)
        p = f", p {'' if test.p < 0.001 else '= '}{p_value(test.p)}" if hasattr(test, "p") else ""
        return Statistic(key, label, fixed(test.statistic, digits) + p)

    return [
        Statistic("press", "PRESS", number(diagnostics.press)),
        tested("reset", "RESET", 2),
        tested("breusch_pagan", "Breusch-Pagan", 2),
        tested("shapiro_wilk", "Shapiro-Wilk", 3),
        tested("durbin_watson", "Durbin-Watson", 2),
    ]


def statistics_table(statistics: list[Statistic], title: str = "Fit") -> TextTable:
    return TextTable(title, ("Statistic", "Value"), tuple((s.label, s.text) for s in statistics))


def term_tables(diagnostics: Diagnostics, spell_sum: Callable[[float], str] = number) -> dict[str, TextTable]:
    """The tables anova2, anova1, standardised and vif, where the model has them."""
    result = diagnostics.result
    if not result.spec.formula.terms:
        return {}
    first = int(result.spec.formula.intercept)
    betas = zip(result.coefficients.labels[first:], diagnostics.standardised[first:], strict=True)
    tables = {
        "anova2": _anova_table(
            result, diagnostics.anova2, "ANOVA type II, each term after the others", spell_sum
        ),
        "anova1": _anova_table(result, diagnostics.anova1, "ANOVA type I, terms in order", spell_sum),
        "standardised": TextTable(
            "Standardised coefficients", ("Term", "Beta"), tuple((label, fixed(b, 3)) for label, b in betas)
        ),
    }
    if vif := diagnostics.vif:
        width = 4 if (vif.df > 1).any() else 2
        rows = tuple(
            (term_label(term), number(gvif, 3), f"{df:,}", number(adjusted, 3))[:width]
            for term, gvif, df, adjusted in zip(vif.terms, vif.gvif, vif.df, vif.gvif_adj, strict=True)
        )
        header = ("Term", "GVIF", "df", "GVIF^(1/2df)") if width == 4 else ("Term", "VIF")
        tables["vif"] = TextTable("Variance inflation", header, rows)
    return tables


def _anova_table(result: Result, anova: Anova, title: str, spell_sum: Callable[[float], str]) -> TextTable:
    rows = [
        (term_label(term), f"{df:,}", spell_sum(ss), number(f, 3), p_value(p))
        for term, df, ss, f, p in zip(anova.terms, anova.df, anova.ss, anova.f, anova.p, strict=True)
    ]
    rows.append(("Residual", f"{result.df_resid:,}", spell_sum(result.summary.rss), "", ""))
    f = "F" if result.spec.errors.kind is ErrorKind.CLASSICAL else "Wald F"
    return TextTable(title, ("Term", "df", "SS", f, "p"), tuple(rows))


def rows_used(result: Result) -> str:
    if result.n_used == result.n_total:
        return counted(result.n_used, "row")
    return f"{result.n_used:,} of {result.n_total:,} rows"


def errors_name(result: Result) -> str:
    """The kind of standard errors, as it would end the phrase "standard errors: …"."""
    errors, covariance = result.spec.errors, result.covariance
    if errors.kind is ErrorKind.CLUSTER:
        return f"clustered by {errors.cluster}" + (
            f" ({counted(covariance.groups, 'group')})" if covariance.groups else ""
        )
    if errors.kind is ErrorKind.NEWEY_WEST:
        return "Newey-West" + ("" if covariance.lag is None else f", lag {covariance.lag}")
    return "classical" if errors.kind is ErrorKind.CLASSICAL else f"robust ({errors.kind})"
