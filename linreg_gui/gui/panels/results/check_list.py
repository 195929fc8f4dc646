"""The checks: the one thing to do next on top, then other warnings, and the rest folded into a line."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from linreg_gui.document import Document
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP, TIGHT
from linreg_gui.gui.widgets.basic import STRETCH, column, heading, holder, label, link, row, show_text
from linreg_gui.gui.widgets.side_panel import Disclosure, reveal
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.checks.check import Check, Status, Topic
from linreg_gui.present.scenes.choosing import asks_for_forecast

from .check_row import CheckRow
from .result_section import ResultSection

_FOLDED = {Status.FINE: "passed", Status.ALLOWED: "allowed for", Status.NOT_JUDGED: "not judged"}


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
    # The launch shows its plot before it loads these.
    from linreg_gui.model.checks.diagnostics import Diagnostics
    from linreg_gui.present.checks.checks import run_checks

    checks = run_checks(Diagnostics(snapshot.result), progress)
    return _Checked(snapshot.document, snapshot.result, {check.topic: check for check in checks})


def _in_view(checks: list[Check]) -> list[Check]:
    """The warnings or, if nothing is wrong, the passed checks that have something to suggest."""
    warnings = [check for check in checks if check.status is Status.WARNING]
    return warnings or [check for check in checks if check.status is Status.FINE and check.remedies]


def _count_by_status(checks: list[Check]) -> str:
    counts = Counter(check.status for check in checks)
    return ", ".join(f"{counts[status]} {words}" for status, words in _FOLDED.items() if counts[status])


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
        title = row(self._change_title, self.undo, grow=self._change_title)
        self._change_box = QFrame()
        self._change_box.setProperty("role", "info")
        self._change_box.setLayout(column(title, self.change, margin=GAP, gap=0))
        self.others = Disclosure(state, "", QWidget)
        self.others.toggle.setStyleSheet("font-weight: 400")
        self._order: list[QWidget] = []
        self._list = column(self.others, gap=0)
        self._body = holder(self._list)
        self.setLayout(
            column(row(heading("Checks"), STRETCH, self.tally), self._change_box, self._body, gap=TIGHT)
        )
        self._change_box.hide()
        self._body.hide()
        self.follower = Follower(self, state, _prepare, self._draw, self._clear, low_priority=True)
        self.others.toggle.toggled.connect(lambda: self.follower.redraw())
        self.others.toggle.clicked.connect(lambda: reveal(self._body))
        state.document_changed.connect(self._forget_remedy)
        state.document_replaced.connect(self._close)

    @cached_property
    def rows(self) -> dict[Topic, CheckRow]:
        rows = {t: CheckRow(partial(self._toggle, t), partial(self._remedy, t)) for t in Topic}
        for each in rows.values():
            self._list.addWidget(each)
        return rows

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
        if self._open in self._failed and self._open not in failed:
            self._open = None
        self._failed = failed
        self._arrange([check for check in checked.checks.values() if check.applies])
        self._body.show()
        if (applied := self._applied) is not None and applied.document is checked.document:
            from linreg_gui.present.checks.remedy_effect import what_changed

            was, now = applied.before.checks[applied.topic], checked.checks[applied.topic]
            self._change_title.setText(f"Done: {applied.label}")
            self.change.setText(what_changed(applied.before.result, was, checked.result, now))
            if self._change_box.isHidden():
                self._change_box.show()
                reveal(self._change_box)

    def _arrange(self, checks: list[Check]) -> None:
        above = _in_view(checks)
        below = [check for check in checks if check not in above]
        order = [*(self.rows[c.topic] for c in above), self.others, *(self.rows[c.topic] for c in below)]
        if order != self._order:
            self._order = order
            for place, widget in enumerate(order):
                self._list.insertWidget(place, widget)
        self.others.toggle.setText(_count_by_status(below))
        self.others.setVisible(bool(below))
        shown = {check.topic: check for check in (checks if self.others.toggle.isChecked() else above)}
        for topic, widget in self.rows.items():
            widget.setVisible(topic in shown)
            if check := shown.get(topic):
                widget.show_check(
                    check, topic is self._open, check in above[:1], self.state.look, self.width()
                )

    def _toggle(self, topic: Topic) -> None:
        from linreg_gui.present.scenes.residuals import view_of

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
            try:
                self._applied = _Applied(checked, topic, remedy.label, remedy.edit(checked.document))
            except Refusal as refusal:
                show_text(self.rows[topic].detail, f"That cannot be done. {refusal}")
                return
            self._open = None
            self._change_box.hide()
            self.others.toggle.setFocus()
            view = self.state.view
            # The file's own column of months would otherwise take the plot away from the forecast.
            if topic is Topic.SERIAL and view.picture is None and asks_for_forecast(checked.result, view):
                self.state.set_view(picture="forecast")
            self.state.edit(remedy.label, self._applied.document)
            # Opening a check of groups colours the points by them, which would now hide the answer.
            if self.state.view.colour_by in checked.checks[topic].columns:
                self.state.set_view(colour_by=None)
            if remedy.focus:
                self.state.set_view(focus=remedy.focus)
            # The groups would now head the sentences, in place of the effect that they overturned.
            if topic is Topic.GROUPS and (overturned := checked.checks[topic].variable):
                self.state.set_view(focus=overturned.columns[0])

    def _close(self) -> None:
        self._open = None

    def _forget_remedy(self) -> None:
        """Its Undo would take back some other edit."""
        if self._applied is not None and self._applied.document is not self.state.document:
            self._applied = None
            self._change_box.hide()
