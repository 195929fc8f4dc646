"""Each feature's part in the gap between a case's prediction and the average one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.back_transform import original_units
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Table

from .averages import averaged_linear, row_shares
from .features import features_of, partners_of


@dataclass(frozen=True, eq=False)
class Parts:
    """In the target's own units. For each case, `average` and its parts add up to its prediction."""

    features: tuple[str, ...]
    average: float
    # Features by cases.
    parts: np.ndarray


def prediction_parts(result: Result, cases: Table, progress: Progress = unwatched) -> Parts:
    """What setting each feature adds to the average, taking them forwards and then backwards.

    That is Shapley's value if no term has more than two features. Effects add up on the model's own scale,
    such as log odds, so the gap in the target's units is shared out in proportion to them.
    """
    features = features_of(result)
    names, values = tuple(features), {name: f.values_of(cases[name]) for name, f in features.items()}
    average = float(row_shares(result) @ result.linear)

    @cache
    def given(known: frozenset[str]) -> np.ndarray | float:
        return averaged_linear(result, {name: values[name] for name in known}) if known else average

    parts = np.zeros((len(names), cases.n_rows))
    for i, name in enumerate(names):
        progress(i / len(names))
        partners = frozenset(partners_of(result, name))
        for earlier in (partners.intersection(names[:i]), partners.intersection(names[i:])):
            parts[i] += (given(earlier | {name}) - given(earlier)) / 2
        given.cache_clear()

    def restore(linear: np.ndarray) -> np.ndarray:
        return original_units(result).restore(result.link.inverse(linear))

    gap = parts.sum(axis=0)
    # A case at the average has no gap to go by, so a short step gives the slope there.
    least = 1e-7 * (np.abs(parts).sum(axis=0) + abs(average)) + 1e-300
    step = np.where(np.abs(gap) < least, least, gap)
    start = restore(np.array([average]))
    with np.errstate(all="ignore"):
        return Parts(names, float(start[0]), parts * ((restore(average + step) - start) / step))
