"""Teaching: activities, lessons and Present mode. Only the menu entries exist until one is used."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..window import MainWindow


def install(window: MainWindow) -> None:
    from .teaching import Teaching

    Teaching(window)
