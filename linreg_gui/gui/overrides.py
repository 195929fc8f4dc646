"""Keeping an error in a method that Qt calls from ending the app.

PySide reports an exception in a slot, but crashes on one in most overridden methods, such as `paint`.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QObject, QRectF, QSize

_CALLED_BY_QT = re.compile(
    r"[a-z]\w*(Event|Hint|Count|Data)|event(Filter)?|paint(Section)?|boundingRect|data|heightForWidth"
)
# What Qt is given in place of an answer, by the method's return type.
_NOTHING: dict[str, Callable[[], object]] = {"bool": bool, "int": int, "QSize": QSize, "QRectF": QRectF}


def guard_overrides() -> None:
    """Send such errors to `sys.excepthook`, in every class of the app that is defined from now on."""
    QObject.__init_subclass__ = classmethod(_guard_class)  # type: ignore[assignment, method-assign]


def _guard_class(defined: type[QObject]) -> None:
    super(QObject, defined).__init_subclass__()
    if defined.__module__.startswith("linreg_gui."):
        for name, member in list(vars(defined).items()):
            if isfunction(member) and _CALLED_BY_QT.fullmatch(name):
                setattr(defined, name, _guarded(member))


def _guarded(method: Callable[..., Any]) -> Callable[..., Any]:
    nothing = _NOTHING.get(str(method.__annotations__.get("return")), lambda: None)

    @wraps(method)
    def guarded(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return nothing()

    return guarded
