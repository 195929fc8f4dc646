"""The lasso's exact path, which is straight between the penalties where a column enters or leaves."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal

_NEGLIGIBLE = 1e-10


def lasso_knots(
    gram: np.ndarray, moments: np.ndarray, least: float, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Falling penalties down to `least`, and at each the b that minimises b'Gb/2 - b'm + penalty·|b|."""
    width = len(moments)
    penalty = float(np.abs(moments).max())
    slopes, signs = np.zeros(width), np.zeros(width)
    # The inverse of the active columns' gram, with zeros for the rest.
    inverse = np.zeros((width, width))
    redundant = np.zeros(width, dtype=bool)
    penalties, path = [penalty], [slopes.copy()]
    while penalty > least:
        progress(np.count_nonzero(signs) / width)
        if len(path) > 50 * width + 100:
            raise Refusal("The lasso cannot choose among these features: some are too nearly the same.")
        direction = inverse @ signs
        direction += inverse @ (signs - gram @ direction)
        pull, drift = moments - gram @ slopes, gram @ direction
        waiting = (signs == 0) & ~redundant
        # How far the penalty can fall before each column enters upwards, enters downwards, or leaves.
        room = np.array([penalty - pull, penalty + pull, slopes * signs])
        speed = np.array([(1 - drift) * waiting, (1 + drift) * waiting, -direction * signs])
        falls = np.divide(
            np.maximum(room, 0), speed, out=np.full(room.shape, np.inf), where=speed > _NEGLIGIBLE
        )
        event, j = divmod(int(falls.argmin()), width)
        fall = min(float(falls[event, j]), penalty - least)
        slopes += fall * direction
        if fall < falls[event, j]:
            penalty = least
        elif event == 2:
            penalty -= fall
            inverse -= np.outer(inverse[j], inverse[j] / inverse[j, j])
            inverse[j] = inverse[:, j] = slopes[j] = signs[j] = 0.0
            redundant[:] = False
        else:
            penalty -= fall
            recipe = inverse @ gram[j]
            recipe += inverse @ (gram[j] - gram @ recipe)
            left = gram[j, j] - gram[j] @ recipe
            if left > _NEGLIGIBLE:
                recipe[j] = -1.0
                inverse += np.outer(recipe, recipe / left)
                signs[j] = -1.0 if event else 1.0
            else:
                redundant[j] = True
        penalties.append(penalty)
        path.append(slopes.copy())
    return np.array(penalties), np.array(path)
