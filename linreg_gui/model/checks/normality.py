"""Are the residuals bell-shaped?"""

from __future__ import annotations

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.numerics.normality import SHAPIRO_MOST_ROWS, shapiro_wilk
from linreg_gui.model.subsample import subsample

from .finding import Finding
from .residual_tests import standard_scores

MISFIT = 0.05


def odd_shape(result: Result, residuals: np.ndarray | None = None) -> Finding:
    """1 - W of Shapiro and Wilk: what a straight Q-Q line leaves unexplained.

    The figure is the skewness, or 0 if only a few far points lean that way and not the bulk.
    """
    residuals = (result.scaled_residuals if residuals is None else residuals)[
        subsample(result.n_used, SHAPIRO_MOST_ROWS)
    ]
    test = shapiro_wilk(residuals)
    if test is None:
        return Finding()
    z = standard_scores(residuals)
    skewness = float(np.mean(z * z * z))
    leans = np.mean(z * skewness < 0) > 0.55
    return Finding(1 - test.statistic, MISFIT, test.p, figure=skewness if leans else 0.0)
