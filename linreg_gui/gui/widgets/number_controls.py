"""Controls for typing or sliding a number."""

from __future__ import annotations

import math
from collections.abc import Callable

from PySide6.QtCore import QLocale, QSignalBlocker, Qt
from PySide6.QtGui import QValidator, QWheelEvent
from PySide6.QtWidgets import QDoubleSpinBox, QSlider, QWidget

from linreg_gui.files.spreadsheet.typed_cell import read_typed
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column

from .basic import named, row

_SLIDER_STEPS = 200


class NumberBox(QDoubleSpinBox):
    """A number to type or step. `changed` hears the user only.

    The text is read whole, once it is typed. Qt would drop each key that it dislikes, and make 15 of 1e5.
    """

    like = Column.from_values("", [0.0])

    def __init__(
        self, name: str, low: float, high: float, changed: Callable[[float], object], decimals: int = 0
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setDecimals(decimals)
        self.setRange(low, high)
        self.setKeyboardTracking(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setMinimumWidth(56)
        self.valueChanged.connect(changed)

    def show_value(self, value: float) -> None:
        if value != self.value():
            with QSignalBlocker(self):
                self.setValue(value)

    def read(self, text: str) -> float:
        value = read_typed(text.replace("%", ""), self.like, QLocale().decimalPoint())
        assert isinstance(value, float)
        # A share is typed as 0.9 or as 90%, whichever way the box shows it.
        if self.suffix() == "%":
            return 100 * value if 0 < value < self.minimum() <= 1 else value
        return value / 100 if "%" in text and self.maximum() <= 1 else value

    def validate(self, text: str, position: int) -> tuple[QValidator.State, str, int]:
        return QValidator.State.Acceptable, text, position

    def valueFromText(self, text: str) -> float:
        if text and text == self.specialValueText():
            return self.minimum()
        try:
            value = self.read(text)
        except Refusal:
            return self.value()
        within = min(max(value, self.minimum()), self.maximum())
        return round(within, self.decimals()) if math.isfinite(value) else self.value()

    def textFromValue(self, value: float) -> str:
        text = f"{value:z.{self.decimals()}f}"
        return text.rstrip("0").rstrip(".") if "." in text else text

    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a panel must not change the model on the way past.
        event.ignore()


class Slider(QSlider):
    def show_value(self, value: int) -> None:
        with QSignalBlocker(self):
            self.setValue(value)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class NumberSlider(QWidget):
    """A slider over the `usual` range, beside a box that takes anything within `limits`.

    `finished` marks the end of a gesture: a drag let go, a key press or a typed value.
    """

    def __init__(
        self,
        name: str,
        usual: tuple[float, float],
        limits: tuple[float, float],
        changed: Callable[[float], object],
        finished: Callable[[], object] = lambda: None,
        *,
        decimals: int = 4,
        logarithmic: bool = False,
    ) -> None:
        super().__init__()
        self._usual, self._logarithmic = usual, logarithmic
        self._changed, self._finished = changed, finished
        self.slider = named(Slider(Qt.Orientation.Horizontal), f"{name} slider")
        self.slider.setRange(0, _SLIDER_STEPS)
        self.slider.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.slider.valueChanged.connect(self._on_slide)
        self.slider.sliderReleased.connect(finished)
        self.box = NumberBox(name, *limits, self._on_typed, decimals)
        self.box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.box.setFixedWidth(76)
        self.setLayout(row(self.slider, self.box))

    def show_value(self, value: float) -> None:
        self.box.show_value(value)
        if not self.slider.isSliderDown() and value != self._value_at(self.slider.value()):
            low, high = self._usual
            value = min(max(value, low), high)
            share = math.log(value / low, high / low) if self._logarithmic else (value - low) / (high - low)
            self.slider.show_value(round(share * _SLIDER_STEPS))

    def _value_at(self, position: int) -> float:
        (low, high), share = self._usual, position / _SLIDER_STEPS
        value = (
            float(f"{low * (high / low) ** share:.2g}") if self._logarithmic else low + (high - low) * share
        )
        return round(value, self.box.decimals())

    def _on_slide(self, position: int) -> None:
        value = self._value_at(position)
        self.box.show_value(value)
        self._changed(value)
        if not self.slider.isSliderDown():
            self._finished()

    def _on_typed(self, value: float) -> None:
        self.show_value(value)
        self._changed(value)
        self._finished()
