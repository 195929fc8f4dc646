"""The edits that several checks offer."""

from __future__ import annotations

from typing import Any

import numpy as np

from linreg_gui.model.fitting.covariance import FULL_LEVERAGE
from linreg_gui.model.fitting.event import as_straight_line
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import ErrorKind, Errors
from linreg_gui.model.shaping.recipes import RollUp
from linreg_gui.model.wording import listed

from .check import Remedy


def changing(label: str, **changes: Any) -> Remedy:
    """A change to some fields of the model's Spec."""
    return Remedy(label, lambda document: document.with_spec(**changes))


def averaging(label: str, by: tuple[str, ...], **changes: Any) -> Remedy:
    """A roll-up, after a change to some fields of the model's Spec."""
    return Remedy(label, lambda document: document.with_spec(**changes).with_recipe(RollUp(by)))


def looking_at(rows: np.ndarray) -> Remedy:
    return Remedy("Look at this row" if len(rows) == 1 else "Look at these rows", rows=rows)


def dropping(result: Result, *names: str) -> tuple[Remedy, ...]:
    """Nothing, if that would leave nothing of the model."""
    formula = result.spec.formula.without_feature(*names)
    return (changing(f"Drop {listed(names, 2)}", formula=formula),) if formula.terms else ()


def robust_errors(result: Result) -> Remedy:
    kind = ErrorKind.HC1 if result.leverage.max() > FULL_LEVERAGE else ErrorKind.HC3
    return changing("Use robust errors", errors=Errors(kind))


def clustering(name: str) -> Remedy:
    return changing(f"Cluster by {name}", errors=Errors(ErrorKind.CLUSTER, name))


def straight_line(result: Result, label: str = "Fit a straight line", **changes: Any) -> Remedy:
    """For a yes or no."""
    line = as_straight_line(result.table, result.spec)
    return changing(label, logistic=line.logistic, event=line.event, **changes)
