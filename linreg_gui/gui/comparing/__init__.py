"""The Compare view: models side by side, what would help, and ridge, lasso and Huber regression."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from ..commands import Command
from ..state import AppState
from ..views import LazyPage
from ..widgets import link, tooltip

if TYPE_CHECKING:
    from ..window import MainWindow

# One colour and marker is left for the current model.
MOST_PINNED = 7


def install(window: MainWindow) -> None:
    def page() -> QWidget:
        from .page import ComparePage

        return ComparePage(window.state)

    def pin_and_show() -> None:
        pin(window.state)
        window.state.set_view(tab="compare", compare_page=None)

    suggest = link("Suggest", lambda: window.state.set_view(tab="compare", compare_page="help"))
    suggest.setToolTip(tooltip("Rank the unused columns by how much each would help."))
    window.model_panel.header.addWidget(suggest)
    window.views.add_page("compare", "Compare", LazyPage(page))
    window.commands.add(Command("pin", "Edit", 60, "&Pin this model to compare", pin_and_show, "Ctrl+K"))


def pin(state: AppState) -> None:
    document = state.document
    if document.spec in document.pinned:
        return
    if len(document.pinned) >= MOST_PINNED:
        state.tell(f"Up to {MOST_PINNED} models can be pinned. Unpin one first.", trouble=True)
    else:
        state.edit("Pin model", replace(document, pinned=(*document.pinned, document.spec)))
