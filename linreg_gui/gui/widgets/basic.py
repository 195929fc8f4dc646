"""Small widgets that keep users' text as text and carry an accessible name."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, QSize, Qt, SignalInstance
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from linreg_gui.gui.state.look import GAP, PAD

from .eliding import elided
from .painting import write
from .wrapping_row import WrappingRow

Box = TypeVar("Box", bound=QBoxLayout)
Widget = TypeVar("Widget", bound=QWidget)
# In pixels: the same all round, or left, top, right and bottom.
Margin = int | tuple[int, int, int, int]
STRETCH = None
Item = QWidget | QLayout | None
# The stretch of a part that takes all the room it can use, before a STRETCH gets any.
_FILLING = 1_000
# In pixels.
_WIDEST_LIST = 720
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


def show_text(shown: QLabel, text: str) -> None:
    """The label takes no room while it has nothing to say."""
    shown.setText(text)
    shown.setVisible(bool(text))


def named(widget: Widget, name: str) -> Widget:
    """The widget, with a name for screen readers."""
    widget.setAccessibleName(name)
    return widget


def keep_in_step(refresh: Callable[[], object], *signals: SignalInstance) -> None:
    """Call `refresh` now, and again after each of the signals."""
    for signal in signals:
        signal.connect(refresh)
    refresh()


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def button(text: str, clicked: Callable[[], object], role: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(autoDefault=False)
    _fit_out(made, text, clicked, role, tip)
    return made


def link(text: str, clicked: Callable[[], object], tip: str = "") -> QToolButton:
    """A quiet button that reads as a link."""
    made = _Link()
    made.setCursor(Qt.CursorShape.PointingHandCursor)
    _fit_out(made, text, clicked, "link", tip)
    return made


def icon_button(name: str, clicked: Callable[[], object], tip: str = "") -> QToolButton:
    made = named(QToolButton(), name)
    _fit_out(made, "", clicked, "", tip)
    return made


def checkbox(text: str, clicked: Callable[[bool], object], tip: str = "") -> QCheckBox:
    """`clicked` hears the user only, never setChecked."""
    made = QCheckBox()
    _fit_out(made, text, lambda: clicked(made.isChecked()), "", tip)
    return made


def _fit_out(made: QAbstractButton, text: str, clicked: Callable[[], object], role: str, tip: str) -> None:
    made.setText(literal(shortened(text, _LONGEST_BUTTON)))
    made.setProperty("role", role)
    made.setToolTip(tooltip(tip))
    made.clicked.connect(lambda: clicked())


def row(*items: Item, margin: Margin = 0, gap: int = GAP, grow: Item = None) -> QHBoxLayout:
    """`grow` is the item that takes the spare room."""
    return _filled(QHBoxLayout(), items, margin, gap, grow)


def wrapping_row(*items: Item, margin: Margin = 0, gap: int = GAP) -> QHBoxLayout:
    return _filled(WrappingRow(), items, margin, gap, None)


def column(*items: Item, margin: Margin = 0, gap: int = GAP, grow: Item = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, gap, grow)


def holder(layout: QLayout, role: str = "") -> QWidget:
    """A widget for a layout, so that it can be shown and hidden as one."""
    made = QWidget()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def empty(layout: QLayout) -> None:
    """Remove and delete every widget in a layout."""
    while (item := layout.takeAt(0)) is not None:
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()


def _filled(box: Box, items: Sequence[Item], margin: Margin, gap: int, grow: Item) -> Box:
    box.setContentsMargins(*(margin if isinstance(margin, tuple) else [margin] * 4))
    box.setSpacing(gap)
    for item in items:
        stretch = _FILLING if item is grow else 0
        if item is STRETCH:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, stretch)
        else:
            box.addWidget(item, stretch)
    return box


class _Link(QToolButton):
    """Qt would put a space at each end, which sets it out of line with the text above."""

    def sizeHint(self) -> QSize:
        size = super().sizeHint()
        return QSize(
            max(size.width() - self.fontMetrics().horizontalAdvance("  "), size.height()), size.height()
        )


class LineButton(QAbstractButton):
    """A line in a list that can be pressed. It holds labels, so its text can wrap or end in …."""

    def __init__(self, name: str, parts: QLayout, clicked: Callable[[], object], tip: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setLayout(parts)
        # With a button's fixed height, a wrapping line would claim room as if it were a word wide.
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        _fit_out(self, "", clicked, "", tip)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The style sheet and the labels paint all of it."""


class ElidedLabel(QLabel):
    """One line of plain text that ends in … rather than widening its panel."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__(text)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def minimumSizeHint(self) -> QSize:
        return QSize(1, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            write(painter, self.rect(), self.text(), self.alignment())


class Picker(QComboBox):
    """A drop-down of (text, value) choices. `picked` hears the user only."""

    def __init__(
        self, name: str, picked: Callable[[Any], object], characters: int = 8, tip: str = ""
    ) -> None:
        super().__init__(maxVisibleItems=20, minimumContentsLength=characters)
        self.setToolTip(tooltip(tip))
        self._choices: list[tuple[str, Any]] = []
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.activated.connect(lambda index: picked(self._choices[index][1]))

    @property
    def value(self) -> Any:
        return self._choices[self.currentIndex()][1] if self.currentIndex() >= 0 else None

    def offer(self, offered: Iterable[str | tuple[str, Any]], current: Any) -> None:
        """A plain text is its own value."""
        choices = [(each, each) if isinstance(each, str) else each for each in offered]
        with QSignalBlocker(self):
            if choices != self._choices:
                self._choices = choices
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
        option.currentText = elided(text, self.fontMetrics(), room, (other for other, _ in self._choices))
        # Qt crashes if a painter outlives its paint, as one held by a traceback would.
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(combo, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(_WIDEST_LIST, self.view().sizeHintForColumn(0) + 2 * PAD))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a panel must not change the model on the way past.
        event.ignore()
