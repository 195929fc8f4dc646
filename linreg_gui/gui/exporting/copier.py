"""Putting plots, tables and words on the clipboard."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QMenu, QTableView, QWidget

from linreg_gui.files.export.code.excel import excel_formula
from linreg_gui.gui.data_grid.grid import GridView
from linreg_gui.gui.runtime.regional import spreadsheet_marks
from linreg_gui.gui.widgets.basic import literal
from linreg_gui.gui.widgets.result_view import ResultView
from linreg_gui.gui.widgets.toast import toast
from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import counted
from linreg_gui.present.results.effects import effect_sentences
from linreg_gui.present.results.equation import equation
from linreg_gui.present.tables.answer_tables import importance_table
from linreg_gui.present.tables.fit_tables import coefficient_table

from .exporter import Exporter
from .offscreen_pages import shown_canvas
from .painting import as_image, png_bytes
from .tables import Grid, as_mime, data_grid, empty_mime, grid_of, spelt, view_grid

# The entries of a menu, by their texts.
_Entries = dict[str, Callable[[], None]]
_LONGEST_NAME = 60


class Copier(Exporter):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._copying = self.state.new_worker()

    def copy_focused(self) -> None:
        """Whatever has the keyboard's attention, or else what the open view shows."""
        focus = QApplication.focusWidget()
        if isinstance(focus, QLabel) and focus.hasSelectedText():
            QGuiApplication.clipboard().setText(focus.selectedText())
        elif copy := self.table_at(focus):
            copy()
        elif shown_canvas(self.window.views) is None and (tables := _tables_in(self.window.views)):
            self.copy_view(tables[0])
        else:
            self.copy_plot()

    def table_at(self, widget: QWidget | None) -> Callable[[], None] | None:
        """What copies the table or list that a widget is, or is in."""
        if isinstance(widget, QTableView):
            return partial(self.copy_view, widget)
        results = self.window.results
        lists = {results.coefficients: self.copy_coefficients, results.effects: self.copy_effects}
        return next((copy for shown, copy in lists.items() if widget and shown.isAncestorOf(widget)), None)

    def fill_menu(self, menu: QMenu) -> None:
        """Everything that can be copied now."""
        usual: _Entries = {
            "Copy &plot": self.copy_plot,
            "Copy plot with a &title…": partial(self.ask_title, self.copy_plot),
            "Copy &coefficients": self.copy_coefficients,
            "Copy &equation and findings": self.copy_findings,
        }
        on_show: _Entries = {
            f"Copy table: {literal(_name(t))}": partial(self.copy_view, t) for t in _tables_in(self.window)
        }
        for dialog in filter(shown_canvas, self.window.findChildren(QDialog)):
            on_show[f"Copy plot: {dialog.windowTitle()}"] = partial(self.copy_plot, dialog)
            on_show[f"Save plot: {dialog.windowTitle()}…"] = partial(self.save_plot, dialog)
        code: _Entries = {
            "Copy as P&ython": partial(self.copy_script, "Python"),
            "Copy as &R": partial(self.copy_script, "R"),
            "Copy as Excel &formula": self.copy_excel_formula,
        }
        for entries in (usual, on_show, code):
            for text, copy in entries.items():
                menu.addAction(text, self.reported(copy))
            menu.addSeparator()

    def copy_plot(self, dialog: QDialog | None = None) -> None:
        shot = self.shot(dialog)

        def draw(progress: Progress) -> tuple[QImage, bytes]:
            image = self.pages.take(shot, as_image, progress, 0.3)
            return image, png_bytes(image)

        def copy(drawn: tuple[QImage, bytes]) -> None:
            mime = empty_mime()
            mime.setImageData(drawn[0])
            mime.setData("image/png", drawn[1])
            self._put(mime, "Plot copied. Paste it into a document or a slide.")

        self._copying.run(draw, copy, self.state.report, title="Copying the plot", cancelled=lambda: None)

    def copy_coefficients(self) -> None:
        document, result = self.state.fitted()
        self._copy_grid("Coefficients", lambda: grid_of(coefficient_table(result, document.truth)))

    def copy_effects(self) -> None:
        result = self.state.fitted()[1]
        self._copy_grid("Effects", lambda: grid_of(importance_table(result)))

    def copy_excel_formula(self) -> None:
        document, result = self.state.fitted()
        separator, decimal = spreadsheet_marks()
        formula = excel_formula(result, decimal, document.source, separator)
        QGuiApplication.clipboard().setText(formula.text)
        self.state.tell(f"Formula copied. {formula.legend}")

    def copy_view(self, view: QTableView) -> None:
        self.state.check_not_fitting()
        if isinstance(view, GridView):
            # The data and the model's columns are two views of one table.
            beside = (view.parentWidget() or view).findChildren(GridView)
            columns = [column for each in beside for column in each.cells.columns if not column.repeats]
            self._copy_grid("Data", partial(data_grid, columns, view.cells.rows))
        elif isinstance(view, ResultView) and view.table is not None:
            self._copy_grid(_name(view), partial(grid_of, view.table))
        elif view.model().rowCount():
            grid = view_grid(view)
            self._copy_grid(_name(view), lambda: grid)

    def copy_findings(self) -> None:
        result = self.state.fitted()[1]

        def words(_: Progress) -> tuple[str, str]:
            # The word in front keeps a spreadsheet from running a target called =1+1.
            sentences, line = effect_sentences(result), f"Model: {equation(result)}"
            line += "".join(
                f". {notice.message}" for notice in result.notices if notice.code == "day_numbers"
            )
            items = "".join("<li>{}<b>{}</b>{}</li>".format(*map(escape, s.parts)) for s in sentences)
            html = f'<meta charset="utf-8"><p><b>{escape(line)}</b></p><ul>{items}</ul>'
            return html, "\n".join([line, *(sentence.text for sentence in sentences)])

        told = "Equation and findings copied."
        self._copying.run(words, lambda both: self._put(as_mime(*both), told), self.state.report)

    def _copy_grid(self, name: str, make: Callable[[], Grid]) -> None:
        decimal = spreadsheet_marks()[1]

        def spell(_: Progress) -> tuple[int, tuple[str, str]]:
            grid = make()
            return len(grid) - 1, spelt(grid, decimal)

        def copy(found: tuple[int, tuple[str, str]]) -> None:
            told = f"{name}: {counted(found[0], 'row')} copied for Word or Excel."
            self._put(as_mime(*found[1]), told)

        def refused(refusal: Refusal) -> None:
            self.state.report(refusal, ("Export rows…", self.export_rows))

        self._copying.run(spell, copy, refused, title="Copying the table")

    def _put(self, mime: QMimeData, told: str) -> None:
        QGuiApplication.clipboard().setMimeData(mime)
        toast(self.window.views, told)


def _name(view: QTableView) -> str:
    """An accessible name may go on to explain the keys."""
    return view.accessibleName().partition(". ")[0][:_LONGEST_NAME]


def _tables_in(widget: QWidget) -> list[QTableView]:
    tables = [
        view for view in widget.findChildren(QTableView) if view.isVisible() and view.model().rowCount()
    ]
    return [view for view in tables if not isinstance(view, GridView) or view.objectName() == "data_view"]
