"""Making a category's levels, and putting them in order, together or under other names."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from itertools import compress, pairwise

import numpy as np

from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column

from .values import as_numbers, labelled, relabelled

OTHER = "Other"
MOST_BANDS = 100
# Such as "4", "5+" or "10 - Extremely likely", but not "18 - 29".
_NUMBERED = re.compile(r"(-?\d{1,9})([ +]\D*)?")


def level_counts(category: Column) -> np.ndarray:
    return np.bincount(category.values + 1, minlength=len(category.levels) + 1)[1:]


def in_order(column: Column, *first: Column) -> Column:
    """The named levels, and then the rest as they were."""
    category = column.as_category
    levels = tuple(dict.fromkeys((*(each.text(0) for each in first), *category.levels)))
    return labelled(relabelled(category, category.levels, levels), levels, ordered=True)


def merged(column: Column, new: Column, *old: Column) -> Column:
    """The old levels under one name, which takes the place of the first of them. Empty text clears them."""
    category, names, name = column.as_category, {each.text(0) for each in old}, new.text(0)
    labels = [name if level in names else level for level in category.levels]
    return _with_labels(column, labels, [level for level in dict.fromkeys(labels) if level])


def _with_labels(column: Column, labels: list[str], levels: list[str]) -> Column:
    """With its levels called `labels`, and in the order of `levels` if it has an order."""
    category = column.as_category
    # Numbers used as labels are in an order that sorting them as text would spoil.
    ordered = category.ordered or not column.is_category
    levels = levels if ordered else sorted(levels)
    return labelled(relabelled(category, labels, levels), levels, ordered)


def scores(answers: Sequence[str]) -> dict[str, int]:
    """1, 2, 3 and so on. But rising numbers keep their values, and a last "Not given" then gets none."""
    own = {found[0]: int(found[1]) for found in map(_NUMBERED.fullmatch, answers) if found}
    are_rising = list(own.values()) == sorted(set(own.values()))
    # Any other answer that stands before a number, or has one in it, is a step of the scale.
    only_words_follow = not re.search(r"\d", "".join(answers[len(own) :]))
    if 2 * len(own) > len(answers) and are_rising and only_words_follow:
        return own
    return {answer: place for place, answer in enumerate(answers, 1)}


def common_levels(column: Column, fewest_rows: float) -> frozenset[str]:
    category = column.as_category
    return frozenset(compress(category.levels, level_counts(category) >= fewest_rows))


def pooled(kept: Collection[str], column: Column) -> Column:
    category = column.as_category
    labels = [level if level in kept else OTHER for level in category.levels]
    return _with_labels(column, labels, sorted(dict.fromkeys(labels), key=OTHER.__eq__))


def band_names(column: Column, cuts: list[float]) -> list[str]:
    at = [column.spell(cut) + column.percent_sign for cut in cuts]
    if column.is_date:
        return [f"before {at[0]}", *(f"{a} to before {b}" for a, b in pairwise(at)), f"{at[-1]} or later"]
    return [f"under {at[0]}", *(f"{a} to under {b}" for a, b in pairwise(at)), f"{at[-1]} or more"]


def banded(column: Column, *limits: Column) -> Column:
    """Each limit starts a new band."""
    column, cuts = as_numbers(column), [float(as_numbers(limit).values[0]) for limit in limits]
    if len(cuts) >= MOST_BANDS or not all(a < b for a, b in pairwise([-np.inf, *cuts, np.inf])):
        raise Refusal(
            f"The limits of the bands must rise, as in bands(age, 18, 65), up to {MOST_BANDS} bands."
        )
    codes = np.where(column.missing, -1, np.searchsorted(cuts, column.values, "right"))
    return labelled(codes, band_names(column, cuts), ordered=True)


def even_limits(column: Column, count: float) -> list[float]:
    """Round limits that put about as many rows in each band."""
    if count not in range(2, MOST_BANDS + 1):
        raise Refusal(f"The number of bands must be a whole number from 2 to {MOST_BANDS}.")
    values = np.sort(as_numbers(column).values[~column.missing])
    if not len(values) or values[0] == values[-1]:
        raise Refusal(f"{column.name} needs two different values to be cut into bands.")
    lowest = values[np.searchsorted(values, values[0], "right")]
    cuts = np.unique(np.maximum(values[np.arange(1, int(count)) * len(values) // int(count)], lowest))
    if column.is_date:
        return cuts.tolist()
    places = 1 - int(np.floor(np.log10(np.diff(cuts, prepend=values[0]).min())))
    return [round(cut, places) for cut in cuts.tolist()]
