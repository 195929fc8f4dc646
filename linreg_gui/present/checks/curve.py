"""Straightness: is the model too high in some ranges and too low in others?"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linreg_gui.model.checks.curve import bend
from linreg_gui.model.checks.finding import Finding
from linreg_gui.model.checks.trials import plain_effects
from linreg_gui.model.fitting.joint_tests import joint_test
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import Term
from linreg_gui.model.numerics.group_means import one_way
from linreg_gui.present.formatting.numbers import percent

from .check import Check, Remedy, Status, Topic, not_judged, place
from .remedies import changing
from .reshaping import Reshaper

# The gain on rows left out that is worth a suggestion, and among how many features to look for it.
_WORTH_SUGGESTING, _MOST_PAIRED = 0.01, 3
# A bend is slight under these shares of what is left, and of what its feature explains.
_SLIGHT_OF_LEFT, _SLIGHT_OF_EFFECT = 0.1, 0.25


def check_curve(reshaper: Reshaper, far: np.ndarray) -> Check:
    """No bend is slight if it is what puts the `far` rows out of line."""
    found = bend(reshaper.judged)
    if not found.suggestive:
        straight = Check(Topic.CURVE, Status.FINE, "No bend left over", "No curve would fit clearly better.")
        return _interaction(reshaper) or straight
    if not reshaper.confirms(found, reshaper.straightenings(found.variable)):
        return not_judged(Topic.CURVE, f"There may be a bend along {place(found)}, but too few rows to tell.")
    detail = (
        "The model is too high in some ranges and too low in others. "
        f"A curve would explain {percent(found.size, 2)} of what is left."
    )
    ways = reshaper.that_help(reshaper.straightenings(found.variable), found, bend)
    status = Status.WARNING
    if not ways:
        detail += " But none that was tried predicts better on rows left out."
        # Linked rows wander together, which looks like a bend.
        explained = reshaper.whole.spec.errors.columns or (found.variable and found.variable.is_spline)
        status = Status.ALLOWED if explained else status
    for pair, change in reshaper.interactions().items() if ways and not found.variable else ():
        if change.label == ways[0].label:
            return replace(_interacting(reshaper, pair, ways), status=status, is_cause=True)
    columns = found.variable.columns if found.variable else ()
    verdict = f"Bends along {place(found)}"
    changes = reshaper.straightenings(found.variable)
    if _is_slight(reshaper.judged, found) and not (len(far) and reshaper.that_explains(far, changes)):
        status, verdict = Status.ALLOWED, f"Slight bend along {place(found)}"
        detail += " That is little beside the slope."
    return Check(
        Topic.CURVE,
        status,
        verdict,
        detail,
        ways,
        columns,
        variable=found.variable,
        is_cause=bool(ways),
    )


def _is_slight(result: Result, found: Finding) -> bool:
    own = (e.positions.start for e in plain_effects(result) if e.term == (found.variable,))
    explained = sum(result.coefficients.t[at] ** 2 / result.df_resid for at in own)
    return bool(found.size < min(_SLIGHT_OF_LEFT, _SLIGHT_OF_EFFECT * explained))


def _interaction(reshaper: Reshaper) -> Check | None:
    shares = {pair: _between_cells(reshaper.judged, pair) for pair in reshaper.pairs(_MOST_PAIRED)}
    promising = any(share >= _WORTH_SUGGESTING for share in shares.values())
    changes = reshaper.interactions(_MOST_PAIRED) if promising else {}
    pair = max(changes, key=shares.__getitem__, default=None)
    if pair is None or shares[pair] < _WORTH_SUGGESTING:
        return None
    if not reshaper.gain(change := changes[pair]) >= _WORTH_SUGGESTING:
        return None
    if not joint_test(reshaper.tried(change.formula)[0], [pair]).p * len(changes) < 0.05:
        return None
    check = _interacting(reshaper, pair, (changing(change.label, formula=change.formula),))
    return None if check.columns[1] == reshaper.whole.spec.errors.cluster else check


def _interacting(reshaper: Reshaper, pair: Term, ways: tuple[Remedy, ...]) -> Check:
    counts = {v.columns[0]: len(reshaper.whole.coding.levels.get(v, ())) for v in pair}
    first, second = sorted((v.columns[0] for v in pair), key=counts.__getitem__)
    detail = (
        f"The model gives {first} one effect, an average over {second}. "
        "Letting it vary predicts rows left out better."
    )
    verdict = f"{first} and {second} may interact"
    return Check(Topic.CURVE, Status.FINE, verdict, detail, ways, (first, second))


def _between_cells(result: Result, pair: Term) -> float:
    """The share of the residuals between a pair's cells: a sign of an interaction that needs no refit."""
    cells = np.zeros(result.n_used, np.intp)
    for variable in pair:
        values = result.design.values[variable]
        if variable not in result.coding.levels:
            values = np.searchsorted([values.min(), *np.quantile(values, (1 / 3, 2 / 3))], values)
        cells = cells * (values.max() + 1) + values
    return one_way(result.residuals, cells).share
