"""The words that differ between a linear fit and a logistic one, wherever the rest is the same."""

from __future__ import annotations

from dataclasses import dataclass

from linreg_gui.model.fitting.result import Result


@dataclass(frozen=True)
class FamilyWords:
    method: str
    # What the features explain a share of, and what the fit makes smallest.
    whole: str
    least: str
    # Which way an effect goes, what a line stands for, and what is drawn around it.
    directions: tuple[str, str]
    centre: str
    marks: str
    four_plots: str
    # The tests of terms: their titles with classical errors and with others, their sums and statistic,
    # the JSON's keys for those two, and any tables that take another name.
    test_titles: tuple[str, str]
    sums: str
    statistic: str
    test_keys: tuple[str, str]
    table_names: dict[str, str]
    # Formulas, with places for this data's numbers.
    classical_error: str
    classical_test: str
    wald_test: str
    # Keys of the glossary: what is left unexplained, the p for all the features, and the headline's figures.
    residual: str
    overall_p: str
    headline: tuple[str, ...]
    held_out: str


_LINEAR = FamilyWords(
    method="ordinary least squares",
    whole="variation",
    least="RSS",
    directions=("higher", "lower"),
    centre="mean",
    marks="Points",
    four_plots="Straightness, spread, normality and influence. Selected points show in all four.",
    test_titles=("ANOVA type {type}", "ANOVA type {type}"),
    sums="SS",
    statistic="F",
    test_keys=("ss", "f"),
    table_names={},
    classical_error="RSE × √({products})⁻¹ⱼⱼ = {sigma} × {factor}",
    classical_test="(explained SS / its df) / (RSS / df) = ({explained} / {df:,}) / ({rss} / {df_resid:,})",
    wald_test="Wald statistic / {df:,} df",
    residual="rss",
    overall_p="f_p",
    headline=("r2", "sigma"),
    held_out="test_r2",
)
_LOGISTIC = FamilyWords(
    method="maximum likelihood, as a logistic regression",
    whole="deviance",
    least="the deviance",
    directions=("more likely", "less likely"),
    centre="chance",
    marks="Shares",
    four_plots="Straightness, calibration, order and influence. Spread and normality do not apply.",
    test_titles=("Likelihood-ratio tests", "Wald tests"),
    sums="Deviance",
    statistic="χ²",
    test_keys=("deviance", "chi2"),
    table_names={"anova2": "Tests of terms", "anova1": "Sequential tests"},
    classical_error="√(X′WX)⁻¹ⱼⱼ, where W holds chance × (1 − chance)",
    classical_test="the fall in deviance, on {df:,} df",
    wald_test="Wald statistic",
    residual="deviance",
    overall_p="chi2_p",
    headline=("explained",),
    held_out="test_log_loss",
)


def words_for(result: Result) -> FamilyWords:
    return _LINEAR if result.has_squares else _LOGISTIC
