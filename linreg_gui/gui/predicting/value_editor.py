"""A box for a feature's value that suits its kind."""

from __future__ import annotations

import math
from collections.abc import Callable

from PySide6.QtCore import QDateTime, QSignalBlocker, QTimeZone
from PySide6.QtWidgets import QDateTimeEdit, QWidget

from ...model.profile import Feature
from ...model.table import SECONDS_A_DAY, Kind
from ...present.profiler import is_whole, step_of
from ..number_controls import NumberBox
from ..widgets import Picker, row

_LARGEST = 1e100


def editor_key(feature: Feature) -> tuple[str, Kind, bool]:
    """One editor serves every feature with the same key."""
    return feature.name, feature.column.kind, bool(feature.levels)


class ValueEditor(QWidget):
    def __init__(self, parent: QWidget, feature: Feature, changed: Callable[[float | str], object]) -> None:
        super().__init__(parent)
        self.key = editor_key(feature)
        self.box: Picker | QDateTimeEdit | NumberBox
        if feature.levels:
            self.box = Picker(feature.name, changed)
        elif feature.column.kind is Kind.DATE:
            self.box = QDateTimeEdit()
            self.box.setKeyboardTracking(False)
            self.box.setAccessibleName(feature.name)
            self.box.setTimeZone(QTimeZone.utc())
            self.box.setButtonSymbols(QDateTimeEdit.ButtonSymbols.NoButtons)
            self.box.dateTimeChanged.connect(lambda at: changed(at.toSecsSinceEpoch() / SECONDS_A_DAY))
        else:
            self.box = NumberBox(feature.name, -_LARGEST, _LARGEST, changed)
        self.box.setMinimumWidth(1)
        self.setLayout(row(self.box))

    def show_value(self, feature: Feature, value: float) -> None:
        box = self.box
        with QSignalBlocker(box):
            if isinstance(box, Picker):
                current = next(level for level, code in feature.levels.items() if code == value)
                box.offer([(level, level) for level in feature.levels], current)
            elif isinstance(box, QDateTimeEdit):
                timed = step_of(feature) < 1
                box.setDisplayFormat("yyyy-MM-dd" + " HH:mm" * timed)
                box.setDateTime(QDateTime.fromSecsSinceEpoch(round(value * SECONDS_A_DAY), QTimeZone.utc()))
            else:
                step = step_of(feature)
                # More decimals than a drag gives, so that a typed value is kept.
                box.setDecimals(
                    max(0, min(5 - round(math.log10(step)), 14 - int(math.log10(abs(value) + step))))
                )
                box.setSingleStep(max(10 * step, is_whole(feature)))
                box.show_value(value)
