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
    row,
    set_role,
    show_text,
    tooltip,
)
from linreg_gui.gui.widgets.styling import icon, metrics
from linreg_gui.present.checks.check import Check, Status

_MOST_REMEDIES, _MOST_LINES = 4, 3
_ICON, _INDENT = 16, 24
_ICONS = {
    Status.FINE: ("passed", "good"),
    Status.WARNING: ("warning", "warning"),
    Status.ALLOWED: ("info", "accent"),
    Status.NOT_JUDGED: ("skipped", "muted"),
}


def _lines(text: str, sizes: QFontMetrics, room: int) -> list[str]:
    """A button does not wrap its own text. Only what is too long for a few lines loses its middle."""
    lines = wrapped(text, sizes, room) or [""]
    lines[_MOST_LINES - 1 :] = filter(None, [" ".join(lines[_MOST_LINES - 1 :])])
    return [sizes.elidedText(line, Qt.TextElideMode.ElideMiddle, room) for line in lines]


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
        self._lines = [row(STRETCH, gap=TIGHT) for _ in range(_MOST_REMEDIES)]
        self._below = holder(column(self.detail, *self._lines, gap=TIGHT))
        self._below.setContentsMargins(_INDENT, 2, 0, TIGHT)
        self._below.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setLayout(column(self.verdict, self._below, gap=0))

    def show_check(self, check: Check, is_open: bool, is_next: bool, look: Look, width: int) -> None:
        self.verdict.setChecked(is_open)
        self.verdict.setToolTip(tooltip(f"{check.topic}: {check.status.lower()}\n{check.message}"))
        show_text(self.detail, check.detail if is_open else check.proviso if is_next else "")
        labels = [remedy.label for remedy in check.remedies[:_MOST_REMEDIES]]
        if (shown := (check.verdict, check.status, labels, is_open, is_next, look, width)) == self._shown:
            return
        self._shown = shown
        name, colour = _ICONS[check.status]
        self.verdict.setIcon(icon(name, getattr(look, colour)))
        self.verdict.setIconSize(QSize(look.px(_ICON), look.px(_ICON)))
        room = width - _INDENT - TIGHT
        self.verdict.setText(literal("\n".join(_lines(check.verdict, metrics(look), room))))
        self.verdict.setAccessibleName(f"{check.topic}: {check.status.lower()}. {check.verdict}")
        offered = labels if is_open or is_next else []
        self._show_remedies(offered, is_open, look, width - _INDENT)
        if offered:
            leads = is_next and check.status is Status.WARNING and check.remedies[0].edit
            set_role(self.remedies[0], "primary" if leads else "")
        self._below.setVisible(is_open or bool(offered))

    def _show_remedies(self, labels: list[str], all_lines: bool, look: Look, width: int) -> None:
        while len(self.remedies) < len(labels):
            self.remedies.append(button("", partial(self._remedied, len(self.remedies))))
            self.remedies[-1].setStyleSheet("padding: 2px 8px")
            self.remedies[-1].setParent(self._below)
        # The first may be in bold.
        sizes, line, used = metrics(look, bold=True), 0, 0
        for each in self.remedies[len(labels) :]:
            each.hide()
        for each, text in zip(self.remedies, labels, strict=False):
            lines = _lines(text, sizes, width - 2 * GAP - TIGHT)
            needed = max(map(sizes.horizontalAdvance, lines)) + 2 * GAP + 2 + TIGHT
            line, used = (line + 1, needed) if used and used + needed > width else (line, used + needed)
            each.setText(literal("\n".join(lines)))
            each.setAccessibleName(text)
            for old in self._lines:
                old.removeWidget(each)
            self._lines[line].insertWidget(self._lines[line].count() - 1, each)
            each.setVisible(all_lines or line == 0)
