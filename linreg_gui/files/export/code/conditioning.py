"""When another program's robust standard errors would lose their digits."""

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import ErrorKind

# A sandwich magnifies rounding by the square of this.
_MOST_COLLINEARITY = 1e5


def spoils_robust_errors(result: Result) -> bool:
    """True of columns as alike as 2024 and its square, which neither R nor statsmodels centres."""
    return (
        result.spec.errors.kind is not ErrorKind.CLASSICAL
        and result.uncentred_collinearity > _MOST_COLLINEARITY
    )
