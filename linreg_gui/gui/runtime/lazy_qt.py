"""Importing pyqtgraph without making every class of Qt."""

import sys
from importlib import import_module
from types import ModuleType

from PySide6 import QtCore, QtGui, QtWidgets


def import_pyqtgraph() -> None:
    """PySide makes a class when it is first named, and pyqtgraph names them all, to copy them to its mirrors.

    That adds 40 ms to a launch. So it is shown nothing to copy, and given mirrors that look names up.
    """
    modules = (QtCore, QtGui, QtWidgets)
    listers = [module.__dir__ for module in modules]
    for module in modules:
        mirror = _mirror(module)
        sys.modules.setdefault(mirror.__name__, mirror)
        vars(module)["__dir__"] = list
    import_module("pyqtgraph")
    for module, lister in zip(modules, listers, strict=True):
        vars(module)["__dir__"] = lister


def _mirror(module: ModuleType) -> ModuleType:
    mirror = ModuleType(module.__name__.replace("PySide6", "pyqtgraph.Qt"))
    vars(mirror)["__getattr__"] = lambda name: vars(mirror).setdefault(name, getattr(module, name))
    return mirror
