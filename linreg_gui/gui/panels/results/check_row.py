"""One check in the list."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QPushButton, QSizePolicy, QToolButton, QWidget

from linreg_gui.gui.plots.axis_text import wrapped
from linreg_gui.gui.state.look import GAP, TIGHT, Look
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    button,
    column,
    holder,
    label,
    literal,
    set_role,
    show_text,
    tooltip,
    wrapping_row,
)
from linreg_gui.gui.widgets.styling import icon, metrics
from linreg_gui.present.checks.check import Check, Status

# The remedies on show while a check is open, and while it is closed but next to be mended.
_MOST_REMEDIES, _LEADING_REMEDIES = 4, 2
_MOST_LINES = 3
_ICON, _INDENT = 16, 24
_ICONS = {
    Status.FINE: ("passed", "good"),
    Status.WARNING: ("warning", "warning"),
    Status.ALLOWED: ("info", "accent"),
    Status.NOT_JUDGED: ("skipped", "muted"),
}


def _button_text(text: str, sizes: QFontMetrics, room: int) -> str:
    """A button does not wrap its own text. Only what is too long for a few lines loses its middle."""
    lines = wrapped(text, sizes, room)
    if len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES - 1], " ".join(lines[_MOST_LINES - 1 :])]
    return literal("\n".join(sizes.elidedText(line, Qt.TextElideMode.ElideMiddle, room) for line in lines))


class CheckRow(QWidget):
    """A verdict, with its grounds and remedies while open. The next to be mended shows remedies anyway."""

    def __init__(self, toggled: Callable[[], None], remedied: Callable[[int], None]) -> None:
        super().__init__()
        self._remedied = remedied
        self._shown: object = None
        self.verdict = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.verdict.setCheckable(True)
        self.verdict.setStyleSheet("padding: 0")
        self.verdict.setCursor(Qt.CursorShape.PointingHandCursor)
        self.verdict.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.verdict.clicked.connect(lambda: toggled())
        self.detail = label(role="muted", wrap=True)
        self.detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.remedies: list[QPushButton] = []
        self._buttons = wrapping_row(STRETCH, gap=TIGHT)
        self._below = holder(column(self.detail, self._buttons, gap=TIGHT))
        self._below.setContentsMargins(_INDENT, 2, 0, TIGHT)
        self._below.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(column(self.verdict, self._below, gap=0))

    def show_check(self, check: Check, is_open: bool, is_next: bool, look: Look, width: int) -> None:
        self.verdict.setChecked(is_open)
        self.verdict.setToolTip(tooltip(f"{check.topic}: {check.status.lower()}\n{check.message}"))
        show_text(self.detail, check.detail if is_open else check.proviso)
        labels = [remedy.label for remedy in check.remedies[:_MOST_REMEDIES]]
        if (shown := (check.verdict, check.status, labels, is_open, is_next, look, width)) == self._shown:
            return
        self._shown = shown
        name, colour = _ICONS[check.status]
        self.verdict.setIcon(icon(name, getattr(look, colour)))
        self.verdict.setIconSize(QSize(look.px(_ICON), look.px(_ICON)))
        room = width - _INDENT - TIGHT
        self.verdict.setText(_button_text(check.verdict, metrics(look), room))
        self.verdict.setAccessibleName(f"{check.topic}: {check.status.lower()}. {check.verdict}")
        self._below.setVisible(is_open or (is_next and bool(labels)))
        if is_open or is_next:
            self._show_remedies(labels if is_open else labels[:_LEADING_REMEDIES], look, room - 2 * GAP)
            if labels:
                leads = is_next and check.status is Status.WARNING and check.remedies[0].edit
                set_role(self.remedies[0], "primary" if leads else "")

    def _show_remedies(self, labels: list[str], look: Look, room: int) -> None:
        """The buttons are kept, so that the keyboard stays on the one that was pressed."""
        for i in range(len(self.remedies), len(labels)):
            self.remedies.append(button("", partial(self._remedied, i)))
            self.remedies[i].setStyleSheet("padding: 2px 8px")
            self._buttons.insertWidget(i, self.remedies[i])
        for i, each in enumerate(self.remedies):
            text = labels[i] if i < len(labels) else ""
            each.setText(_button_text(text, metrics(look, bold=True), room))
            each.setAccessibleName(text)
            each.setVisible(bool(text))
