"""Small widgets that keep users' text as text and carry an accessible name."""

from __future__ import annotations

import html
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD

from .styling import icon
from .wrapping_row import WrappingRow

Box = TypeVar("Box", bound=QBoxLayout)
STRETCH = None
# The stretch of a part that takes all the room it can use, before a STRETCH gets any.
FILLING = 1_000
_TITLE_BAR = QSize(0, 40)
# In characters.
_LONGEST_BUTTON, _LONGEST_PARAGRAPH = 70, 400


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A plain-text label. The roles are in resources/style.qss."""
    made = QLabel(text)
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    if wrap:
        # One long word must not widen the panel.
        made.setMinimumWidth(1)
    return made


def heading(text: str) -> QLabel:
    return label(text.upper(), "heading")


def tooltip(text: str) -> str:
    """Text for setToolTip, which would otherwise guess that it is HTML."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>" if text else ""


def literal(text: str) -> str:
    """Text for a button, menu or tab, where & would otherwise mark a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def shortened(name: str, most: int) -> str:
    """A name cut in the middle, since levels and interactions differ at the end."""
    return name if len(name) <= most else f"{name[: most // 2]}…{name[most // 2 + 1 - most :]}"


def set_paragraph(shown: QLabel, text: str) -> None:
    """For a message that quotes names, which may be pages long."""
    shown.setText(shortened(text, _LONGEST_PARAGRAPH))
    shown.setToolTip(
        tooltip(shortened(text, 5 * _LONGEST_PARAGRAPH)) if len(text) > _LONGEST_PARAGRAPH else ""
    )


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(text: str, clicked: Callable[[], object], role: str = "") -> QPushButton:
    made = QPushButton(literal(shortened(text, _LONGEST_BUTTON)))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    return made


def link(text: str, clicked: Callable[[], object]) -> QToolButton:
    """A quiet button that reads as a link."""
    made = _Link()
    made.setText(literal(shortened(text, _LONGEST_BUTTON)))
    made.setProperty("role", "link")
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    made.clicked.connect(lambda: clicked())
    return made


def checkbox(text: str, clicked: Callable[[bool], object]) -> QCheckBox:
    """`clicked` hears the user only, never setChecked."""
    made = QCheckBox(literal(text))
    made.clicked.connect(lambda: clicked(made.isChecked()))
    return made


def row(*items: QWidget | QLayout | None, margin: int = 0, gap: int = GAP) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, gap)


def wrapping_row(*items: QWidget | QLayout | None, margin: int = 0, gap: int = GAP) -> QHBoxLayout:
    return _filled(WrappingRow(), items, margin, gap)


def column(*items: QWidget | QLayout | None, margin: int = 0, gap: int = GAP) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, gap)


def holder(layout: QLayout, role: str = "") -> QWidget:
    """A widget for a layout, so that it can be shown and hidden as one."""
    made = QWidget()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def side_panel(*sections: QWidget) -> QScrollArea:
    """The last section takes the spare height."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    layout = column(*sections, margin=PAD, gap=PAD + 2)
    layout.setStretchFactor(sections[-1], 1)
    content = holder(layout, "panel")
    content.setMinimumWidth(1)
    area.setWidget(content)
    return area


def resize_on_screen(window: QWidget, width: int, height: int) -> None:
    """At 150%, a laptop's screen is too low for a large dialog's buttons to show."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - _TITLE_BAR))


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


def empty(layout: QLayout) -> None:
    """Remove and delete every widget in a layout."""
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _filled(box: Box, items: Sequence[QWidget | QLayout | None], margin: int, gap: int) -> Box:
    box.setContentsMargins(margin, margin, margin, margin)
    box.setSpacing(gap)
    for item in items:
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item)
        else:
            box.addWidget(item)
    return box


class _Link(QToolButton):
    """Qt would put a space at each end, which sets it out of line with the text above."""

    def sizeHint(self) -> QSize:
        size = super().sizeHint()
        return QSize(
            max(size.width() - self.fontMetrics().horizontalAdvance("  "), size.height()), size.height()
        )


class ElidedLabel(QLabel):
    """One line of plain text that ends in … rather than widening its panel."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


class Picker(QComboBox):
    """A drop-down of (text, value) choices. `picked` hears the user only."""

    def __init__(self, name: str, picked: Callable[[Any], object], characters: int = 8) -> None:
        super().__init__()
        self._choices: list[tuple[str, Any]] = []
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMaxVisibleItems(20)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.activated.connect(lambda index: picked(self._choices[index][1]))

    @property
    def value(self) -> Any:
        return self._choices[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def offer(self, choices: Sequence[tuple[str, Any]], current: Any) -> None:
        with QSignalBlocker(self):
            if list(choices) != self._choices:
                self._choices = list(choices)
                self.clear()
                self.addItems([text for text, _ in choices])
            self.setCurrentIndex(next((i for i, (_, value) in enumerate(choices) if value == current), -1))

    def paintEvent(self, event: QPaintEvent) -> None:
        # Qt would cut a long name short with no sign that there is more.
        option, combo = QStyleOptionComboBox(), QStyle.ComplexControl.CC_ComboBox
        self.initStyleOption(option)
        room = (
            self.style().subControlRect(combo, option, QStyle.SubControl.SC_ComboBoxEditField, self).width()
        )
        text = self.currentText() or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room)
        # Qt crashes if a painter outlives its paint, as one held by a traceback would.
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(combo, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(420, self.view().sizeHintForColumn(0) + 2 * PAD))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a panel must not change the model on the way past.
        event.ignore()


class Disclosure(QWidget):
    """A titled section that starts closed. Its content is built when it is first opened."""

    def __init__(self, state: AppState, title: str, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self.content: QWidget | None = None
        self._state, self._build = state, build
        self.toggle = QToolButton()
        self.toggle.setText(literal(title))
        self.toggle.setProperty("role", "disclosure")
        self.toggle.setCheckable(True)
        self.toggle.setIconSize(QSize(14, 14))
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.toggle.toggled.connect(self._refresh)
        state.look_changed.connect(self._refresh)
        self._layout = column(self.toggle)
        self.setLayout(self._layout)
        self._refresh()

    def _refresh(self) -> None:
        is_open = self.toggle.isChecked()
        self.toggle.setIcon(icon("down" if is_open else "right", self._state.look.muted))
        if is_open and self.content is None:
            self.content = self._build()
            self._layout.addWidget(self.content)
        if self.content is not None:
            self.content.setVisible(is_open)
