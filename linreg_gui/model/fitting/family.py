"""The two kinds of model, linear and logistic: their links, their losses and what their figures are."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.design.coding import is_category
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.numerics.weights import sum_of_squares
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.solving.reweighting import log_losses
from linreg_gui.model.table import Table


class Link:
    """From the scale on which effects add up to that of the target. This one changes nothing."""

    curved = False
    scale = ""
    # Beyond this on the link's scale, a value has too few digits left to be carried back to it.
    reach = math.inf
    # `inverse` as a spreadsheet's formula.
    excel = "{}"

    def inverse(self, linear: np.ndarray) -> np.ndarray:
        return linear

    def slope(self, linear: np.ndarray) -> np.ndarray:
        """The derivative of `inverse`."""
        return np.ones_like(linear)

    def apply(self, values: np.ndarray) -> np.ndarray:
        return values


class Logit(Link):
    curved = True
    scale = "log odds"
    reach = 15.0
    excel = "1/(1+EXP(-({})))"

    def inverse(self, linear: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return 1 / (1 + np.exp(-linear))

    def slope(self, linear: np.ndarray) -> np.ndarray:
        odds = np.exp(-np.abs(linear))
        return odds / (1 + odds) ** 2

    def apply(self, values: np.ndarray) -> np.ndarray:
        with np.errstate(divide="ignore"):
            return np.log(values) - np.log1p(-values)


@dataclass(frozen=True)
class Family:
    """Least squares."""

    name: str = "linear"
    link: Link = Link()  # noqa: RUF009
    # Whether the fit minimises squares, so that it has R², a residual spread and prediction intervals.
    has_squares: bool = True
    explained_name: str = "R²"
    loss_name: str = "error"
    # The statistic that tests several coefficients at once.
    statistic: str = "F"
    # What stands before the target's name in that of a prediction, and what a prediction is of such cases.
    prediction_name: str = "Predicted"
    centre_name: str = "average"
    # A prediction's figures: its value, the two ends for the centre and, if it has them, two for one case.
    n_predicted: int = 5
    # The fields of Summary and of HoldoutScore that it has.
    figures: tuple[str, ...] = (
        *("rss", "tss", "mse", "sigma", "r2", "adj_r2", "r"),
        *("f", "f_df1", "f_df2", "f_p", "loglik", "aic", "bic"),
    )
    test_figures: tuple[str, ...] = ("n", "r2", "mse")

    def deviances(self, y: np.ndarray, linear: np.ndarray) -> np.ndarray:
        """Each row's part in what the fit makes smallest."""
        return (y - linear) ** 2

    def null_deviance(self, y: np.ndarray, weights: np.ndarray | None, intercept: bool = True) -> float:
        """That of the model with no features."""
        # Taking off the first value first leaves a constant target exactly zero.
        rest = y - y[0] - np.average(y - y[0], weights=weights) if intercept else y
        return sum_of_squares(rest, weights)

    def loss(self, mean_deviance: float) -> float:
        """As people quote it: the root mean square error."""
        return math.sqrt(mean_deviance)

    def surprise(self, loss: float) -> float:
        """The negative log-likelihood of a row that has this loss, less a constant."""
        return math.log(loss + 1e-150)

    def statistic_from(self, f: float, df: int) -> float:
        """The value of `statistic`, given that of F."""
        return f

    def test_scores(self, explained: float, deviance: float, cases: int, weight: float) -> dict[str, float]:
        """Its own fields of HoldoutScore, from the deviance of so many cases with that total weight."""
        return {"r2": explained, "mse": deviance / cases}

    def require_squares(self, method: str) -> None:
        """Refuse a method that varies least squares, unless that is what this is."""


class Logistic(Family):
    def deviances(self, y: np.ndarray, linear: np.ndarray) -> np.ndarray:
        return 2 * log_losses((2 * y - 1) * linear)

    def null_deviance(self, y: np.ndarray, weights: np.ndarray | None, intercept: bool = True) -> float:
        share = float(np.average(y, weights=weights)) if intercept else 0.5
        total = len(y) if weights is None else float(weights.sum())
        return -2 * total * sum(part * math.log(part) for part in (share, 1 - share) if part > 0)

    def loss(self, mean_deviance: float) -> float:
        return mean_deviance / 2

    def surprise(self, loss: float) -> float:
        return loss

    def statistic_from(self, f: float, df: int) -> float:
        return f * df

    def test_scores(self, explained: float, deviance: float, cases: int, weight: float) -> dict[str, float]:
        return {"log_loss": self.loss(deviance / weight)}

    def require_squares(self, method: str) -> None:
        raise Refusal(f"{method} varies a least-squares fit, and this one is logistic.")


LINEAR = Family()
LOGISTIC = Logistic(
    name="logistic",
    link=Logit(),
    has_squares=False,
    explained_name="McFadden's R²",
    loss_name="log loss",
    statistic="χ²",
    prediction_name="Chance of",
    centre_name="chance",
    n_predicted=3,
    figures=(
        *("deviance", "null_deviance", "explained", "log_loss"),
        *("chi2", "chi2_df", "chi2_p", "loglik", "aic", "bic"),
    ),
    test_figures=("n", "explained", "log_loss"),
)


def family_of(table: Table, spec: Spec) -> Family:
    logistic = is_category(spec.formula.target, table) if spec.logistic is None else spec.logistic
    return LOGISTIC if logistic else LINEAR
