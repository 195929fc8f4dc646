"""Data drawn from a known truth."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.formulas.expression import Expr, quoted
from linreg_gui.model.formulas.spec import check_seed
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table

X_RANGE = (0.0, 100.0)
MAX_ROWS = 10_000_000
MAX_CELLS = 120_000_000
_MIDDLE = sum(X_RANGE) / 2
_OUTLIER_SIZE = 6.0


@dataclass(frozen=True)
class Flaw:
    """A way to break an assumption: what it is called, what it means, and the values it may take."""

    name: str
    meaning: str
    limits: tuple[float, float]


# By field of the Generator.
FLAWS = {
    "curvature": Flaw("Curvature", "How far the ends of the true line bend above its middle", (-1e9, 1e9)),
    "spread_ratio": Flaw(
        "Growing spread", "How many times wider the noise is at the right end than at the left", (1, 100)
    ),
    "outliers": Flaw("Outliers", "The chance that a row is thrown six noise widths up or down", (0, 0.3)),
    "heavy_tails": Flaw(
        "Heavy tails", "0 is normal noise; 1 has many more very small and large errors", (0, 1)
    ),
    "error_correlation": Flaw(
        "Correlated errors", "The correlation of each error with the one before, along x", (-0.99, 0.99)
    ),
    "feature_correlation": Flaw(
        "Correlated features", "The correlation of the first feature with each other one", (-0.99, 0.99)
    ),
}


@dataclass(frozen=True)
class Generator:
    """y = intercept + slopes · x + Gaussian noise, with each x uniform on 0 to 100, unless a flaw is set."""

    slopes: tuple[float, ...] = (10.0,)
    intercept: float = 0.0
    noise: float = 200.0
    n: int = 50
    seed: int = 1
    # The FLAWS. Those that depend on x follow the first feature.
    curvature: float = 0.0
    spread_ratio: float = 1.0
    outliers: float = 0.0
    heavy_tails: float = 0.0
    error_correlation: float = 0.0
    feature_correlation: float = 0.0
    # The target's name and then the features', as far as they are not to be y and x.
    names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if not self.slopes or not all(map(math.isfinite, (*self.slopes, self.intercept, self.noise))):
            raise Refusal("Generated data needs at least one slope, and numbers throughout.")
        if max(map(abs, (*self.slopes, self.intercept, self.noise))) > 1e50:
            raise Refusal("The slopes, the intercept and the noise can be up to 1e50 in size.")
        if self.noise < 0:
            raise Refusal("The noise is a standard deviation, so it cannot be negative.")
        if not 1 <= self.n <= min(MAX_ROWS, MAX_CELLS // (len(self.slopes) + 1)):
            raise Refusal(f"Generated data can have 1 to {MAX_ROWS:,} rows, and {MAX_CELLS:,} cells in all.")
        names = (self.target, *self.features)
        if len(set(names)) < len(names) or not all(name.strip() for name in names):
            raise Refusal("Each column needs a name of its own.")
        for field, flaw in FLAWS.items():
            low, high = flaw.limits
            if not low <= getattr(self, field) <= high:
                raise Refusal(f"{flaw.name} must be a number from {low:,.10g} to {high:,.10g}.")

    @property
    def target(self) -> str:
        return self.names[0] if self.names else "y"

    @property
    def features(self) -> tuple[str, ...]:
        count, named = len(self.slopes), self.names[1:]
        return (*named[:count], *("x" if count == 1 else f"x{j + 1}" for j in range(len(named), count)))

    @property
    def true_coefficients(self) -> dict[str, float]:
        """By coefficient name."""
        return {"Intercept": self.intercept} | dict(zip(map(quoted, self.features), self.slopes, strict=True))

    def coefficients_for(self, names: Collection[str]) -> dict[str, float]:
        """The truth for a model with these coefficients. A model with the square takes up the bend."""
        known, first = self.true_coefficients, self.features[0]
        square = Expr.column(first).to_power(2).text
        if square in names:
            known["Intercept"] += self.curvature * 2 / 3
            known[quoted(first)] -= self.curvature * 2 / _MIDDLE
            known[square] = self.curvature / _MIDDLE**2
        return known

    def truth(self, x: list[np.ndarray]) -> np.ndarray:
        """The mean of y, given an array for each feature."""
        mean = self.intercept + np.sum([b * values for b, values in zip(self.slopes, x, strict=True)], axis=0)
        # The bend averages zero and is symmetric, so the best straight line stays the same.
        return mean + self.curvature * ((x[0] / _MIDDLE - 1) ** 2 - 1 / 3) if self.curvature else mean

    def table(self) -> Table:
        return next(self.samples(np.random.default_rng(self.seed), 1)).numbered_from_one()

    def samples(self, random: np.random.Generator, count: int) -> Iterator[Table]:
        """Endless tables, each of `count` samples end to end. The samples do not depend on `count`."""
        # A stream for each purpose keeps the existing points in place when a setting changes.
        noise, *streams = random.spawn(len(self.slopes) + 1)
        tails, strays = noise.spawn(2)
        shape = (count, self.n)
        while True:
            x = [stream.uniform(*X_RANGE, shape) for stream in streams]
            errors = noise.standard_normal(shape)
            if r := self.feature_correlation:
                own = math.sqrt(1 - r * r)
                mixed = (r * (x[0] - _MIDDLE) + own * (other - _MIDDLE) for other in x[1:])
                x[1:] = (_MIDDLE + values / (abs(r) + own) for values in mixed)
            if self.heavy_tails:
                errors *= np.exp(self.heavy_tails * (tails.standard_normal(shape) - self.heavy_tails))
            if self.error_correlation:
                # The rows go in order of x, as they do in a time series.
                order = x[0].argsort()
                x = [np.take_along_axis(values, order, 1) for values in x]
                errors = _autocorrelated(np.take_along_axis(errors, order, 1), self.error_correlation)
            if self.spread_ratio > 1:
                growth = math.log(self.spread_ratio)
                errors *= np.exp(growth * (x[0] / _MIDDLE - 1) / 2) * math.sqrt(growth / math.sinh(growth))
            if self.outliers:
                luck = strays.uniform(-1, 1, shape)
                errors += _OUTLIER_SIZE * np.sign(luck) * (np.abs(luck) < self.outliers)
            columns = zip(
                (*self.features, self.target), (*x, self.truth(x) + self.noise * errors), strict=True
            )
            yield Table.from_mapping({name: values.ravel() for name, values in columns})


def _autocorrelated(shocks: np.ndarray, correlation: float) -> np.ndarray:
    """Each row as an AR(1) series of the same variance. Every pass doubles how far back it reaches."""
    shocks[:, 1:] *= math.sqrt(1 - correlation**2)
    lag = 1
    while lag < shocks.shape[1] and abs(correlation) ** lag > 1e-17:
        shocks[:, lag:] += correlation**lag * shocks[:, :-lag]
        lag *= 2
    return shocks


PRESETS = {
    "One feature": Generator(),
    "Two features": Generator(slopes=(10.0, 5.0), noise=100.0, n=200),
}
