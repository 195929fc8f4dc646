"""What a function of a computed column is: how it is written, worked out and exported."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import Operator
from linreg_gui.model.table import Column, Kind

from .lags import Timeline


@dataclass(frozen=True, eq=False, repr=False)
class Function(Operator):
    """It has one of `evaluate`, which works on numbers row by row, `apply` and `look_back`, or `learn`."""

    # How it is written, and what it gives.
    usage: str = ""
    about: str = ""
    # A pattern for its arguments: n is a plain number, t plain text, and e any other expression.
    takes: str = ""
    # For `evaluate`: whether it needs dates, and what it gives. Levels are given as numbers from 1.
    of_dates: bool = False
    gives: Kind | None = Kind.NUMBER
    levels: tuple[str, ...] = ()
    apply: Callable[..., Column] | None = None
    look_back: Callable[[Timeline, Column, int], Column] | None = None
    # Given its first argument on the whole table, the same thing with what it learns there written in.
    learn: Callable[[Expr, Column], Expr] | None = None
    # Whether it only tidies its first argument, which may then keep its name.
    tidies: bool = False


def function(usage: str, about: str, takes: str = ".", *spelt: str, **fields: Any) -> Function:
    fields |= zip(("excel", "r", "python"), spelt, strict=False)
    name, arity = usage.partition("(")[0], usage.count(",") + 1
    return Function(name, arity, usage=usage, about=about, takes=takes, **fields)


# Marks a number of days as a date. It cannot be typed.
AS_DATE = Function("as_date", 1, np.asarray, "{0}", "{0}", "{0}", gives=Kind.DATE)
