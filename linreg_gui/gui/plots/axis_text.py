"""Fitting an axis's ticks and title into the room that there is, without cutting them."""

from __future__ import annotations

import math
import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from linreg_gui.gui.state.look import SMALL, Look
from linreg_gui.gui.widgets.eliding import elided
from linreg_gui.gui.widgets.styling import metrics
from linreg_gui.present.formatting.axes import Axis

_TINY = 9
_MOST_TICKS = 11
_MOST_LINES = 3
# In degrees, the most readable first.
_SLANTS = (35, 50, 65, 90)
# A name cut to fewer pixels than this says nothing.
_LEAST_CUT = 110
_WORD = re.compile(r"[^\s_./-]*[\s_./-]*")


class Tick(NamedTuple):
    value: float
    lines: tuple[str, ...]
    width: int


class Ticks(NamedTuple):
    ticks: tuple[Tick, ...] = ()
    # How far their text reaches out from the axis.
    depth: int = 0
    size: int = SMALL
    slant: int = 0


class Title(NamedTuple):
    lines: tuple[str, ...]
    size: int


def wrapped(text: str, sizes: QFontMetrics, room: float) -> list[str]:
    """Lines that break at spaces or, in a name that is too wide for one, at the signs that join its words."""
    words: list[str] = []
    for name in text.split():
        words += [f"{name} "] if sizes.horizontalAdvance(name) <= room else _WORD.findall(f"{name} ")
    lines: list[str] = []
    for word in filter(None, words):
        if lines and sizes.horizontalAdvance((lines[-1] + word).rstrip()) <= room:
            lines[-1] += word
        else:
            lines.append(word)
    return [line.rstrip() for line in lines]


@lru_cache(maxsize=256)
def fitted_title(text: str, room: int, look: Look, size: int, bold: bool = False) -> Title:
    """In smaller type if it must be, then on more lines. Only a paragraph loses its middle."""
    if not text or metrics(look, size, bold).horizontalAdvance(text) <= room:
        return Title((text,) if text else (), size)
    small, lines = metrics(look, SMALL, bold), []
    for line in wrapped(
        small.elidedText(text, Qt.TextElideMode.ElideMiddle, _MOST_LINES * room), small, room
    ):
        each = math.ceil(len(line) / math.ceil(max(small.horizontalAdvance(line), 1) / max(room, 1)))
        lines += [line[start : start + each] for start in range(0, len(line), each)]
    return Title(tuple(lines), SMALL)


@lru_cache(maxsize=128)
def number_ticks(axis: Axis, low: float, high: float, length: float, upright: bool, look: Look) -> Ticks:
    sizes = metrics(look, SMALL)
    room_for = int(length / ((30 if upright else 56) * look.scale))
    for most in range(min(max(room_for, 4), _MOST_TICKS), 0, -1):
        ticks = _measured({at: [text] for at, text in axis.ticks(low, high, most).items()}, sizes)
        # On a log scale they are not evenly spaced.
        pitch = min((b.value - a.value for a, b in pairwise(ticks)), default=high - low) / (high - low or 1)
        if upright or _widest(ticks) + sizes.height() <= pitch * length:
            break
    # Rounded up, so that the axis seldom moves.
    return Ticks(ticks, _widest(ticks) // 8 * 8 + 8 if upright else sizes.height())


@lru_cache(maxsize=64)
def level_ticks(
    axis: Axis, low: float, high: float, length: float, upright: bool, look: Look, room: int
) -> Ticks:
    """Whole names, within `room` of the axis. Of more than can stand side by side, every k-th is named."""
    pitch = length / max(high - low, 1e-9)
    size = next((size for size in (SMALL, SMALL - 1) if pitch >= look.px(size + 1)), _TINY)
    names = axis.ticks(low, high, int(length / look.px(_TINY + 1)))
    if not names:
        return Ticks()
    if len(names) > 1:
        pitch *= sorted(names)[1] - min(names)
    sizes = metrics(look, size)
    along, across = (room, pitch) if upright else (pitch - look.px(6), room)
    level = _measured({at: wrapped(name, sizes, along) for at, name in names.items()}, sizes)
    lines = max(len(tick.lines) for tick in level)
    if _widest(level) <= along and lines <= max(1, across // sizes.height()):
        return Ticks(level, _widest(level) if upright else lines * sizes.height(), size)

    slant = 0 if upright else _slant(names, pitch, length / (high - low), low, sizes, look)
    rise = math.sin(math.radians(slant or 90))
    longest = int(room / rise)
    cut = {at: [elided(name, sizes, longest, names.values())] for at, name in names.items()}
    if longest < look.px(_LEAST_CUT) and any(cut[at] != [name] for at, name in names.items()):
        return Ticks()
    ticks = _measured(cut, sizes)
    return Ticks(ticks, round(_widest(ticks) * rise + (sizes.height() / 2 if slant else 0)), size, slant)


def _slant(
    names: dict[float, str], pitch: float, scale: float, low: float, sizes: QFontMetrics, look: Look
) -> int:
    """The gentlest at which names clear one another, and the plot's left edge."""
    for slant in _SLANTS:
        run, rise = math.cos(math.radians(slant)), math.sin(math.radians(slant))
        overhang = max(sizes.horizontalAdvance(name) * run - (at - low) * scale for at, name in names.items())
        if pitch * rise >= 0.85 * sizes.height() and overhang <= look.px(36):
            break
    return slant


def _measured(texts: dict[float, list[str]], sizes: QFontMetrics) -> tuple[Tick, ...]:
    return tuple(
        Tick(at, tuple(lines), max(map(sizes.horizontalAdvance, lines), default=0))
        for at, lines in texts.items()
    )


def _widest(ticks: tuple[Tick, ...]) -> int:
    return max((tick.width for tick in ticks), default=0)
