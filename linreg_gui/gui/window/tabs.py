"""The tab widget of views."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.views.fit_page import FitPage
from linreg_gui.gui.views.page import PlotPage
from linreg_gui.gui.views.plane.page import PlanePage
from linreg_gui.gui.views.residual_page import ResidualPage
from linreg_gui.gui.widgets.basic import column
from linreg_gui.present.scenes.fit import PANELS_A_PAGE


class LazyPage(QWidget):
    """A page that costs nothing, not even its imports, until it is first shown."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build
        self._content: QWidget | None = None
        self._layout = column()
        self.setLayout(self._layout)

    @property
    def content(self) -> QWidget:
        if self._content is None:
            self._content = self._build()
            self._layout.addWidget(self._content)
        return self._content

    def showEvent(self, event: QShowEvent) -> None:
        self.content.show()
        self._layout.activate()


class Views(QTabWidget):
    """The open page is the view setting "tab"."""

    def __init__(self, state: AppState) -> None:
        super().__init__()
        self.setObjectName("views")
        self.setAccessibleName("Views")
        self.setUsesScrollButtons(False)
        self.tabBar().setAccessibleName("Views")
        self._state = state
        self.titles: dict[str, str] = {}
        self.fit = fit = FitPage(state)
        state.document_changed.connect(
            lambda: fit.canvas.reserve(min(len(state.document.table.columns), PANELS_A_PAGE + 1))
        )
        residuals, self.plane = ResidualPage(state), PlanePage(state)
        self.plotted: dict[str, PlotPage] = {"fit": fit, "residuals": residuals, "plane": self.plane}
        self.add_page("fit", "Fit", fit)
        self.add_page("residuals", "Residuals", residuals)
        self.add_page("plane", "3D plane", self.plane)
        self.currentChanged.connect(lambda index: state.set_view(tab=list(self.titles)[index]))
        state.on_view(["tab"], self._show_tab)

    @property
    def open_page(self) -> QWidget:
        return self.page(list(self.titles)[self.currentIndex()])

    def add_page(self, key: str, title: str, page: QWidget) -> None:
        self.titles[key] = title
        self.addTab(page, title)

    def page(self, key: str) -> QWidget:
        page = self.widget(list(self.titles).index(key))
        assert page is not None
        return page.content if isinstance(page, LazyPage) else page

    def focus_plot(self) -> None:
        page = self.currentWidget()
        next(filter(Canvas.isVisible, page.findChildren(Canvas)), page).setFocus()

    def _show_tab(self) -> None:
        wanted = self._state.view.tab
        self.setCurrentIndex(list(self.titles).index(wanted) if wanted in self.titles else 0)
