"""The Compare page, which switches between its analyses."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QStackedWidget, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD
from linreg_gui.gui.widgets.basic import STRETCH, column, keep_in_step, row, tooltip
from linreg_gui.gui.widgets.switch import Switch
from linreg_gui.gui.window.tabs import LazyPage
from linreg_gui.model.comparing.penalised import Penalty
from linreg_gui.model.fitting.family import family_of

from .candidates import CandidatesPage
from .huber import HuberPage
from .penalty import PenaltyPage
from .side_by_side import SideBySidePage

_PAGES: dict[str, tuple[str, str, Callable[[AppState], QWidget]]] = {
    "models": ("Side by side", "Pin this model, change it, and see which is better.", SideBySidePage),
    "help": ("Suggest", "Which unused column would improve the predictions most?", CandidatesPage),
    "ridge": (
        "Ridge",
        "Shrink every effect, for many or overlapping features.",
        partial(PenaltyPage, kind=Penalty.RIDGE),
    ),
    "lasso": ("Lasso", "Shrink effects, and drop the weakest.", partial(PenaltyPage, kind=Penalty.LASSO)),
    "huber": ("Huber", "A fit that outliers cannot pull far.", HuberPage),
}


class ComparePage(QWidget):
    """The open analysis is the view setting "compare_page"."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self._stack = QStackedWidget()
        self._switch = Switch(lambda key: state.set_view(compare_page=key))
        for *_, build in _PAGES.values():
            self._stack.addWidget(LazyPage(partial(build, state)))
        self.setMinimumWidth(1)
        self.setLayout(column(row(self._switch, STRETCH, margin=(PAD, GAP, PAD, 0)), self._stack, gap=0))
        state.on_view(["compare_page"], self._show_page)
        keep_in_step(self._show_page, state.document_changed)

    def _show_page(self) -> None:
        """Ridge, lasso and Huber vary least squares. One that is open stays, to say why it has nothing."""
        document, wanted = self.state.document, self.state.view.compare_page
        current = wanted if wanted in _PAGES else "models"
        self._stack.setCurrentIndex(list(_PAGES).index(current))
        squares = family_of(document.table, document.spec).has_squares
        offered = [key for key in _PAGES if squares or key in ("models", "help", current)]
        self._switch.offer({key: _PAGES[key][0] for key in offered}, current)
        for key in offered:
            self._switch.buttons[key].setToolTip(tooltip(_PAGES[key][1]))
