"""Many points as one picture: count them into pixels, spread each count over a disc, then shade."""

from __future__ import annotations

import math
import time
from functools import lru_cache

import numpy as np

from linreg_gui.present.formatting.axes import Range
from linreg_gui.present.scenes.cloud import Cloud

_BLOCK = 1 << 16
# The picture is made this many pixels at a time, which keeps the work in the processor's cache.
_BAND = 1 << 15
_THICK = 0.99
_ONE = np.int32(1)
# The top bits of a float32 are its logarithm, in 16 steps to each doubling. They serve as a pixel's level.
_FAINTEST, _LOW_BITS = np.float32(1 / 16), 19
_FIRST_LEVEL = int(_FAINTEST.view(np.int32)) >> _LOW_BITS
N_LEVELS = 512
# How many discs cover a pixel of each level.
COVER = ((np.arange(N_LEVELS, dtype=np.int32) + _FIRST_LEVEL) << _LOW_BITS).view(np.float32) - _FAINTEST


class Binning:
    """Counts on a grid, a block of points at a time. A one-bin border takes those out of view."""

    def __init__(
        self, cloud: Cloud, only: np.ndarray | None, x: Range, y: Range, columns: int, rows: int
    ) -> None:
        """`only` holds the positions of the points to count, if not all."""
        self.cloud, self._only, self.x, self.y = cloud, only, x, y
        self.total = len(cloud if only is None else only)
        self._counts = np.zeros((rows + 2, columns + 2), np.int32)
        # Each bin's winning ticket, whose last byte is its point's style.
        self._winners = None if cloud.style is None else np.zeros(self._counts.shape, np.uint32)
        self._counted = 0
        # A scattered order makes a part-finished picture of sorted data look like the whole.
        self._starts = sorted(range(0, self.total, _BLOCK), key=lambda start: start // _BLOCK * 0.618 % 1)

    @property
    def finished(self) -> bool:
        return not self._starts

    @property
    def in_view(self) -> int:
        """How many points are on the grid, or will be if the rest fall as those counted did."""
        counts = self._counts
        outside = int(counts[:: len(counts) - 1].sum() + counts[1:-1, :: counts.shape[1] - 1].sum())
        return (self._counted - outside) * self.total // max(self._counted, 1)

    def serves(self, x: Range, y: Range, columns: int, rows: int) -> bool:
        """Whether it suits a view. Once every point is on the grid, the picture can slide with a pan."""
        if self._counts.shape != (rows + 2, columns + 2):
            return False
        if (self.x, self.y) == (x, y):
            return True
        same_scale = all(math.isclose(a[1] - a[0], b[1] - b[0]) for a, b in ((self.x, x), (self.y, y)))
        return same_scale and self.finished and self.in_view == self.total

    def advance(self, deadline: float) -> None:
        rows, columns = self._counts.shape
        while self._starts and time.perf_counter() < deadline:
            start = self._starts.pop()
            part = slice(start, start + _BLOCK) if self._only is None else self._only[start : start + _BLOCK]
            bins = _bins(self.cloud.y[part], self.y, rows)
            bins *= columns
            bins += _bins(self.cloud.x[part], self.x, columns)
            index = bins.astype(np.intp)
            np.add.at(self._counts.ravel(), index, _ONE)
            self._counted += len(index)
            if self._winners is not None and self.cloud.style is not None:
                # A random point gives a bin its style, or the file's last group would hide the rest.
                np.maximum.at(
                    self._winners.ravel(), index, _tickets(start, len(index)) | self.cloud.style[part]
                )

    def picture(self, diameter: float) -> tuple[np.ndarray, int, Range, Range]:
        """Each pixel's style * N_LEVELS + level, the level of the cloud's thick, and the x and y covered."""
        disc = _disc(round(diameter * 8) / 8)
        counts, reach = self._counts[1:-1, 1:-1], len(disc) - 1
        down = _extent(counts.max(axis=1) > 0)
        across = _extent(counts[down].max(axis=0) > 0)
        padded = _padded(counts[down, across], reach, np.float32)
        winners = (
            None
            if self._winners is None
            else _padded(self._winners[1:-1, 1:-1][down, across], reach, np.uint32)
        )
        width = across.stop - across.start + 2 * reach
        shades = np.empty((down.stop - down.start + 2 * reach, width), np.int32)
        flat, margin = shades.ravel(), reach * (width + 1)
        band = max(_BAND, 8 * margin)
        for start in range(0, len(flat), band):
            part = flat[start : start + band]
            around = slice(start, start + len(part) + 2 * margin)
            cover = _spread(padded[around], disc, width, len(part))
            cover += _FAINTEST
            np.right_shift(cover.view(np.int32), _LOW_BITS, out=part)
            part -= _FIRST_LEVEL
            if winners is not None:
                part += (_on_top(winners[around], disc, width, len(part)) & 0xFF).view(np.int32) * N_LEVELS
        x, y = _part(self.x, across, counts.shape[1], reach), _part(self.y, down, counts.shape[0], reach)
        # Not the very highest, or one heap of tied points would pale all the rest.
        covered = np.bincount(shades[::3, ::3].ravel() & (N_LEVELS - 1), minlength=2)[1:].cumsum()
        return shades, 1 + int(np.searchsorted(covered, _THICK * covered[-1])), x, y


def _bins(values: np.ndarray, ends: Range, count: int) -> np.ndarray:
    scale = (count - 2) / (ends[1] - ends[0])
    scaled = values - (ends[0] - 1 / scale)
    scaled *= scale
    # What overflows lands on the border, where it belongs.
    with np.errstate(invalid="ignore"):
        bins = scaled.astype(np.int32)
    return bins.clip(np.int32(0), np.int32(count - 1), out=bins)


def _tickets(start: int, count: int) -> np.ndarray:
    """A well-scattered number for each position, with its last byte free."""
    return np.arange(start, start + count, dtype=np.uint32) * np.uint32(0x9E3779 << 8)


def _extent(filled: np.ndarray) -> slice:
    return slice(int(filled.argmax()), len(filled) - int(filled[::-1].argmax()))


def _part(ends: Range, bins: slice, count: int, beyond: int) -> Range:
    width = (ends[1] - ends[0]) / count
    return ends[0] + (bins.start - beyond) * width, ends[0] + (bins.stop + beyond) * width


@lru_cache(maxsize=64)
def _disc(diameter: float) -> np.ndarray:
    """How much of each pixel a disc covers, from its middle pixel outwards in one quarter."""
    size, fine = max(2, math.ceil(diameter / 2 + 0.5)), 8
    along = (np.arange(size * fine) + 0.5) / fine - 0.5
    inside = np.hypot(along[:, None], along) <= diameter / 2
    return inside.reshape(size, fine, size, fine).mean(axis=(1, 3)).astype(np.float32)


def _padded(grid: np.ndarray, reach: int, kind: type) -> np.ndarray:
    """Flat, with room for the discs to grow into, and as much again for their shifts to read."""
    height, width = (length + 2 * reach for length in grid.shape)
    margin = reach * (width + 1)
    flat = np.zeros(height * width + 2 * margin, kind)
    flat[margin:-margin].reshape(height, width)[reach:-reach, reach:-reach] = grid
    return flat


def _spread(counts: np.ndarray, disc: np.ndarray, width: int, length: int) -> np.ndarray:
    """Flat rows of counts, convolved with the disc. Its symmetry makes that a few shifts and one product."""
    reach = len(disc) - 1
    tall = length + 2 * reach * width
    pairs = np.empty((reach + 1, tall), np.float32)
    pairs[0] = counts[reach : reach + tall]
    for j in range(1, reach + 1):
        np.add(counts[reach - j :][:tall], counts[reach + j :][:tall], out=pairs[j])
    rows = disc @ pairs
    cover = rows[0, reach * width :][:length]
    for i in range(1, reach + 1):
        cover += rows[i, (reach - i) * width :][:length]
        cover += rows[i, (reach + i) * width :][:length]
    return cover


def _on_top(tickets: np.ndarray, disc: np.ndarray, width: int, length: int) -> np.ndarray:
    """For each pixel, the highest ticket among the discs that touch it."""
    reach = len(disc) - 1
    tall = length + 2 * reach * width
    runs = [tickets[reach : reach + tall]]
    for j in range(1, reach + 1):
        runs.append(
            np.maximum(runs[-1], np.maximum(tickets[reach - j :][:tall], tickets[reach + j :][:tall]))
        )
    top = np.zeros(length, np.uint32)
    for i in range(-reach, reach + 1):
        if touched := np.count_nonzero(disc[abs(i)]):
            np.maximum(top, runs[touched - 1][(reach + i) * width :][:length], out=top)
    return top
