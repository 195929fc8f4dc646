"""Each feature's finding, as a reader of the report needs it."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.answers.features import features_of, partners_of
from linreg_gui.model.answers.means import level_means
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.formatting.direction import in_place
from linreg_gui.present.results.answer_tables import target_value
from linreg_gui.present.results.effects import feature_sentences
from linreg_gui.present.results.feature_effects import feature_effects

from .blocks import Paragraph, Rich

# A level with fewer rows than this, or than its even share, is too uncertain to head a finding.
_FEWEST_ROWS = 10
_MOST_SENTENCES = 3


def subject(result: Result) -> str:
    return (
        f"the chance of “{result.event.label}”" if result.event else result.spec.formula.target.unlogged.label
    )


def by_importance(result: Result) -> list[str]:
    return [effect.feature for effect in feature_effects(result)]


def finding(result: Result, name: str) -> Rich:
    """One for the whole feature, however many levels it has. Empty if it cannot be estimated."""
    if len(features_of(result)[name].levels) > 2:
        return _among_levels(result, name)
    sentences = [s for s in feature_sentences(result, name, say_held=False) if s.size][:_MOST_SENTENCES]
    parts = [""]
    for before, size, after in (sentence.parts for sentence in sentences):
        parts[-1] += before
        parts += [size, f"{after} "]
    return tuple(parts) if sentences else ()


def _among_levels(result: Result, name: str) -> Rich:
    means = level_means(result, features_of(result)[name])
    values, common = means.adjusted.estimate, means.n >= min(_FEWEST_ROWS, np.median(means.n))
    known = np.flatnonzero(np.isfinite(values) & common)
    if len(known) < 2:
        return ()
    low, high = known[values[known].argmin()], known[values[known].argmax()]
    among = f"Across the {len(means.levels):,} levels of {name}"
    if not common.all():
        among = f"Across the {np.count_nonzero(common):,} commonest levels of {name}"
    errors = np.hypot(means.adjusted.se[low], means.adjusted.se[high])
    # The furthest pair of many is far apart by chance alone, so the bar rises with their number.
    level = 1 - (1 - result.spec.level) / (len(known) * (len(known) - 1) / 2)
    unclear = values[high] - values[low] < result.covariance.critical(level) * errors
    notes = " Chance alone could give that gap." if unclear else ""
    notes += " The gaps vary with other features." if partners_of(result, name) else ""
    # A bare number would read as another figure.
    lowest, highest = (
        means.levels[i] if result.table[name].is_category else f"{name} {means.levels[i]}"
        for i in (low, high)
    )
    return (
        f"{among}, {subject(result)} runs from ",
        target_value(result, values[low]),
        f" for {in_place(lowest)} to ",
        target_value(result, values[high]),
        f" for {highest}.{notes}",
    )


def held_fixed(result: Result) -> list[Paragraph]:
    several = len(result.spec.formula.features) > 1
    return (
        [Paragraph(("Every effect in this report is with the other features held fixed.",), "small")]
        if several
        else []
    )
