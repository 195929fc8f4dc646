"""The words that let a copied or saved plot stand alone, and the dialog that edits them."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.plots.paragraphs import Paragraph
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import BODY, LARGE, SMALL
from linreg_gui.gui.widgets.basic import button, label, named
from linreg_gui.gui.widgets.dialog import Dialog
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.axes import Axis
from linreg_gui.present.formatting.numbers import share
from linreg_gui.present.results.equation import equation

_MOST_TERMS, _LONGEST_TITLE = 8, 200


def usual_title(canvas: Canvas) -> str:
    """The canvas's own or, failing that, one made from its axes."""
    if canvas.title:
        return canvas.title
    up: Axis = canvas.plots[0].getAxis("left").axis
    across = [plot.getAxis("bottom").axis for plot in canvas.plots]
    names = list(dict.fromkeys(axis.name for axis in across if axis.label))
    names = [name for name in names if name != f"Predicted {up.name}"] or names
    if not (up.label and names):
        return up.name or listed(names) or canvas.accessibleName()
    if up.levels:
        return f"{listed(names)} by {up.name}"
    return f"{up.name} {'by' if all(axis.levels for axis in across) else 'against'} {listed(names, most=4)}"


def chosen_title(canvas: Canvas) -> str:
    usual = usual_title(canvas)
    return (canvas.state.view.plot_titles or {}).get(usual, usual)


def add_words(canvas: Canvas, caption: str) -> None:
    look, result = canvas.state.look, canvas.state.result
    above = [
        Paragraph(chosen_title(canvas), look.ink, LARGE + 1, True),
        Paragraph(canvas.subtitle, look.ink, BODY),
    ]
    if result is not None and canvas.state.view.plot_equation:
        explained = f"{result.family.explained_name} = {share(result.summary.explained)}"
        figures = f"{explained} on {counted(result.n_used, 'row')}"
        above += [Paragraph(text, look.muted, BODY) for text in (equation(result, _MOST_TERMS), figures)]
    canvas.add_paragraphs(above, [Paragraph(caption, look.muted, SMALL)])


class TitleDialog(Dialog):
    """A title belongs to one plot, and is used whenever that plot is copied or saved."""

    def __init__(self, parent: QWidget, canvas: Canvas, copy: Callable[[], None]) -> None:
        super().__init__(parent, "Plot title")
        self._state: AppState = canvas.state
        self._usual = usual_title(canvas)
        self.title = named(
            QLineEdit(chosen_title(canvas), maxLength=_LONGEST_TITLE, placeholderText="No title"), "Title"
        )
        self.title.setMinimumWidth(420)
        self.title.selectAll()
        self.equation = QCheckBox("Show the &equation and how well it fits")
        self.equation.setChecked(self._state.view.plot_equation)
        primary = button("Copy", self.accept, "primary")
        self.lay_out(label("Title"), self.title, self.equation, buttons=[primary])
        primary.setDefault(True)
        self.accepted.connect(self._keep)
        self.accepted.connect(copy)

    def _keep(self) -> None:
        titles = {**(self._state.view.plot_titles or {}), self._usual: self.title.text().strip()}
        own = {usual: title for usual, title in titles.items() if title != usual}
        self._state.set_view(plot_titles=own or None, plot_equation=self.equation.isChecked())
