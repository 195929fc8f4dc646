"""Keeping an error in a method that Qt calls from ending the app.

PySide reports an exception in a slot, but crashes on one in most overridden methods, such as `paint`.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from inspect import isfunction
from typing import Any

from PySide6.QtCore import QObject, QRectF, QSize

# What Qt is given in place of each method's answer. Other handlers, whose names end in Event, owe it none.
_NO_ANSWER: dict[str, Callable[[], object]] = {
    **dict.fromkeys(("event", "eventFilter", "viewportEvent", "focusNextPrevChild"), bool),
    **dict.fromkeys(("rowCount", "columnCount", "heightForWidth"), int),
    **dict.fromkeys(("sizeHint", "minimumSizeHint"), QSize),
    **dict.fromkeys(("paint", "paintSection", "data", "headerData"), type(None)),
    "boundingRect": QRectF,
}


def guard_overrides() -> None:
    """Send such errors to `sys.excepthook`, in every class defined from now on, pyqtgraph's included."""
    QObject.__init_subclass__ = classmethod(_guard_class)  # type: ignore[assignment, method-assign]


def _guard_class(defined: type[QObject]) -> None:
    super(QObject, defined).__init_subclass__()
    for name, member in list(vars(defined).items()):
        if isfunction(member) and (name in _NO_ANSWER or name.endswith("Event")):
            setattr(defined, name, _guarded(member, _NO_ANSWER.get(name, type(None))))


def _guarded(method: Callable[..., Any], no_answer: Callable[[], object]) -> Callable[..., Any]:
    @wraps(method)
    def guarded(*arguments: Any, **options: Any) -> Any:
        try:
            return method(*arguments, **options)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return no_answer()

    return guarded
