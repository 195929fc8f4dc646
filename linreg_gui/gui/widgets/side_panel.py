"""The scrolling columns at the sides of a window, and the sections that fold away in them."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEvent, QSize, Qt, QTimer
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QToolButton, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import PAD

from .basic import column, holder, keep_in_step, literal, row
from .styling import icon


def side_panel(*sections: QWidget) -> QScrollArea:
    """The last section takes the spare height."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    content = holder(column(*sections, margin=PAD, gap=PAD + 2, grow=sections[-1]), "panel")
    content.setMinimumWidth(1)
    area.setWidget(content)
    return area


def reveal(part: QWidget) -> None:
    """Scroll a side panel to a part of it, once that has been laid out."""

    def scroll() -> None:
        area: QWidget | None = part
        while area is not None and not isinstance(area, QScrollArea):
            # A change of size climbs one parent with each round of layout requests.
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            area = area.parentWidget()
        if area is not None:
            area.ensureWidgetVisible(part, 0, 20)

    QTimer.singleShot(0, part, scroll)


class Disclosure(QWidget):
    """A titled section that starts closed. Its content is built when it is first opened."""

    def __init__(self, state: AppState, title: str, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self.content: QWidget | None = None
        self._state, self._build = state, build
        self.toggle = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.setText(literal(title))
        self.toggle.setProperty("role", "disclosure")
        self.toggle.setCheckable(True)
        self.toggle.setIconSize(QSize(14, 14))
        self.toggle.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.header = row(self.toggle, grow=self.toggle)
        self._layout = column(self.header)
        self.setLayout(self._layout)
        keep_in_step(self._refresh, self.toggle.toggled, state.look_changed)

    def _refresh(self) -> None:
        is_open = self.toggle.isChecked()
        self.toggle.setIcon(icon("down" if is_open else "right", self._state.look.muted))
        if is_open and self.content is None:
            self.content = self._build()
            self._layout.addWidget(self.content)
        if self.content is not None:
            self.content.setVisible(is_open)
