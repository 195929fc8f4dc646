"""Anything odd about the fit, such as rows left out, in small type under the views."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import PAD
from linreg_gui.gui.widgets.basic import column, keep_in_step, label, set_paragraph, tooltip
from linreg_gui.source import FileSource

_MOST_SHOWN, _MOST_IN_TOOLTIP = 3, 30


class FitNotices(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.label = label(role="small", wrap=True)
        self.label.setContentsMargins(PAD, 0, PAD, 0)
        self.setLayout(column(self.label))
        keep_in_step(self._refresh, state.result_changed, state.activity_changed)

    def text(self) -> str:
        return self.label.text()

    def _refresh(self) -> None:
        result, activity = self._state.result, self._state.activity
        hidden = activity is not None and (activity.hides_notices() or activity.invitation())
        source = self._state.document.source
        notes = source.notes if isinstance(source, FileSource) else ()
        suspect_rows = [note.message for note in notes if note.doubtful and note.rows and not note.column]
        messages = (
            suspect_rows + [notice.message for notice in result.notices] if result and not hidden else []
        )
        more = len(messages) - _MOST_SHOWN
        set_paragraph(
            self.label,
            " ".join([*messages[:_MOST_SHOWN], f"Hover for {more} more."] if more > 0 else messages),
        )
        if more > 0:
            self.label.setToolTip(tooltip("\n".join(messages[:_MOST_IN_TOOLTIP])))
        self.label.setVisible(bool(messages))
