"""Fitting a model again and again, to new samples from a known truth or to resamples of its own rows."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.design.matrix import Design, evaluate
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table

from .generator import Generator

MOST_SAMPLES = 10_000
# Samples times rows times coefficients.
MOST_WORK = 1_000_000_000
MOST_COEFFICIENTS = 50
# Rows times coefficients, since one sample is held whole.
MOST_CELLS = 10_000_000
BATCH_CELLS = 100_000
# A sample has lost a coefficient when its cross-products keep less than this share of their size.
_SINGULAR = 1e-10

# Designs (sample, coefficient, row) in the fit's orthonormal basis, and targets (sample, row).
_Batch = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True, eq=False)
class Samples:
    """One coefficient's estimate and interval in each sample that could be fitted."""

    asked: int
    estimate: np.ndarray
    margin: np.ndarray
    # Each sample's whole fit, in the original solution's basis.
    effects: np.ndarray
    # What the intervals aim at: the truth or, in a bootstrap, the original estimate.
    target: float
    # The standard deviation of the estimates, according to the model's assumptions.
    expected_spread: float
    bootstrap: bool

    @property
    def missed(self) -> np.ndarray:
        return np.abs(self.estimate - self.target) > self.margin


def knows_truth(result: Result, truth: Generator | None, coefficient: int) -> bool:
    """Whether new samples would stand for this model's rows, and this coefficient has a true value."""
    spec, names = result.spec, result.coefficients.names
    if truth is None or spec.conditions or spec.weights is not None or result.coding.levels:
        return False
    defined = all(variable.is_column or variable.whole_power for variable in spec.formula.variables)
    return defined and names[coefficient] in truth.coefficients_for(names)


def most_samples(result: Result) -> int:
    return min(MOST_SAMPLES, MOST_WORK // (result.n_used * result.coding.width))


def check_resampling(result: Result, bootstrap: bool) -> None:
    kind = result.spec.errors.kind
    if kind is ErrorKind.CLUSTER or (bootstrap and kind is ErrorKind.NEWEY_WEST):
        raise Refusal("Resampling treats rows as independent, and these standard errors say they are not.")
    if result.n_cases != result.n_used:
        raise Refusal("Resampling treats each row as one case, and here a row stands for several.")
    if not result.df_resid or not result.summary.rss:
        raise Refusal("Sampling needs some scatter about the fit, and this fit is exact.")
    if result.coding.width > MOST_COEFFICIENTS:
        raise Refusal(f"Sampling takes models of up to {MOST_COEFFICIENTS} coefficients.")
    if result.n_used * result.coding.width > MOST_CELLS:
        raise Refusal(f"With this model, sampling takes up to {MOST_CELLS // result.coding.width:,} rows.")


def resample(
    result: Result,
    truth: Generator | None,
    coefficient: int,
    count: int,
    seed: int = 0,
    progress: Progress = unwatched,
) -> Samples:
    """`count` samples from `truth` or, without one, a bootstrap. More samples only add to the first ones."""
    direction, names = result.solution.raw_basis[coefficient], result.coefficients.names
    size = min(max(count, 1), max(1, BATCH_CELLS // (result.n_used * result.rank)))
    random = _random(truth, seed)
    batches = _from_truth(result, truth, random, size) if truth else _from_rows(result, random, size)
    parts = []
    for start in range(0, max(count, 1), size):
        progress(start / max(count, 1))
        x, y = next(batches)
        parts.append(_fit_batch(result, x[: count - start], y[: count - start], direction))
    effects, variances, unit_variances = map(np.concatenate, zip(*parts, strict=True))
    estimate = effects @ direction + (result.solution.y_shift if names[coefficient] == "Intercept" else 0)
    target, spread = result.coefficients.estimate[coefficient], result.coefficients.se[coefficient]
    if truth:
        target = truth.coefficients_for(names)[names[coefficient]]
        spread = truth.noise * math.sqrt(unit_variances.mean() if len(estimate) else direction @ direction)
    margin = result.critical_t * np.sqrt(variances)
    return Samples(count, estimate, margin, effects, float(target), float(spread), truth is None)


def latest_sample(result: Result, truth: Generator, count: int, seed: int) -> Table:
    """The rows behind the last of `count` samples from the truth."""
    table = next(replace(truth, n=result.n_used).samples(_random(truth, seed), count))
    return table.take(np.arange(table.n_rows - result.n_used, table.n_rows))


def sampled_curves(result: Result, effects: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Each sample's predictions for some rows of a design."""
    return effects @ ((rows - result.centres) @ result.solution.basis).T + result.solution.y_shift


def target_multipliers(result: Result, coefficient: int) -> np.ndarray:
    """What an unweighted fit multiplies each row's target by, to add up to a slope."""
    return result.solution.raw_basis[coefficient] @ in_basis(result, result.design)


def _random(truth: Generator | None, seed: int) -> np.random.Generator:
    """Never the stream that made the data itself."""
    return np.random.default_rng([seed, 1 + (truth.seed if truth else 0)])


def in_basis(result: Result, design: Design) -> np.ndarray:
    """Samples are close to orthonormal here, so their normal equations keep their digits."""
    return result.solution.basis.T @ (design.block(slice(None)) - result.solution.shift[:, None])


def _from_truth(result: Result, truth: Generator, random: np.random.Generator, size: int) -> Iterator[_Batch]:
    like_this = replace(truth, n=result.n_used)
    for table in like_this.samples(random, size):
        x = in_basis(result, result.design_of(table))
        y = evaluate(result.target, table) - result.solution.y_shift
        yield x.reshape(result.rank, size, -1).swapaxes(0, 1), y.reshape(size, -1)


def _from_rows(result: Result, random: np.random.Generator, size: int) -> Iterator[_Batch]:
    scale = 1.0 if result.weights is None else np.sqrt(result.weights)
    x, y = in_basis(result, result.design) * scale, (result.y - result.solution.y_shift) * scale
    while True:
        rows = (random.random((size, len(y))) * len(y)).astype(np.intp)
        yield x.take(rows, axis=1).swapaxes(0, 1), y[rows]


def _fit_batch(
    result: Result, x: np.ndarray, y: np.ndarray, direction: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The fits, the estimate's variance as the model reckons it, and its variance for noise of size 1."""
    products = x @ x.swapaxes(1, 2)
    sizes = np.linalg.eigvalsh(products)
    if not (whole := sizes[:, 0] > _SINGULAR * sizes[:, -1]).all():
        x, y, products = x[whole], y[whole], products[whole]
    inverse = np.linalg.inv(products)
    effects = (inverse @ (x @ y[..., None]))[..., 0]
    residuals = y - (effects[:, None] @ x)[:, 0]
    n, df, kind = result.n_used, result.df_resid, result.spec.errors.kind
    unit_variances = inverse @ direction @ direction
    if kind is ErrorKind.CLASSICAL:
        return effects, unit_variances * np.einsum("ij,ij->i", residuals, residuals) / df, unit_variances
    scores = ((inverse @ direction)[:, None] @ x)[:, 0] * residuals
    if kind in (ErrorKind.HC2, ErrorKind.HC3):
        spare = np.maximum(1 - (x * (inverse @ x)).sum(axis=1), _SINGULAR)
        scores /= spare if kind is ErrorKind.HC3 else np.sqrt(spare)
    variances = (scores**2).sum(axis=1) * (n / df if kind is ErrorKind.HC1 else 1)
    lags = result.covariance.lag or 0
    for lag in range(1, lags + 1):
        variances += 2 * (1 - lag / (lags + 1)) * (scores[:, lag:] * scores[:, :-lag]).sum(axis=1)
    return effects, variances, unit_variances
