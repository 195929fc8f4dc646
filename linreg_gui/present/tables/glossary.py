"""What each statistic means, and what Excel and R call it."""

from dataclasses import dataclass

NO_EXCEL = "none built in"


@dataclass(frozen=True)
class Explanation:
    title: str
    meaning: str
    formula: str
    excel: str
    r: str


# By key: the title, the meaning, and the names in Excel and R.
GLOSSARY = {
    "n": ("Rows fitted", "The rows that the fit was made from.", "Observations", "nobs(fit)"),
    "r2": (
        "R²",
        "The share of the target's variation that the model accounts for, from 0 (none) to 1 (all).",
        "R Square, RSQ",
        "summary(fit)$r.squared",
    ),
    "adj_r2": (
        "Adjusted R²",
        "R² less a charge for each coefficient, so that a useless feature tends to lower it.",
        "Adjusted R Square",
        "summary(fit)$adj.r.squared",
    ),
    "r": (
        "Correlation, r",
        "How closely the actual values follow the fitted ones. With one feature it has the slope's sign.",
        "Multiple R, CORREL",
        "cor(y, fitted(fit))",
    ),
    "sigma": (
        "Residual standard error",
        "The typical distance between a row and the fit, in the target's units.",
        "Standard Error, STEYX",
        "sigma(fit)",
    ),
    "rss": (
        "Residual sum of squares",
        "What the model leaves unexplained. Least squares makes this as small as it can be.",
        "Residual SS",
        "deviance(fit)",
    ),
    "tss": (
        "Total sum of squares",
        "All the variation there is to explain.",
        "Total SS, DEVSQ",
        'sum(anova(fit)[["Sum Sq"]])',
    ),
    "mse": (
        "Mean squared error",
        "The average squared residual on the fitted rows.",
        "Residual SS / Observations (not Residual MS)",
        "deviance(fit) / nobs(fit)",
    ),
    "f": (
        "F statistic",
        "How much the features explain together, against what chance would. Near 1 is no better than chance.",
        "F",
        "summary(fit)$fstatistic",
    ),
    "f_p": (
        "p for F",
        "How often an F this large would arise if no feature were related to the target.",
        "Significance F",
        "the p-value in the last line of summary(fit)",
    ),
    "aic": (
        "Akaike's information criterion",
        "Misfit plus a charge for complexity. Lower is better, among models of the same target and rows.",
        NO_EXCEL,
        "AIC(fit)",
    ),
    "bic": (
        "Bayesian information criterion",
        "Like AIC with a heavier charge, so it prefers smaller models. Lower is better.",
        NO_EXCEL,
        "BIC(fit)",
    ),
    "test_n": (
        "Test rows",
        "The rows held out of the fit, to see how it does on new data.",
        NO_EXCEL,
        "nrow(test)",
    ),
    "test_r2": (
        "Test R²",
        "R² on the rows held out. Far below the fitted R², it means that the model has learnt noise.",
        NO_EXCEL,
        "from predict(fit, test)",
    ),
    "test_mse": (
        "Test mean squared error",
        "The average squared miss on the rows held out.",
        "SUMXMY2 / COUNT",
        "mean((test$y - predict(fit, test))^2)",
    ),
    "press": (
        "PRESS",
        "The sum of squared misses when each row is predicted by a fit made without it. Lower is better.",
        NO_EXCEL,
        'sum(rstandard(fit, type = "predictive")^2)',
    ),
    "breusch_pagan": (
        "Breusch-Pagan test",
        "Whether the size of the residuals depends on the features. A small p says that it does.",
        NO_EXCEL,
        "lmtest::bptest(fit)",
    ),
    "durbin_watson": (
        "Durbin-Watson statistic",
        "Whether each residual resembles the one before it in the file: "
        "2 if not, towards 0 if alike, towards 4 if opposed.",
        "SUMXMY2 / SUMSQ of the residuals",
        "lmtest::dwtest(fit)",
    ),
    "shapiro_wilk": (
        "Shapiro-Wilk test",
        "Whether the residuals follow a bell curve. W is near 1 if so. It is defined for 3 to 5,000 rows.",
        NO_EXCEL,
        "shapiro.test(resid(fit))",
    ),
    "reset": (
        "Ramsey's RESET test",
        "Whether a curve in the fitted values would fit better. A small p says that it would.",
        NO_EXCEL,
        "lmtest::resettest(fit)",
    ),
    "estimate": (
        "Estimate",
        "The fitted value where every numeric term is 0 and every category is at its reference level.",
        "Coefficients, LINEST",
        "coef(fit)",
    ),
    "se": (
        "Standard error",
        "How much the estimate would vary from one sample to the next.",
        "Standard Error",
        "Std. Error in summary(fit)",
    ),
    "t": (
        "t statistic",
        "How many standard errors the estimate lies from zero.",
        "t Stat",
        "t value in summary(fit)",
    ),
    "p": (
        "p-value",
        "How often an estimate this far from zero would arise if the true value were zero. "
        "It says nothing of how large or important the effect is.",
        "P-value, T.DIST.2T",
        "Pr(>|t|) in summary(fit)",
    ),
    "interval": (
        "Confidence interval",
        "The true values that are compatible with the data, if the model is right.",
        "Lower 95%, Upper 95%",
        "confint(fit)",
    ),
    "standardised": (
        "Standardised coefficient",
        "The slope in standard deviations of the target for one standard deviation of the term.",
        "LINEST on STANDARDIZE'd columns",
        "lm.beta::lm.beta(fit)",
    ),
    "anova1": (
        "Sequential (type I) test",
        "What the term adds to those listed before it. The order matters. A category is one test.",
        NO_EXCEL,
        "anova(fit)",
    ),
    "anova2": (
        "Marginal (type II) test",
        "What the term adds to all the others, apart from its own interactions. A category is one test.",
        NO_EXCEL,
        "car::Anova(fit)",
    ),
    "vif": (
        "Variance inflation factor",
        "How many times overlap with the other terms multiplies this one's variance. 1 is none, 10 is a lot.",
        NO_EXCEL,
        "car::vif(fit)",
    ),
}
# Weights take these out of the target's own units.
WEIGHTED = {
    "sigma": "The typical distance between the fit and a row of weight 1. At weight 4 it is half that.",
    "mse": "The average of weight × squared residual on the fitted rows.",
    "test_mse": "The average of weight × squared miss on the rows held out.",
}
