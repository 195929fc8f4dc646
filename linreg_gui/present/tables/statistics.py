"""The statistics of a whole fit, each with its label, its value and its formula in this data's numbers."""

from __future__ import annotations

from typing import NamedTuple

from linreg_gui.model.fitting.inference import HoldoutScore
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.formatting.numbers import equals_p, fixed, number, p_value, share

from .text_table import errors_name


class Statistic(NamedTuple):
    label: str
    value: str
    formula: str


def fit_statistics(result: Result) -> dict[str, Statistic]:
    """By their keys in the glossary."""
    s, rows, cases = result.summary, result.n_used, f"{result.n_cases:,}"
    if result.counts is None:
        size = _worked(
            "Rows fitted, n", f"{result.n_total:,} rows − {result.n_total - rows:,} left out", cases
        )
    else:
        size = _worked("Cases counted, n", f"Σ {result.spec.weights} over {rows:,} rows", cases)
    k, (of_fit, of_test) = words_for(result).parameters, _OWN_STATISTICS[result.family.name]
    misfit, parameters = fixed(-2 * s.loglik, 1), f"{result.n_parameters:,}"
    judged = f"{result.overall.n_cases:,}"
    found = {
        "n": size,
        **of_fit(result),
        "aic": _worked("AIC", f"−2 log-likelihood + 2 {k} = {misfit} + 2 × {parameters}", fixed(s.aic, 1)),
        "bic": _worked(
            "BIC", f"−2 log-likelihood + ln(n) {k} = {misfit} + ln({judged}) × {parameters}", fixed(s.bic, 1)
        ),
    }
    if result.test and result.spec.split:
        noun, held = "rows" if result.counts is None else "cases", f"{result.test.cases:,}"
        found["test_n"] = Statistic(f"Test {noun}", held, f"{held} {noun}, {result.spec.split.label}")
        found |= of_test(result.test)
    return found


def weight_factor(result: Result) -> str:
    return "" if result.weights is None else "weight × "


def joint_working(result: Result, explained: float, df: int) -> str:
    """How the F or χ² for several coefficients is worked out."""
    words = words_for(result)
    if not result.spec.errors.is_classical:
        return f"{words.wald_test.format(df=df)}, with errors {errors_name(result)}"
    return words.classical_test.format(
        explained=number(explained), df=df, rss=number(result.summary.rss), df_resid=result.df_resid
    )


def _worked(label: str, working: str, value: str) -> Statistic:
    return Statistic(label, value, f"{working} = {value}")


def _squares(result: Result) -> dict[str, Statistic]:
    s, n, df = result.summary, result.n_cases, result.df_resid
    rss, tss, weight = number(s.rss), number(s.tss), weight_factor(result)
    if result.has_intercept:
        centring, gap, spare, n_spare = "", "(actual − mean)", "(n − 1)", n - 1
    else:
        centring, gap, spare, n_spare = " (uncentred)", "actual", "n", n
    adjusting = f"1 − (1 − R²) × {spare} / df = 1 − {number(1 - s.r2)} × {n_spare:,} / {df:,}"
    sign, f = "−" if s.r < 0 else "", f"F({s.f_df1:,}, {s.f_df2:,})"
    return {
        "r2": _worked(f"R²{centring}", f"1 − RSS / TSS = 1 − {rss} / {tss}", share(s.r2)),
        "adj_r2": _worked(f"Adjusted R²{centring}", adjusting, share(s.adj_r2)),
        "r": _worked("r" if s.f_df1 == 1 else "Multiple r", f"{sign}√R² = {sign}√{share(s.r2)}", share(s.r)),
        "sigma": _worked(f"RSE on {df:,} df", f"√(RSS / df) = √({rss} / {df:,})", number(s.sigma)),
        "rss": _worked("RSS", f"Σ {weight}(actual − fitted)² over {n:,} rows", rss),
        "tss": _worked(f"TSS{centring}", f"Σ {weight}{gap}² over {n:,} rows", tss),
        "mse": _worked("MSE", f"RSS / n = {rss} / {n:,}", number(s.mse)),
        "f": _worked(f, joint_working(result, s.tss - s.rss, s.f_df1), number(s.f)),
        "f_p": Statistic("p for F", p_value(s.f_p), f"P({f} > {number(s.f)}) {equals_p(s.f_p)}"),
    }


def _test_squares(test: HoldoutScore) -> dict[str, Statistic]:
    missed = number(test.mse * test.cases)
    total = number(test.mse * test.cases / (1 - test.r2)) if test.r2 != 1 else "TSS"
    return {
        "test_r2": _worked("Test R²", f"1 − test RSS / test TSS = 1 − {missed} / {total}", share(test.r2)),
        "test_mse": _worked(
            "Test MSE", f"test RSS / test rows = {missed} / {test.cases:,}", number(test.mse)
        ),
    }


def _deviances(result: Result) -> dict[str, Statistic]:
    s, events, overall = result.summary, f"{result.n_events:,}", result.overall
    deviance, null, chi2 = number(s.deviance), number(s.null_deviance), f"χ²({s.chi2_df:,})"
    summing = f"−2 Σ {weight_factor(result)}ln(chance given to what happened) over {overall.n_used:,} rows"
    return {
        "events": Statistic("Events", events, f"{events} of {result.n_cases:,}"),
        "explained": _worked(
            "McFadden's R²", f"1 − deviance / null deviance = 1 − {deviance} / {null}", share(s.explained)
        ),
        "log_loss": _worked(
            "Log loss", f"deviance / 2n = {deviance} / {number(2 * overall.total_weight)}", number(s.log_loss)
        ),
        "deviance": _worked(f"Deviance on {overall.df_resid:,} df", summing, deviance),
        "null_deviance": _worked("Null deviance", "the deviance with no features", null),
        "chi2": _worked(chi2, joint_working(result, result.gain, s.chi2_df), number(s.chi2)),
        "chi2_p": Statistic(
            "p for χ²", p_value(s.chi2_p), f"P({chi2} > {number(s.chi2)}) {equals_p(s.chi2_p)}"
        ),
    }


def _test_deviances(test: HoldoutScore) -> dict[str, Statistic]:
    return {
        "test_explained": _worked(
            "Test McFadden's R²", "1 − test deviance / its null deviance", share(test.explained)
        ),
        "test_log_loss": _worked(
            "Test log loss", "the mean of −ln(chance given to what happened)", number(test.log_loss)
        ),
    }


# By family, what works out its own figures for the fitted rows and for the test rows.
_OWN_STATISTICS = {"linear": (_squares, _test_squares), "logistic": (_deviances, _test_deviances)}
