"""When another program's robust standard errors would lose their digits."""

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import ErrorKind

# A sandwich magnifies rounding by the square of this.
_MOST_OVERLAP = 1e5


def spoils_robust_errors(result: Result) -> bool:
    """True of columns as alike as 2024 and its square, which neither R nor statsmodels centres."""
    solution = result.solution
    lengths = solution.lengths + np.abs(solution.shift) * solution.lengths[0]
    overlap = np.abs(solution.raw_basis * lengths[:, None]).max(initial=0)
    return result.spec.errors.kind is not ErrorKind.CLASSICAL and bool(overlap > _MOST_OVERLAP)
