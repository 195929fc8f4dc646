"""Counting points into screen bins, a block at a time so that no frame waits for all of them."""

from __future__ import annotations

import time

import numpy as np

from ...present.axes import Range
from ...present.cloud import Cloud

SHADES = 64
_BLOCK = 1 << 16
# A bin is lonely if the patch round it, this many bins across, holds no more than a few points.
_PATCH, _FEW = 4, 2


class Binning:
    """Counts on a grid with a one-bin border, which takes every point that is out of view."""

    def __init__(
        self, cloud: Cloud, only: np.ndarray | None, x: Range, y: Range, columns: int, rows: int
    ) -> None:
        """`only` holds the positions of the points to count, if not all."""
        self.cloud, self._only, self.x, self.y = cloud, only, x, y
        self._shape = (rows + 2, columns + 2)
        self._counts = np.zeros(self._shape[0] * self._shape[1], dtype=np.intp)
        self._styles = np.zeros(len(self._counts), dtype=np.uint8)
        # A scattered order makes a part-finished picture of sorted data look like the whole.
        self._starts = sorted(
            range(0, len(cloud if only is None else only), _BLOCK),
            key=lambda start: start // _BLOCK * 0.618 % 1,
        )

    @property
    def finished(self) -> bool:
        return not self._starts

    @property
    def counts(self) -> np.ndarray:
        return self._counts.reshape(self._shape)[1:-1, 1:-1]

    def advance(self, deadline: float) -> None:
        rows, columns = self._shape
        while self._starts and time.perf_counter() < deadline:
            start = self._starts.pop()
            part = slice(start, start + _BLOCK) if self._only is None else self._only[start : start + _BLOCK]
            bins = _bins(self.cloud.y[part], self.y, rows)
            bins *= columns
            bins += _bins(self.cloud.x[part], self.x, columns)
            index = bins.astype(np.intp)
            np.add.at(self._counts, index, 1)
            if self.cloud.style is not None:
                self._styles[index] = self.cloud.style[part]

    def shades(self) -> np.ndarray:
        """For each bin, style * SHADES + shade, where shade 0 is empty and the last is the fullest."""
        counts = self.counts
        most = min(max(int(counts.max()), 8), 1 << 16)
        ramp = np.log(np.arange(most + 1).clip(1)) / np.log(most) * (SHADES - 2) + 1
        ramp[0] = 0
        shades = ramp.astype(np.uint16).take(counts, mode="clip")
        styles = self._styles.reshape(self._shape)[1:-1, 1:-1]
        if self.cloud.style is not None:
            shades += styles * np.uint16(SHADES)
        # A lone point would be one faint pixel, so it is drawn larger and stronger.
        rows, columns = _lonely(counts)
        strong = styles[rows, columns] * np.uint16(SHADES) + np.uint16(SHADES * 3 // 4)
        for down, across in ((0, 0), (0, 1), (1, 0), (1, 1)):
            shades[np.abs(rows - down), np.abs(columns - across)] = strong
        return shades


def _bins(values: np.ndarray, ends: Range, count: int) -> np.ndarray:
    scale = (count - 2) / (ends[1] - ends[0])
    scaled = values - (ends[0] - 1 / scale)
    scaled *= scale
    return scaled.clip(0, count - 1, out=scaled).astype(np.int32)


def _lonely(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = counts.shape
    coarse = np.add.reduceat(
        np.add.reduceat(counts, range(0, rows, _PATCH)), range(0, columns, _PATCH), axis=1
    )
    padded = np.pad(coarse, 1)
    across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    sparse = across[:-2] + across[1:-1] + across[2:] <= _FEW * 3
    sparse = (sparse & (coarse > 0)).repeat(_PATCH, axis=0).repeat(_PATCH, axis=1)[:rows, :columns]
    found = np.flatnonzero(sparse & (counts > 0))
    return found // columns, found % columns
