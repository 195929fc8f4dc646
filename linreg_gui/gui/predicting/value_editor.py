"""A box for a feature's value that suits its kind."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.widgets.basic import Picker, row
from linreg_gui.gui.widgets.number_controls import NumberBox
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.model.solving.solver import LARGEST
from linreg_gui.model.table import DAYS, SECONDS_A_DAY, Kind
from linreg_gui.present.predicting.what_if import is_whole, step_of

_EPOCH = datetime(1970, 1, 1)


def editor_key(feature: Feature) -> tuple[str, Kind, bool]:
    """One editor serves every feature with the same key."""
    return feature.name, feature.column.kind, bool(feature.levels)


class _DateBox(NumberBox):
    """Days from 1970, shown and typed as a date. Qt's own box ignores the year of a date typed over it."""

    like = replace(NumberBox.like, kind=Kind.DATE)

    def __init__(self, name: str, changed: Callable[[float], object]) -> None:
        super().__init__(name, DAYS[0], DAYS[1] - 1, changed, decimals=9)
        self.setButtonSymbols(NumberBox.ButtonSymbols.NoButtons)
        self.setToolTip("Year, month and day, as in 2024-03-31. A time can follow.")

    def textFromValue(self, value: float) -> str:
        moment = _EPOCH + timedelta(seconds=round(value * SECONDS_A_DAY))
        return moment.isoformat(" ", "minutes").removesuffix(" 00:00")


class ValueEditor(QWidget):
    def __init__(self, parent: QWidget, feature: Feature, changed: Callable[[float | str], object]) -> None:
        super().__init__(parent)
        self.key = editor_key(feature)
        self.box: Picker | NumberBox
        if feature.levels:
            self.box = Picker(feature.name, changed)
        elif feature.column.is_date:
            self.box = _DateBox(feature.name, changed)
        else:
            self.box = NumberBox(feature.name, -LARGEST, LARGEST, changed)
        self.box.setMinimumWidth(1)
        self.setLayout(row(self.box))

    def show_value(self, feature: Feature, value: float, suffix: str = "") -> None:
        box = self.box
        with QSignalBlocker(box):
            if isinstance(box, Picker):
                current = next(level for level, code in feature.levels.items() if code == value)
                box.offer(feature.levels, current)
            elif isinstance(box, _DateBox):
                box.setSingleStep(step_of(feature))
                box.show_value(value)
            else:
                step = step_of(feature)
                box.setSuffix(suffix)
                # More decimals than a drag gives, so that a typed value is kept.
                box.setDecimals(
                    max(0, min(5 - round(math.log10(step)), 14 - int(math.log10(abs(value) + step))))
                )
                box.setSingleStep(max(10 * step, is_whole(feature)))
                box.show_value(value)
