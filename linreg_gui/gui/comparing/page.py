"""The Compare page, which switches between its analyses."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFormLayout, QMenu, QStackedWidget, QWidget, QWidgetAction

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD
from linreg_gui.gui.widgets.basic import column, holder, keep_in_step, link, row, tooltip
from linreg_gui.gui.widgets.number_controls import NumberBox
from linreg_gui.gui.widgets.switch import Switch
from linreg_gui.gui.window.tabs import LazyPage
from linreg_gui.model.comparing.penalised import Penalty
from linreg_gui.model.fitting.family import family_of
from linreg_gui.model.formulas.spec import MAX_SEED
from linreg_gui.present.comparison import MOST_FOLDS, chosen_folds

from .analysis import FOLD_KEYS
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
    """Its view settings are "compare_page", "folds" and "fold_seed"."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.state = state
        self._stack = QStackedWidget()
        self._switch = Switch(lambda key: state.set_view(compare_page=key), wrap=True)
        for *_, build in _PAGES.values():
            self._stack.addWidget(LazyPage(partial(build, state)))
        keep_in_step(self._offer_pages, state.document_changed)
        self.folds = NumberBox("Folds", 2, MOST_FOLDS, lambda k: state.set_view(folds=int(k)))
        self.seed = NumberBox("Seed", 0, MAX_SEED, lambda seed: state.set_view(fold_seed=int(seed)))
        form = QFormLayout()
        form.addRow("Folds", self.folds)
        form.addRow("Seed", self.seed)
        self._menu = QMenu(self)
        action = QWidgetAction(self._menu)
        action.setDefaultWidget(holder(form))
        self._menu.addAction(action)
        self._settings = link(
            "Folds",
            self._open_settings,
            tip="Cross-validation deals the rows into folds, and predicts each fold from the others.",
        )
        bar = row(self._switch, self._settings, grow=self._switch, margin=(PAD, GAP, PAD, 0))
        self.setMinimumWidth(1)
        self.setLayout(column(bar, self._stack, gap=0))
        state.on_view(["compare_page", *FOLD_KEYS], self._show_page)
        self._show_page()

    def _offer_pages(self) -> None:
        """Ridge, lasso and Huber vary least squares. One that is open stays, to say why it has nothing."""
        document = self.state.document
        squares = family_of(document.table, document.spec).has_squares
        current = list(_PAGES)[self._stack.currentIndex()]
        offered = [key for key in _PAGES if squares or key in ("models", "help", current)]
        self._switch.offer({key: _PAGES[key][0] for key in offered}, current)
        for key in offered:
            self._switch.buttons[key].setToolTip(tooltip(_PAGES[key][1]))

    def _open_settings(self) -> None:
        self._menu.popup(self._settings.mapToGlobal(self._settings.rect().bottomLeft()))
        self.folds.setFocus()

    def _show_page(self) -> None:
        key, folds = self.state.view.compare_page, chosen_folds(self.state.view)
        index = list(_PAGES).index(key) if key in _PAGES else 0
        self._stack.setCurrentIndex(index)
        self.folds.show_value(folds.k)
        self.seed.show_value(folds.seed)
        self._settings.setText(f"{folds.k} folds")
        self._offer_pages()
        self._settings.setVisible(key != "huber")
