"""How far a fit departs from an assumption. It counts only if it is both large and beyond chance."""

from __future__ import annotations

import math
from dataclasses import dataclass

from linreg_gui.model.formulas.expression import Expr

# How often chance alone may set off one check.
CHANCE = 0.01
_SUGGESTIVE = 0.05


@dataclass(frozen=True, eq=False)
class Finding:
    size: float = 0.0
    # The smallest size that matters.
    least: float = math.inf
    # Allows for the number of places that were searched.
    p: float = 1.0
    # Where it is worst. None stands for the fitted values.
    variable: Expr | None = None
    # The figure to quote, where that is not the size.
    figure: float = math.nan

    @property
    def serious(self) -> bool:
        return self.size >= self.least and self.p < CHANCE

    @property
    def suggestive(self) -> bool:
        """Large, and nearly beyond chance: more rows would tell."""
        return self.size >= self.least and self.p < _SUGGESTIVE
