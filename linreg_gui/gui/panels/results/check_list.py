"""The list of checks. Each opens its plot, and a failed one offers its remedies."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QToolButton, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP, PAD, TIGHT, Look
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    button,
    column,
    heading,
    holder,
    label,
    link,
    literal,
    reveal,
    row,
    tooltip,
)
from linreg_gui.gui.widgets.styling import font, icon
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.checks.checks import Check, Status, Topic, run_checks
from linreg_gui.present.checks.remedy_effect import what_changed
from linreg_gui.present.scenes.residuals import view_of

from .result_section import ResultSection

_MOST_REMEDIES = 4
_NOT_ALWAYS_RELEVANT = (Topic.SERIAL, Topic.COLLINEARITY)
_ICON, _INDENT = 16, 24
_ICONS = {
    Status.FINE: ("passed", "good"),
    Status.WARNING: ("warning", "warning"),
    Status.ALLOWED: ("info", "accent"),
    Status.NOT_JUDGED: ("skipped", "muted"),
}


@dataclass(frozen=True)
class _Checked:
    document: Document
    result: Result
    checks: dict[Topic, Check]


@dataclass(frozen=True)
class _Applied:
    before: _Checked
    topic: Topic
    label: str
    document: Document


def _prepare(snapshot: Snapshot, progress: Progress) -> _Checked:
    checks = run_checks(Diagnostics(snapshot.result), progress)
    return _Checked(snapshot.document, snapshot.result, {check.topic: check for check in checks})


class CheckRow(QWidget):
    """A verdict, its grounds while open, and as many of its remedies as fit on a line while closed."""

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

    def show_check(self, check: Check, is_open: bool, look: Look, width: int) -> None:
        self.verdict.setChecked(is_open)
        self.verdict.setToolTip(tooltip(f"{check.topic}: {check.status.lower()}\n{check.detail}"))
        self.detail.setText(check.detail if is_open else "")
        labels = [remedy.label for remedy in check.remedies[:_MOST_REMEDIES]]
        if (shown := (check.verdict, check.status, labels, is_open, look, width)) == self._shown:
            return
        self._shown = shown
        name, colour = _ICONS[check.status]
        self.verdict.setIcon(icon(name, getattr(look, colour)))
        self.verdict.setIconSize(QSize(look.px(_ICON), look.px(_ICON)))
        self.verdict.setText(literal(check.verdict))
        self.verdict.setAccessibleName(f"{check.topic}: {check.status.lower()}. {check.verdict}")
        self.detail.setVisible(is_open)
        offered = labels if is_open or check.status is Status.WARNING else []
        self._show_remedies(offered, is_open, look, width - _INDENT)
        self._below.setVisible(is_open or bool(offered))

    def _show_remedies(self, labels: list[str], all_lines: bool, look: Look, width: int) -> None:
        while len(self.remedies) < len(labels):
            self.remedies.append(button("", partial(self._remedied, len(self.remedies))))
            self.remedies[-1].setStyleSheet("padding: 2px 8px")
            self.remedies[-1].setParent(self._below)
        metrics, line, used = QFontMetrics(font(look)), 0, 0
        for each in self.remedies[len(labels) :]:
            each.hide()
        for each, text in zip(self.remedies, labels, strict=False):
            short = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width - 2 * PAD)
            needed = metrics.horizontalAdvance(short) + 2 * GAP + 2 + TIGHT
            line, used = (line + 1, needed) if used and used + needed > width else (line, used + needed)
            each.setText(literal(short))
            each.setAccessibleName(text)
            for old in self._lines:
                old.removeWidget(each)
            self._lines[line].insertWidget(self._lines[line].count() - 1, each)
            each.setVisible(all_lines or line == 0)


class CheckList(ResultSection):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._open: Topic | None = None
        self._failed: list[Topic] = []
        self._applied: _Applied | None = None
        self.tally = label(role="small")
        self.change = label(wrap=True)
        self._change_title = label(role="strong", wrap=True)
        self.undo = link("Undo", state.history.undo)
        title = row(self._change_title, self.undo)
        title.setStretch(0, 1)
        self._change_box = QFrame()
        self._change_box.setProperty("role", "info")
        self._change_box.setLayout(column(title, self.change, margin=GAP, gap=0))
        self.rows = {t: CheckRow(partial(self._toggle, t), partial(self._remedy, t)) for t in Topic}
        self._order = list(Topic)
        self._list = column(*self.rows.values(), gap=0)
        self._body = holder(self._list)
        self.setLayout(
            column(row(heading("Checks"), STRETCH, self.tally), self._change_box, self._body, gap=TIGHT)
        )
        self._change_box.hide()
        self._body.hide()
        self.follower = Follower(self, state, _prepare, self._draw, self._clear, low_priority=True)
        state.document_changed.connect(self._forget_remedy)
        state.document_replaced.connect(self._close)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.follower.redraw()

    def _clear(self, _: Refusal | None) -> None:
        self.caught_up()
        self.tally.setText("")
        self._body.hide()

    def _draw(self, checked: _Checked) -> None:
        if checked.document is self.state.document:
            self.caught_up()
        failed = [topic for topic, check in checked.checks.items() if check.status is Status.WARNING]
        self.tally.setText(f"{len(failed)} to look at" if failed else "No warnings")
        # Warnings come first, and among them stray rows, which may be slips to mend before anything else.
        order = sorted(Topic, key=lambda t: 2 if t not in failed else int(t is not Topic.INFLUENCE))
        if order != self._order:
            self._order = order
            for place, topic in enumerate(order):
                self._list.insertWidget(place, self.rows[topic])
        if self._open in self._failed and self._open not in failed:
            self._open = None
        self._failed = failed
        for topic, check in checked.checks.items():
            self.rows[topic].setHidden(check.status is Status.NOT_JUDGED and topic in _NOT_ALWAYS_RELEVANT)
            self.rows[topic].show_check(check, topic is self._open, self.state.look, self.width())
        self._body.show()
        if (applied := self._applied) is not None and applied.document is checked.document:
            was, now = applied.before.checks[applied.topic], checked.checks[applied.topic]
            self._change_title.setText(f"Done: {applied.label}")
            self.change.setText(what_changed(applied.before.result, was, checked.result, now))
            if self._change_box.isHidden():
                self._change_box.show()
                reveal(self._change_box)

    def _toggle(self, topic: Topic) -> None:
        self._open = None if topic is self._open else topic
        self.follower.redraw()
        if self._open is not None and (checked := self.follower.scene) is not None:
            self.state.set_view(**view_of(checked.checks[topic], checked.result))
            reveal(self.rows[topic])

    def _remedy(self, topic: Topic, which: int) -> None:
        checked = self.follower.scene
        # A remedy from an older fit would take back the edit that is being fitted.
        if checked is None or checked.document is not self.state.document:
            return
        remedy = checked.checks[topic].remedies[which]
        if remedy.rows is not None:
            self.state.select_rows(remedy.rows)
            self._open = None
            self._toggle(topic)
        elif remedy.edit is not None:
            self._open, self._applied = (
                None,
                _Applied(checked, topic, remedy.label, remedy.edit(checked.document)),
            )
            self._change_box.hide()
            self.rows[topic].verdict.setFocus()
            self.state.edit(remedy.label, self._applied.document)

    def _close(self) -> None:
        self._open = None

    def _forget_remedy(self) -> None:
        """Its Undo would take back some other edit."""
        if self._applied is not None and self._applied.document is not self.state.document:
            self._applied = None
            self._change_box.hide()
