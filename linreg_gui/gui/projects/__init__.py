"""Saving and opening projects, recovery after a crash, and running the analysis on new data."""

from __future__ import annotations

from PySide6.QtGui import QKeySequence

from linreg_gui.files.export.file_names import PROJECT_SUFFIX
from linreg_gui.gui.window.commands import Command
from linreg_gui.gui.window.main_window import MainWindow

from .project_file import ProjectFile
from .recovery import Recovery


def install(window: MainWindow) -> None:
    def use_new_data() -> None:
        from .new_data import choose_new_data

        choose_new_data(window)

    project_file = ProjectFile(window)
    Recovery(window, project_file)
    window.opener.may_discard = project_file.may_discard
    window.opener.by_suffix[PROJECT_SUFFIX] = project_file.open
    save, tip = QKeySequence.StandardKey.Save, "Save the data, the model and the view as one project file"
    window.commands.add(
        Command("new_data", "Use &new data…", use_new_data),
        Command("save", "&Save project", project_file.save, save, "Save", tip),
        Command("save_as", "Save project &as…", project_file.save_as, "Ctrl+Shift+S"),
    )


def offer_recovered_work(window: MainWindow) -> None:
    for recovery in window.findChildren(Recovery):
        recovery.offer()
