"""Counting points into screen bins, a block at a time so that no frame waits for all of them."""

from __future__ import annotations

import math
import time
from functools import reduce

import numpy as np

from linreg_gui.present.formatting.axes import Range
from linreg_gui.present.scenes.cloud import Cloud

SHADES = 64
_BLOCK = 1 << 16
# A bin is lonely if the nine patches round it, each this many bins across, hold no more than a few points.
_PATCH, _FEW = 4, 6


class Binning:
    """Counts on a grid with a one-bin border, which takes every point that is out of view."""

    def __init__(
        self, cloud: Cloud, only: np.ndarray | None, x: Range, y: Range, columns: int, rows: int
    ) -> None:
        """`only` holds the positions of the points to count, if not all."""
        self.cloud, self._only, self.x, self.y = cloud, only, x, y
        self._shape = (rows + 2, columns + 2)
        self._counts = np.zeros(self._shape[0] * self._shape[1], dtype=np.intp)
        # Each bin's winning ticket, whose last byte is its point's style.
        self._winners = np.zeros(len(self._counts), dtype=np.uint32)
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

    def serves(self, x: Range, y: Range, columns: int, rows: int) -> bool:
        """Whether it suits a view. Once every point is on the grid, the picture can slide with a pan."""
        if self.counts.shape != (rows, columns):
            return False
        if (self.x, self.y) == (x, y):
            return True
        same_scale = all(math.isclose(a[1] - a[0], b[1] - b[0]) for a, b in ((self.x, x), (self.y, y)))
        return same_scale and self.finished and self.counts.sum() == self._counts.sum()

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
                # A random point gives a bin its style, or the file's last group would hide the rest.
                np.maximum.at(self._winners, index, _tickets(start, len(index)) | self.cloud.style[part])

    def picture(self) -> tuple[np.ndarray, Range, Range]:
        """The bins round the points, and the x and y that they cover.

        Each is style * SHADES + shade, where shade 0 is empty and the last is the fullest.
        """
        filled = self.counts > 0
        down, across = _extent(filled.max(axis=1)), _extent(filled.max(axis=0))
        styles = self._winners.reshape(self._shape)[1:-1, 1:-1][down, across].astype(np.uint8)
        shades = self._shades(self.counts[down, across], styles)
        return shades, _part(self.x, across, filled.shape[1]), _part(self.y, down, filled.shape[0])

    def _shades(self, counts: np.ndarray, styles: np.ndarray) -> np.ndarray:
        most = min(max(int(counts.max()), 8), 1 << 16)
        ramp = np.log(np.arange(most + 1).clip(1)) / np.log(most) * (SHADES - 2) + 1
        ramp[0] = 0
        shades = ramp.astype(np.uint16).take(counts, mode="clip")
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


def _tickets(start: int, count: int) -> np.ndarray:
    """A well-scattered number for each position, with its last byte free."""
    return np.arange(start, start + count, dtype=np.uint32) * np.uint32(0x9E3779 << 8)


def _extent(filled: np.ndarray) -> slice:
    """From a patch's edge before the first filled bin, to the last."""
    first, last = int(filled.argmax()), len(filled) - int(filled[::-1].argmax())
    return slice(max(first - 1, 0) // _PATCH * _PATCH, last)


def _part(ends: Range, bins: slice, count: int) -> Range:
    width = (ends[1] - ends[0]) / count
    return ends[0] + bins.start * width, ends[0] + bins.stop * width


def _lonely(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = counts.shape
    # Whole patches, with an empty one all round.
    padded = np.zeros([(-(-length // _PATCH) + 2) * _PATCH for length in counts.shape], np.int32)
    padded[_PATCH : _PATCH + rows, _PATCH : _PATCH + columns] = counts
    strips = padded.reshape(-1, _PATCH, padded.shape[1]).sum(axis=1, dtype=np.int32)
    patches = reduce(np.add, (strips[:, i::_PATCH] for i in range(_PATCH)))
    across = patches[:, :-2] + patches[:, 1:-1] + patches[:, 2:]
    sparse = (across[:-2] + across[1:-1] + across[2:] <= _FEW) & (patches[1:-1, 1:-1] > 0)
    top, left = sparse.nonzero()
    patch, down, along = padded.reshape(len(patches), _PATCH, -1, _PATCH)[top + 1, :, left + 1].nonzero()
    return top[patch] * _PATCH + down, left[patch] * _PATCH + along
