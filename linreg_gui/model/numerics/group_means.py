"""Values measured from their own group's mean."""

import numpy as np


def less_group_means(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """`values` is one column, or rows by columns. `groups` are codes from 0."""
    if values.ndim > 1:
        return np.column_stack([less_group_means(column, groups) for column in values.T])
    return values - (np.bincount(groups, values) / np.maximum(np.bincount(groups), 1))[groups]
