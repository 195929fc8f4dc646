"""Data drawn from a known truth."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from .refusal import Refusal
from .spec import check_seed
from .table import Table

TARGET = "y"
X_RANGE = (0.0, 100.0)
MAX_ROWS = 10_000_000
MAX_CELLS = 120_000_000


@dataclass(frozen=True)
class Generator:
    """y = intercept + slopes · x + Gaussian noise, with each x uniform on 0 to 100."""

    slopes: tuple[float, ...] = (10.0,)
    intercept: float = 0.0
    noise: float = 200.0
    n: int = 50
    seed: int = 1

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if not self.slopes or not all(map(math.isfinite, (*self.slopes, self.intercept, self.noise))):
            raise Refusal("Generated data needs at least one slope, and numbers throughout.")
        if self.noise < 0:
            raise Refusal("The noise is a standard deviation, so it cannot be negative.")
        if not 1 <= self.n <= min(MAX_ROWS, MAX_CELLS // (len(self.slopes) + 1)):
            raise Refusal(f"Generated data can have 1 to {MAX_ROWS:,} rows, and {MAX_CELLS:,} cells in all.")

    @property
    def features(self) -> tuple[str, ...]:
        return ("x",) if len(self.slopes) == 1 else tuple(f"x{j + 1}" for j in range(len(self.slopes)))

    @property
    def true_coefficients(self) -> dict[str, float]:
        """By coefficient name."""
        return {"Intercept": self.intercept} | dict(zip(self.features, self.slopes, strict=True))

    def truth(self, x: list[np.ndarray]) -> np.ndarray:
        """The mean of y, given an array for each feature."""
        return self.intercept + np.sum([b * values for b, values in zip(self.slopes, x, strict=True)], axis=0)

    def table(self) -> Table:
        # A stream for each column keeps the existing points in place when rows or features are added.
        noise, *streams = np.random.default_rng(self.seed).spawn(len(self.slopes) + 1)
        x = [stream.uniform(*X_RANGE, self.n) for stream in streams]
        y = self.truth(x) + self.noise * noise.standard_normal(self.n)
        return Table.from_mapping(dict(zip(self.features, x, strict=True)) | {TARGET: y})


PRESETS = {
    "One feature": Generator(),
    "Two features": Generator(slopes=(10.0, 5.0), noise=100.0, n=200),
}
