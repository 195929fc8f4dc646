"""When another program would lose its digits on the model's columns."""

import numpy as np

from linreg_gui.model.fitting.result import Result

# A sandwich magnifies rounding by the square of this.
_MOST_COLLINEARITY = 1e5
_ILL_CONDITIONED = 1e9


def spoils_estimates(result: Result) -> bool:
    """In a program that neither centres nor scales the columns."""
    return bool(result.rank and np.linalg.cond(result.solution.raw_basis[result.kept]) > _ILL_CONDITIONED)


def spoils_robust_errors(result: Result) -> bool:
    """True of columns as alike as 2024 and its square, which neither R nor statsmodels centres."""
    solution = result.solution
    collinearity = float(np.abs(solution.raw_basis * solution.raw_lengths[:, None]).max(initial=0))
    return not result.spec.errors.is_classical and collinearity > _MOST_COLLINEARITY
