"""Plot options: what is drawn, and the columns that colour and label the points of every plot."""

from __future__ import annotations

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD
from linreg_gui.gui.widgets.basic import Picker, checkbox, column


def adjusting_box(state: AppState) -> QCheckBox:
    tip = "Take the other features' effects out of the points."
    return checkbox("Adjusted points", lambda on: state.set_view(adjusted=on), tip)


class PointOptions(QFrame):
    """A small panel that drops from its button, and closes as a menu does."""

    def __init__(self, opener: QWidget, state: AppState) -> None:
        super().__init__(opener, Qt.WindowType.Popup)
        self._opener, self._state = opener, state
        self.setProperty("role", "card")
        self.colour = Picker("Colour points by", lambda name: self._choose(colour_by=name), 16)
        self.label = Picker("Label points with", lambda name: self._choose(label_by=name), 16)
        # A page puts its own tick boxes here.
        self.boxes = column()
        form = QFormLayout()
        self.setLayout(column(self.boxes, form, margin=PAD))
        form.setSpacing(GAP)
        form.addRow("&Colour by", self.colour)
        form.addRow("&Label with", self.label)

    def drop(self) -> None:
        view, table = self._state.view, self._state.document.table
        for picker, unset, name in (
            (self.colour, "Automatic", view.colour_by),
            (self.label, "Nothing", view.label_by),
        ):
            picker.offer([(unset, None), *table.names], name if name in table.names else None)
        self.adjustSize()
        self.move(self._opener.mapToGlobal(self._opener.rect().bottomRight()) - QPoint(self.width(), 0))
        self.show()
        self.colour.setFocus()

    def _choose(self, **setting: str | None) -> None:
        self.hide()
        self._state.set_view(**setting)
