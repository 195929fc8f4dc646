"""What a pile of samples draws, and what it comes to in words."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from linreg_gui.model.answers.averages import averages
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.teaching.resampling import Samples, sampled_curves
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.axes import Range, span
from linreg_gui.present.formatting.numbers import interval, number, percent
from linreg_gui.present.scenes.fit import FitScene

SHOWN_INTERVALS = 60
_SHOWN_LINES = 150
_BINS, _BINS_FOR_FEW = 31, 15
# Fewer estimates than this say too little about their own spread.
ENOUGH = 100


@dataclass(frozen=True, eq=False)
class Pile:
    samples: Samples
    # The x along which the latest samples' curves run, and a row of heights for each.
    lines: tuple[np.ndarray, np.ndarray]
    edges: np.ndarray
    counts: np.ndarray
    # The normal curve that the histogram should follow, in its units.
    theory: tuple[np.ndarray, np.ndarray]
    tallest: float
    slope_range: Range
    # The percentile interval of a bootstrap, once there are enough resamples.
    middle: Range | None


def pile(scene: FitScene, samples: Samples) -> Pile:
    result, panel, estimate = scene.result, scene.panels[0], samples.estimate
    effects, curve = samples.effects[-_SHOWN_LINES:], panel.curves[0]
    straight = all(len(term) == 1 and term[0].is_column for term in result.spec.formula.terms)
    along = np.linspace(0, len(curve.x) - 1, len(curve.x) if panel.axis.levels else 2 if straight else 21)
    rows = along.astype(np.intp)
    heights = sampled_curves(result, effects, averages(result, curve.settings).gradient[rows])

    # A round reach keeps the axes still while samples arrive.
    spread = samples.expected_spread or abs(samples.target) * 1e-3 or 1.0
    grain = 10 ** (math.floor(math.log10(spread)) - 1)
    reach = 4 * math.ceil(spread / grain) * grain
    usual = (samples.target - reach, samples.target + reach)
    low, high = span(usual, np.quantile(estimate, [0.002, 0.998]) if len(estimate) else usual, margin=0)
    counts, edges = np.histogram(estimate, _BINS if len(estimate) >= ENOUGH else _BINS_FOR_FEW, (low, high))
    grid = np.linspace(low, high, 101)
    density = np.exp(-(((grid - samples.target) / spread).clip(-40, 40) ** 2) / 2) / (
        spread * math.sqrt(2 * math.pi)
    )
    theory = density * max(len(estimate), 1) * (edges[1] - edges[0])
    tallest = 1.1 * max(counts.max(), theory.max(), 10)
    return Pile(
        samples,
        (curve.x[rows], heights),
        edges,
        counts,
        (grid, theory),
        tallest,
        (low, high),
        _middle(samples, result.spec.level),
    )


def _middle(samples: Samples, level: float) -> Range | None:
    if not samples.bootstrap or len(samples.estimate) < ENOUGH:
        return None
    low, high = np.quantile(samples.estimate, [(1 - level) / 2, (1 + level) / 2]).tolist()
    return low, high


def tally(found: Pile, result: Result) -> str:
    samples, level = found.samples, percent(result.spec.level)
    count, missed = len(samples.estimate), int(samples.missed.sum())
    if not count:
        source = (
            "resamples of these rows, with replacement" if samples.bootstrap else "new samples from the truth"
        )
        return f"Draw {source}, and fit each one."
    lines = []
    if count < ENOUGH:
        slope, margin = samples.estimate[-1], samples.margin[-1]
        reach = "" if samples.bootstrap else f", with the interval {interval(slope - margin, slope + margin)}"
        lines.append(f"The latest slope is {number(slope)}{reach}.")
    if found.middle:
        lines.append(f"The middle {level} of {count:,} resampled slopes: {interval(*found.middle)}.")
    if not samples.bootstrap:
        kind = result.spec.errors.kind
        intervals = "Intervals" if kind is ErrorKind.CLASSICAL else f"Robust ({kind.value}) intervals"
        rate = f" Coverage {percent(1 - missed / count, 3)}, promised {level}." if count >= ENOUGH else ""
        lines.append(f"{intervals} that miss: {missed:,} of {count:,}.{rate}")
    if count >= ENOUGH:
        source = "the formula's standard error is" if samples.bootstrap else "classical theory says"
        spread = number(samples.estimate.std(ddof=1), 3)
        lines.append(
            f"Standard deviation of the slopes: {spread}; {source} {number(samples.expected_spread, 3)}."
        )
    lost = samples.asked - count
    return "\n".join(lines) + (f" {counted(lost, 'resample')} had too little variety to fit." if lost else "")
