"""Sharing out what a least-squares fit explains among its features, by Shapley's rule (also called LMG)."""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np

from linreg_gui.model.progress import Progress

_MOST_EXACT, _MOST_CELLS = 13, 10_000_000
_ORDERS, _FEWEST_ORDERS, _MOST_WORK = 800, 6, 4e9
# Added to the unit diagonal, so that a column which others determine explains nothing more.
_RIDGE = 1e-11


class Game:
    """A set of features is worth the sum of squares explained by the columns that need no other feature.

    `blocks` holds the columns by the features that they need, which are numbered from 0.
    """

    def __init__(self, blocks: Mapping[frozenset[int], np.ndarray], target: np.ndarray) -> None:
        axes: dict[frozenset[int], np.ndarray] = {}
        for needs in sorted(blocks, key=len):
            # What its main effects can fit is never an interaction's to add, and would cost it digits.
            within = [axes[other] for other in axes if other < needs] if len(needs) > 1 else []
            axes[needs] = _orthonormal(blocks[needs], np.hstack([target[:, None][:, :0], *within]))
        columns = np.column_stack([*axes.values(), target])
        self.products = columns.T @ columns + _RIDGE * np.eye(columns.shape[1])
        self.needs = [needs for needs, own in axes.items() for _ in range(own.shape[1])]

    def is_small(self, count: int) -> bool:
        """Whether `every_worth` is quick."""
        last = np.array([max(needs) for needs in self.needs])
        return count <= _MOST_EXACT and all(
            2**i * np.sum(last >= i) ** 2 <= _MOST_CELLS for i in range(count)
        )

    def every_worth(self, count: int) -> np.ndarray:
        """By set, where bit i of a position says whether the set has feature i."""
        order = sorted(range(len(self.needs)), key=lambda j: (max(self.needs[j]), sorted(self.needs[j])))
        left = self.products[np.ix_([*order, -1], [*order, -1])][None]
        for i in range(count):
            left = np.concatenate([left, left])
            for needs in dict.fromkeys(self.needs[j] for j in order if max(self.needs[j]) == i):
                size, bits = self.needs.count(needs), sum(1 << feature for feature in needs)
                has = np.arange(len(left)) & bits == bits
                own, rest = left[has, :size], left[:, size:, size:].copy()
                rest[has] -= own[..., size:].swapaxes(1, 2) @ np.linalg.solve(
                    own[..., :size], own[..., size:]
                )
                left = rest
        return np.asarray(self.products[-1, -1] - left[:, 0, 0])

    def gains(self, turns: np.ndarray) -> np.ndarray:
        """What each feature adds when feature i joins at turns[i]."""
        joins = np.array([max(turns[feature] for feature in needs) for needs in self.needs], np.intp)
        order = np.argsort(joins, kind="stable")
        products = self.products[np.ix_([*order, -1], [*order, -1])]
        # The target may be fitted exactly, and only the rest of its row is needed.
        products[-1, -1] += 1
        return np.bincount(joins[order], np.linalg.cholesky(products)[-1, :-1] ** 2, len(turns))[turns]


def shapley_values(worth: np.ndarray) -> np.ndarray:
    """Each feature's gain, averaged over every order of joining. `worth` is laid out as `every_worth` is."""
    sets, count = np.arange(len(worth)), len(worth).bit_length() - 1
    has = (sets >> np.arange(count)[:, None]) & 1
    chance = np.array([1 / (count * math.comb(count - 1, size)) for size in range(count)])
    lacking = (sets[own == 0] for own in has)
    return np.array([chance[has.sum(0)[s]] @ (worth[s | 1 << i] - worth[s]) for i, s in enumerate(lacking)])


def sampled_values(games: list[Game], count: int, progress: Progress) -> np.ndarray:
    """From seeded orders, each also reversed. A second game is the same with one more feature in it."""
    work = len(games[0].needs) ** 3 * len(games) + 1
    orders = int(np.clip(_MOST_WORK / work, _FEWEST_ORDERS, _ORDERS)) // 2
    random, total = np.random.default_rng(0), np.zeros(count)
    for i in range(orders):
        progress(i / orders)
        if i % count == 0:
            rows, symbols = random.permutation(count), random.permutation(count)
        # A Latin square gives each feature each turn equally often.
        forwards = symbols[(rows + i) % count]
        for turns in (forwards, count - 1 - forwards):
            # The chance that the further feature has joined already.
            later = (turns + 1) / (count + 1) if len(games) > 1 else 0
            total += sum(
                part * game.gains(turns) for part, game in zip((1 - later, later), games, strict=False)
            )
    return total / (2 * orders)


def _orthonormal(columns: np.ndarray, apart_from: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(columns, axis=0)
    columns = columns[:, lengths > 0] / lengths[lengths > 0]
    if apart_from.size:
        columns = columns - apart_from @ np.linalg.lstsq(apart_from, columns, rcond=1e-11)[0]
    axes, sizes, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(axes[:, sizes > 1e-11])
