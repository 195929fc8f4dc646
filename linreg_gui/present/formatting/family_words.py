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
    # These have a place for the target's name: as a yes/no outcome, as what a slope moves, and on an axis.
    outcome: str
    slope_of: str
    fitted: str
    # The unit of a gap between two chances, and what follows the meaning of a coefficient.
    point: str
    estimate_remark: str
    # The tests of terms: their titles with classical errors and with others, and their sums. Then the
    # JSON's keys for sums and statistic, any tables that take another name, and those that have no meaning.
    test_titles: tuple[str, str]
    sums: str
    test_keys: tuple[str, str]
    table_names: dict[str, str]
    tables_lacking: tuple[str, ...]
    # Formulas, with places for this data's numbers.
    classical_error: str
    classical_test: str
    wald_test: str
    test_df: str
    parameters: str
    # Keys of the glossary: what is left unexplained, the p for all the features, and the headline's figures.
    residual: str
    overall_p: str
    headline: tuple[str, ...]
    held_out: str
    # Entries of the glossary that are new or differ: the title, the meaning, and the name in R.
    glossary: dict[str, tuple[str, str, str]]
    # Whether Excel's names for the figures apply, and R's function for the coefficients' intervals.
    is_in_excel: bool
    r_intervals: str


_LINEAR = FamilyWords(
    method="ordinary least squares",
    whole="variation",
    least="RSS",
    directions=("higher", "lower"),
    centre="mean",
    marks="Points",
    four_plots="Straightness, spread, normality and influence. Selected points show in all four.",
    outcome="the chance of {}",
    slope_of="{}",
    fitted="Fitted {}",
    point="percentage point",
    estimate_remark="",
    test_titles=("ANOVA type {type}", "ANOVA type {type}"),
    sums="SS",
    test_keys=("ss", "f"),
    table_names={},
    tables_lacking=(),
    classical_error="RSE × √({products})⁻¹ⱼⱼ = {sigma} × {factor}",
    classical_test="(explained SS / its df) / (RSS / df) = ({explained} / {df:,}) / ({rss} / {df_resid:,})",
    wald_test="Wald statistic / {df:,} df",
    test_df="{df:,}, {df_resid:,}",
    # Least squares also estimates the spread.
    parameters="(k + 1)",
    residual="rss",
    overall_p="f_p",
    headline=("r2", "sigma"),
    held_out="test_r2",
    glossary={},
    is_in_excel=True,
    r_intervals="confint",
)
_LOGISTIC = FamilyWords(
    method="maximum likelihood, as a logistic regression",
    whole="deviance",
    least="the deviance",
    directions=("more likely", "less likely"),
    centre="chance",
    marks="Shares",
    four_plots="Straightness, calibration, order and influence. Spread and normality do not apply.",
    outcome="{}",
    slope_of="the log odds of {}",
    fitted="Fitted chance",
    point="point",
    estimate_remark=" It is in log odds: the odds are multiplied by {ratio}.",
    test_titles=("Likelihood-ratio tests", "Wald tests"),
    sums="Deviance",
    test_keys=("deviance", "chi2"),
    table_names={"anova2": "Tests of terms", "anova1": "Sequential tests"},
    tables_lacking=("correlations", "standardised", "tests", "histogram"),
    classical_error="√(X′WX)⁻¹ⱼⱼ, where W holds chance × (1 − chance)",
    classical_test="the fall in deviance, on {df:,} df",
    wald_test="Wald statistic",
    test_df="{df:,}",
    parameters="k",
    residual="deviance",
    overall_p="chi2_p",
    headline=("explained",),
    held_out="test_log_loss",
    glossary={
        "events": ("Events", "The fitted rows on which the event happened.", "sum(fit$y)"),
        "explained": (
            "McFadden's R²",
            "The share of the deviance that the features remove, from 0 to 1. "
            "A good model may score only 0.2.",
            "1 - deviance(fit) / fit$null.deviance",
        ),
        "log_loss": (
            "Log loss",
            "How surprised the model is by a row's outcome, on average. "
            "0 is certainty, and 0.693 a coin toss.",
            "deviance(fit) / (2 * nobs(fit))",
        ),
        "deviance": (
            "Deviance",
            "What the model leaves unexplained. The fit makes this as small as it can be.",
            "deviance(fit)",
        ),
        "null_deviance": (
            "Null deviance",
            "The deviance of a model that gives every row the same chance.",
            "fit$null.deviance",
        ),
        "chi2": (
            "χ² statistic",
            "How much the features explain together. Near its degrees of freedom is no better than luck.",
            'anova(update(fit, . ~ 1), fit, test = "Chisq")',
        ),
        "chi2_p": (
            "p for χ²",
            "How often a χ² this large would arise if no feature were related to the target.",
            'anova(update(fit, . ~ 1), fit, test = "Chisq")',
        ),
        "test_explained": (
            "McFadden's R² on the test rows",
            "The same share on the rows held out. Far below the fitted one, the model has learnt noise.",
            'from predict(fit, test, type = "response")',
        ),
        "test_log_loss": (
            "Test log loss",
            "The average surprise on the rows held out. Lower is better.",
            'from predict(fit, test, type = "response")',
        ),
        "estimate": (
            "Estimate",
            "The log odds where every numeric term is 0 and every category is at its reference level.",
            "coef(fit)",
        ),
        "t": (
            "z statistic",
            "How many standard errors the estimate lies from zero.",
            "z value in summary(fit)",
        ),
        "p": (
            "p-value",
            "How often an estimate this far from zero would arise if the true value were zero. "
            "It says nothing of how large or important the effect is.",
            "Pr(>|z|) in summary(fit)",
        ),
        "anova1": (
            "Sequential test",
            "The deviance that the term removes after those listed before it. A category is one test.",
            'anova(fit, test = "Chisq")',
        ),
        "anova2": (
            "Test of a term",
            "The deviance that the term removes after the others, apart from its own interactions. "
            "A category is one test.",
            "car::Anova(fit)",
        ),
    },
    is_in_excel=False,
    r_intervals="confint.default",
)


def words_for(result: Result) -> FamilyWords:
    return _LINEAR if result.has_squares else _LOGISTIC
