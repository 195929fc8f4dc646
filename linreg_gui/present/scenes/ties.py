"""Spreading points sideways where they would otherwise stand in threads."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linreg_gui.model.subsample import subsample

from .cloud import Cloud

TIES_NOTE = "Tied values are spread sideways a little."
_SAMPLED = 3_000
# Fewer rows than this on one value can be told apart where they are.
_FEWEST_TIED = 12
# As shares of the axis: threads that are closer than the first touch, and no strip is wider than the second.
_LEAST_GAP, _WIDEST = 1 / 70, 1 / 14
_SHARE_OF_GAP = 0.6


def jitter(rows: np.ndarray) -> np.ndarray:
    """From -0.5 to 0.5. It depends on the row alone, so that a point keeps its place from fit to fit."""
    mixed = (rows.astype(np.uint32) + np.uint32(1)) * np.uint32(0x9E3779B1)
    # One multiplication alone would draw sorted rows as a lattice.
    mixed ^= mixed >> np.uint32(15)
    mixed *= np.uint32(0x85EBCA6B)
    return mixed / 2.0**32 - 0.5


def spread_ties(cloud: Cloud) -> Cloud:
    """The points with their x spread, and marked so, if most of them share a few values."""
    if cloud.rows is None or len(cloud) < _FEWEST_TIED:
        return cloud
    some = cloud.x[subsample(len(cloud), _SAMPLED)]
    values, counts = np.unique(some, return_counts=True)
    tied, reach = values[counts > 1], cloud.x_ends[1] - cloud.x_ends[0]
    if len(tied) < 2 or counts.max() < _FEWEST_TIED or counts[counts > 1].sum() < 0.8 * len(some):
        return cloud
    gap = float(np.diff(tied).min())
    if gap < _LEAST_GAP * reach:
        return cloud
    width = min(_SHARE_OF_GAP * gap, _WIDEST * reach)
    return replace(cloud, x=cloud.x + width * jitter(cloud.rows), spread=True)
