"""What a pile of shuffled slopes draws, and what the two tests come to in words."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.model.teaching.resampling import target_multipliers
from linreg_gui.model.teaching.slope_test import Alternative, Shuffles, SlopeTest
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.axes import Range
from linreg_gui.present.formatting.numbers import MINUS, equals_p, fixed, number, percent
from linreg_gui.present.results.equation import coefficient_text
from linreg_gui.present.tables.text_table import errors_name

SIDES = {Alternative.TWO_SIDED: "different from", Alternative.GREATER: "above", Alternative.LESS: "below"}
_BINS = 36


@dataclass(frozen=True, eq=False)
class ShufflePile:
    shuffles: Shuffles
    edges: np.ndarray
    counts: np.ndarray
    # The part of each count that is as extreme as the data's slope.
    extreme: np.ndarray
    slope_range: Range
    tallest: float


def shuffle_pile(test: SlopeTest, shuffles: Shuffles) -> ShufflePile:
    weights, gap = target_multipliers(test.result, test.coefficient), abs(test.estimate - test.null)
    # The axis is set by the spread that shuffles will have, so that it holds still while they arrive.
    spread = np.sqrt((test.result.summary.rss * (weights @ weights) + gap**2) / len(weights))
    reach = max(3.8 * max(spread, test.se), 1.15 * gap)
    ends = (test.null - reach, test.null + reach)
    # Where it can be, the data's slope is on the edge of a bar.
    width = gap / bars if (bars := round(gap * _BINS / (2 * reach))) else 2 * reach / _BINS
    edges = test.null + width * np.arange(-np.ceil(reach / width), np.ceil(reach / width) + 1)
    slopes = shuffles.slopes.clip(*ends)
    counts = np.histogram(slopes, edges)[0]
    extreme = np.histogram(slopes[test.is_as_extreme(shuffles.slopes)], edges)[0]
    return ShufflePile(shuffles, edges, counts, extreme, ends, 1.18 * max(counts.max(), 8))


def shuffle_verdict(test: SlopeTest, pile: ShufflePile) -> str:
    slopes, extreme = pile.shuffles.slopes, int(pile.extreme.sum())
    if len(slopes) == 1:
        return f"This shuffle's slope is {number(slopes[0])}."
    if len(slopes):
        share = percent(extreme / len(slopes), 2)
        return f"As extreme as ours: {extreme:,} of {counted(len(slopes), 'shuffle')}, or {share}."
    return f"Shuffling shows what chance alone does to a true slope of {number(test.null)}."


def t_verdict(test: SlopeTest) -> str:
    top = coefficient_text(test.result, test.coefficient)
    if test.null:
        top = f"({top} {'+' if test.null < 0 else MINUS} {number(abs(test.null), 10)})"
    errors = "" if test.result.spec.errors.kind == "classical" else f" Errors: {errors_name(test.result)}."
    return (
        f"Is the slope {SIDES[test.alternative]} {number(test.null, 10)}?  "
        f"t = {top} / {number(test.se)} = {fixed(test.t, 2)}, and p {equals_p(test.p)}.{errors}"
    )
