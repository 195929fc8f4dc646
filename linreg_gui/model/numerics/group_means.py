"""Values split into their groups' means and the rest. Groups are codes from 0."""

from dataclasses import dataclass

import numpy as np

from .distributions import f_tail


@dataclass(frozen=True)
class OneWay:
    # Estimates of the variance between groups and within them, and the p of the F test.
    between: float = 0.0
    within: float = 1.0
    p: float = 1.0

    @property
    def share(self) -> float:
        """Omega squared, which for many groups is the intraclass correlation."""
        return self.between / (self.between + self.within)


def less_group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`values` is one column, or rows by columns."""
    if values.ndim > 1:
        return np.column_stack([less_group_means(column, groups) for column in values.T])
    return values - (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups]


def one_way(values: np.ndarray, groups: np.ndarray) -> OneWay:
    """A one-way analysis of variance."""
    n, counts = len(values), np.bincount(groups)
    df1 = int(np.count_nonzero(counts)) - 1
    if not 0 < df1 < n - 1:
        return OneWay()
    centred = values - values.mean()
    left = less_group_means(centred, groups)
    total, rest = float(centred @ centred), float(left @ left)
    if not total:
        return OneWay()
    between, within = (total - rest) / df1, max(rest, 1e-14 * total) / (n - df1 - 1)
    return OneWay(max(between - within, 0) * df1 / n, within, f_tail(between / within, df1, n - df1 - 1))
