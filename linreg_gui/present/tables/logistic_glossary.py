"""The glossary's entries for a logistic fit, where they are new or differ from those of least squares."""

# By key: the title, the meaning, and the name in R. Excel has none of them built in.
LOGISTIC_GLOSSARY = {
    "events": ("Events", "The fitted rows on which the event happened.", "sum(fit$y)"),
    "explained": (
        "McFadden's R²",
        "The share of the deviance that the features remove, from 0 to 1. A good model may score only 0.2.",
        "1 - deviance(fit) / fit$null.deviance",
    ),
    "log_loss": (
        "Log loss",
        "How surprised the model is by a row's outcome, on average. 0 is certainty, and 0.693 a coin toss.",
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
    "t": ("z statistic", "How many standard errors the estimate lies from zero.", "z value in summary(fit)"),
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
}
