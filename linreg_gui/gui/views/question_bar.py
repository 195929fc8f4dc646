"""The controls that say what the Fit tab is about: the focus, the picture and the groups."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QMenu

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import Picker, literal, named, shortened
from linreg_gui.gui.widgets.menus import MenuButton, add_choice
from linreg_gui.gui.widgets.switch import Switch
from linreg_gui.model.answers.groups import grouping_columns
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.scenes.fit import PANELS_A_PAGE

_LONGEST_NAME = 14


class QuestionBar:
    def __init__(self, state: AppState) -> None:
        self._state = state
        self.focus = Picker("Feature in focus", lambda pick: self._choose_focus(*pick), 9)
        self.pictures = Switch(lambda key: state.set_view(picture=key))
        tip = "Does it differ by group? Fit each group by itself, and test the difference."
        self.by = named(MenuButton("By group", self._list_columns, tip), "Fit by group")
        self.widgets = (self.focus, self.pictures, self.by)

    def show(self, result: Result, titles: Mapping[str, str], current: str) -> None:
        view, features = self._state.view, result.feature_names
        starts = range(0, len(features) if current == "points" else 1, PANELS_A_PAGE)
        pages = [
            f"{start + 1}–{min(start + PANELS_A_PAGE, len(features))} of {len(features)}" for start in starts
        ]
        choices = [(text if len(pages) > 1 else "All features", (None, i)) for i, text in enumerate(pages)]
        page = view.fit_page if view.fit_page < len(pages) else 0
        chosen = (view.focus, 0) if view.focus in features else (None, page)
        self.focus.offer([*choices, *((name, (name, 0)) for name in features)], chosen)
        self.focus.setVisible(len(features) > 1)
        self.pictures.offer(titles, current)
        self.pictures.setVisible(len(titles) > 1)
        grouped = view.by is not None and view.by in result.table
        self.by.setText(literal(f"By {shortened(str(view.by), _LONGEST_NAME)}") if grouped else "By group")
        self.by.setVisible(grouped or (bool(features) and any(True for _ in grouping_columns(result))))

    def hide(self) -> None:
        for widget in self.widgets:
            widget.hide()

    def _choose_focus(self, name: str | None, page: int) -> None:
        if name != self._state.view.focus:
            self._state.set_focus(name)
        self._state.set_view(fit_page=page)

    def _list_columns(self, menu: QMenu) -> None:
        state = self._state
        for name in (None, *(grouping_columns(state.result) if state.result else ())):
            text = name or "All rows together"
            add_choice(menu, text, name == state.view.by, partial(state.set_view, by=name, picture=None))
