"""The features that add themselves to the window, in the order of their tabs."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from . import classroom, comparing, correlations, desktop, exporting, importing, predicting, projects

if TYPE_CHECKING:
    from .window.main_window import MainWindow

FEATURES: tuple[Callable[[MainWindow], None], ...] = (
    predicting.install,
    comparing.install,
    importing.install,
    correlations.install,
    projects.install,
    exporting.install,
    classroom.install,
    desktop.install,
)
