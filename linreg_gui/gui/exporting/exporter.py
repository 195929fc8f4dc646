"""Saving reports, plots and rows from the window, and the scripts that go with the rows."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog

from linreg_gui.files.export.code import SCRIPTS
from linreg_gui.files.export.csv_out import write_csv
from linreg_gui.files.export.file_names import PLOT_KINDS, REPORT_KINDS, TABLE_KINDS, safe_name
from linreg_gui.files.export.rows import exported_rows
from linreg_gui.files.export.workbook import write_rows, write_table
from linreg_gui.files.export.xlsx_cells import MOST_ROWS
from linreg_gui.gui.classroom.teach_menu import Teaching
from linreg_gui.gui.runtime.regional import spreadsheet_marks
from linreg_gui.gui.widgets.file_dialogs import ask_save_path, open_outside, save_folder, suggested_path
from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.report.sheets import beside_rows

from .jobs import PAGES, SMALLEST, ReportMaker, write_plot
from .offscreen_pages import NO_PLOT, OffscreenPages, Shot, shown_canvas
from .plot_title import TitleDialog

_ROWS_ENDING, _CSV = " rows.csv", {".csv": TABLE_KINDS[".csv"]}


class Exporter:
    def __init__(self, window: MainWindow) -> None:
        self.window, self.state = window, window.state
        self.pages = OffscreenPages(window)

    def reported(self, command: Callable[[], None]) -> Callable[[], None]:
        """The command for a button or a menu entry, which shows any Refusal in the window."""

        def run() -> None:
            with self.state.reporting():
                command()

        return run

    def shot(self, dialog: QDialog | None) -> Shot:
        """The plot in a dialog or else in the open view, as it is now being looked at."""
        self.state.check_not_fitting()
        page = dialog or self.window.views.open_page
        state, canvas = self.state, shown_canvas(page)
        if canvas is None:
            raise Refusal(NO_PLOT)
        shown = ((tuple(x), tuple(y)) for x, y in (plot.vb.viewRange() for plot in canvas.plots))
        ranges = tuple(
            None if now == plot.home else now for now, plot in zip(shown, canvas.plots, strict=True)
        )
        kind: Any = type(page)
        build = partial(kind, None) if dialog else PAGES.get(state.view.tab, kind)
        return Shot(
            state.document,
            state.result,
            state.view,
            build,
            canvas.size().expandedTo(SMALLEST),
            state.selection,
            ranges,
            stands_alone=True,
        )

    def ask_title(self, copy: Callable[[], None]) -> None:
        if (canvas := shown_canvas(self.window.views.open_page)) is None:
            raise Refusal(NO_PLOT)
        TitleDialog(self.window, canvas, self.reported(copy)).open()

    def save_plot(self, dialog: QDialog | None = None) -> None:
        shot = self.shot(dialog)
        self._save("Save plot", " plot.png", PLOT_KINDS, partial(write_plot, self.pages, shot))

    def compose_report(self) -> None:
        from .report_dialog import ReportDialog

        maker = ReportMaker(self.pages, *self.state.fitted(), self.state.view)
        save = self.reported(partial(self.save_report, maker))
        ReportDialog(self.window, self.state, maker, save).open()

    def save_report(self, maker: ReportMaker) -> None:
        self._save("Save report", " report.docx", REPORT_KINDS, partial(maker.write, self.state.view))

    def save_handout(self) -> None:
        from .handout import write_handout

        teaching, views = self.window.findChild(Teaching), self.window.views
        assert teaching is not None
        lesson = teaching.lesson_in_hand()
        tabs = {step.view.tab for step in lesson.steps} & views.titles.keys() - {"data"}
        builders: dict[str, Any] = {tab: PAGES.get(tab) or type(views.page(tab)) for tab in tabs}
        write = partial(write_handout, self.pages, lesson, builders)
        self._save("Save handout", save_folder() / f"{safe_name(lesson.title)}.docx", REPORT_KINDS, write)

    def export_rows(self) -> None:
        document, view, marks = self.state.document, self.state.view, spreadsheet_marks()

        def write(path: Path, progress: Progress) -> None:
            try:
                result = fit_spec(document.table, document.spec, progress)
            except Refusal:
                # The data is worth having even while its model cannot be fitted.
                write_table(path, "Rows", document.table, marks, progress)
            else:
                write_rows(path, result, marks, partial(beside_rows, result, view), progress)

        if document.table.n_rows <= MOST_ROWS:
            self._save("Export rows", " rows.xlsx", TABLE_KINDS, write)
        else:
            self._save("Export rows", _ROWS_ENDING, _CSV, write)

    def copy_script(self, language: str) -> None:
        (document, result), marks = self.state.fitted(), spreadsheet_marks()

        def copy(name: str) -> str:
            QGuiApplication.clipboard().setText(SCRIPTS[language](result, name, *marks))
            return f"{language} script copied. It reads “{name}”"

        def write(path: Path, progress: Progress) -> None:
            write_csv(exported_rows(result), path, *marks, progress)

        def export() -> None:
            self._save(
                "Export rows", _ROWS_ENDING, _CSV, write, lambda path: f"{copy(path.name)}, now saved."
            )

        told = copy(suggested_path(document, _ROWS_ENDING).name)
        self.state.tell(f"{told}, so export the rows too.", ("Export rows…", export))

    def _save(
        self,
        title: str,
        ending: str | Path,
        kinds: dict[str, str],
        write: Callable[[Path, Progress], None],
        finish: Callable[[Path], str] = lambda path: f"Saved {path.name}.",
    ) -> None:
        state = self.state
        suggested = ending if isinstance(ending, Path) else suggested_path(state.document, ending)
        path = ask_save_path(self.window, state, title, suggested, kinds)
        if path is None:
            return
        show = partial(open_outside, path)
        state.save_files(path.name, partial(write, path), lambda _: state.tell(finish(path), ("Open", show)))
