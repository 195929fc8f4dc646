"""The Fit tab's Explore button, which puts the activity that the view settings name on that tab."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.views.fit_page import FitPage
from linreg_gui.gui.widgets.menus import MenuButton, add_choice

from .catalogue import ACTIVITIES, activity_in, start_activity

if TYPE_CHECKING:
    from .activities import Activity


class Explore(MenuButton):
    def __init__(self, page: FitPage) -> None:
        super().__init__(
            "Explore", self._list_activities, "Hands-on ways to see how regression works, on this data."
        )
        self._page, self._state = page, page.state
        self._built: dict[str, Activity] = {}
        self._shown: Activity | None = None
        self.setAccessibleName("Explore")
        page.controls.insertWidget(page.controls.count() - 1, self)
        # The activities are about points, and the other pictures need the row for their own controls.
        page.canvas.keys_shown.connect(lambda: self.setVisible(page.picture is None))
        self._state.view_changed.connect(self._on_view_changed)
        if activity_in(self._state.view):
            self._switch()

    def _on_view_changed(self, keys: set[str]) -> None:
        if "activity" in keys:
            self._switch()
        elif self._shown is not None and keys & {"tab", "reveal"}:
            self._state.activity_changed.emit()

    def _switch(self) -> None:
        key, page = activity_in(self._state.view), self._page
        self.setText(ACTIVITIES[key] if key else "Explore")
        if self._shown is not None:
            self._shown.leave()
        page.clear()
        if key is not None and key not in self._built:
            from .activities import BY_KEY

            self._built[key] = BY_KEY[key](page)
            page.body.addWidget(self._built[key])
        self._state.activity = self._shown = self._built[key] if key else None
        page.canvas.nudged = self._shown.nudge if self._shown else None
        self._state.activity_changed.emit()
        page.follower.refresh()
        if self._shown is not None:
            self._shown.show()

    def _list_activities(self, menu: QMenu) -> None:
        for key, text in ACTIVITIES.items():
            add_choice(
                menu, text, key == activity_in(self._state.view), partial(start_activity, self._state, key)
            )


def fit_page_with_activities(state: AppState) -> FitPage:
    page = FitPage(state)
    Explore(page)
    return page
