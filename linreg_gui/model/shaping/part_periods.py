"""Finds a first or last period of a roll-up that the data only partly covers, so that its total is low."""

from collections.abc import Sequence

import numpy as np

from linreg_gui.model.table import Column
from linreg_gui.model.wording import counted

from .values import joint_codes

_FEWEST_PERIODS = 4
# A period is cut short if it spans less than this share of the usual one, and less than any other.
_WHOLE_SHARE = 0.9


def part_periods(
    keys: Sequence[Column], dates: list[np.ndarray], groups: np.ndarray
) -> dict[str, np.ndarray]:
    """A sentence for each, with its rolled-up rows. `dates` and `groups` go by the rows of detail."""
    time = next((key for key in keys if key.is_date or key.is_years), None)
    if time is None or not dates:
        return {}
    n_rows = len(time.values)
    others = sorted(
        (key for key in keys if key is not time), key=lambda key: joint_codes([key], n_rows).max()
    )
    for values in dates:
        spans = _spans(np.array([values, values]), groups)
        periods, named_by = joint_codes([time], n_rows), [time]
        # A month refines a year, but a store does not: its dates overlap those of other stores.
        for key in others:
            finer = joint_codes([*named_by, key], n_rows)
            if _follow_on(_spans(spans, finer)):
                periods, named_by = finer, [*named_by, key]
        if _follow_on(spans := _spans(spans, periods)):
            return _short_ends(spans, periods, named_by)
    return {}


def _spans(parts: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The first and the last date of each group, from those of its parts."""
    spans = np.full((2, groups.max(initial=0) + 1), np.nan)
    np.fmin.at(spans[0], groups, parts[0])
    np.fmax.at(spans[1], groups, parts[1])
    return spans


def _follow_on(spans: np.ndarray) -> bool:
    first, last = spans[:, spans[0].argsort()]
    return bool((first[1:] > last[:-1]).all())


def _short_ends(spans: np.ndarray, periods: np.ndarray, keys: list[Column]) -> dict[str, np.ndarray]:
    order = spans[0].argsort()
    if len(order) < _FEWEST_PERIODS:
        return {}
    first, last = spans[:, order]
    unit, a_day = ("hour", 24) if (np.floor(first) == np.floor(last)).all() else ("day", 1)
    first, last = np.floor(np.array([first, last]) * a_day + 1e-6)
    lengths = last - first + 1
    usual, found = int(np.median(lengths[1:-1])), {}
    # Where rows are few, a whole period may start late by chance. The lulls between periods show how late.
    chance = 3 * np.ptp(np.quantile(first[1:] - last[:-1], (0.25, 0.75)))
    for end in (0, -1):
        if lengths[end] < min(_WHOLE_SHARE * usual, lengths[1:-1].min(), usual - chance):
            rows = np.flatnonzero(periods == order[end])
            name = " ".join(key.text(rows[0]) for key in keys)
            found[f"{name} has only {int(lengths[end])} of the usual {counted(usual, unit)}."] = rows
    return found
