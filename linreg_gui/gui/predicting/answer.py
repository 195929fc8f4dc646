"""The answer above the Predict plots: one large figure, its intervals, and a note or a warning."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QSizePolicy, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import ElidedLabel, column, label, row, set_role, tooltip
from linreg_gui.gui.widgets.painting import RIGHT
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.predicting.what_if import Case, WhatIf

_ROOMY_WIDTH = 600


class Answer(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.name, self.value = ElidedLabel(role="muted"), label(role="title")
        self.value.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.mean = ElidedLabel(role="muted")
        self._captions = ElidedLabel(role="muted"), ElidedLabel(role="muted")
        self.centre, self.one_case = label(role="strong"), label(role="strong")
        self.one_case.setToolTip(tooltip("The prediction interval. It adds the scatter of single cases."))
        self.centre.setToolTip(tooltip("The confidence interval. It narrows as there are more rows."))
        intervals = QGridLayout()
        intervals.setHorizontalSpacing(GAP)
        intervals.setVerticalSpacing(TIGHT)
        for i, figures in enumerate((self.one_case, self.centre)):
            figures.setAlignment(RIGHT)
            intervals.addWidget(self._captions[i], i, 0)
            intervals.addWidget(figures, i, 1)
        # A long name gives way, so that the two intervals can still be told apart.
        for text in (self.name, self.mean):
            text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        figure = row(self.value, self.mean, grow=self.mean)
        self._beside = row(column(self.name, figure, gap=0), intervals)
        self._beside.setStretch(0, 1)
        self.note = label(role="small", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.last_line = row(self.note, grow=self.note)
        self.setLayout(column(self._beside, self.last_line, gap=0, margin=(PAD, TIGHT, PAD + GAP, 0)))
        self.setMinimumWidth(1)

    @property
    def text(self) -> str:
        """All of it in one line."""
        i, figures = (0, self.one_case) if self.one_case.isVisibleTo(self) else (1, self.centre)
        return f"{self.name.text()}: {self.value.text()}. {self._captions[i].text()} {figures.text()}"

    def resizeEvent(self, event: QResizeEvent) -> None:
        roomy, ways = self.width() >= self._state.look.px(_ROOMY_WIDTH), QBoxLayout.Direction
        self._beside.setDirection(ways.LeftToRight if roomy else ways.TopToBottom)

    def show_case(self, what_if: WhatIf, case: Case, note: str) -> None:
        predictor, level = what_if.predictor, percent(what_if.result.spec.level)
        name, scale, figures = what_if.answer(case)
        centre, means = predictor.centre_name, None if case.solved else predictor.means(figures[:1])
        captions = (
            "One new case like this",
            f"{centre.capitalize()} for such cases",
        )
        captions = ("For one case", f"For the {centre}") if case.solved else captions
        self.name.setText(name)
        self.value.setText(scale.text(figures[0]))
        self.mean.setText("" if means is None or np.isnan(means[0]) else f"mean {scale.text(means[0])}")
        for caption, text in zip(self._captions, captions, strict=True):
            caption.setText(f"{text}, {level} sure:")
        self.one_case.setText(scale.interval(*figures[3:]))
        self.centre.setText(scale.interval(*figures[1:3]))
        for part in (self._captions[0], self.one_case):
            part.setVisible(what_if.result.has_squares)
        self.note.setText(f"⚠ {case.warning}" if case.warning else note)
        self.note.setToolTip(tooltip(self.note.text()))
        set_role(self.note, "warning" if case.warning else "small")
        # The plots must not shift under a drag when a warning appears.
        self.note.setFixedHeight(self._state.look.px(34))
