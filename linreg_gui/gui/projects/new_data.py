"""Running the open analysis on another file."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from linreg_gui.document import Document
from linreg_gui.files.second_file.replace_data import with_new_data
from linreg_gui.files.spreadsheet import AUTOMATIC, SUFFIXES
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.background import ways_to_read
from linreg_gui.gui.widgets.file_dialogs import ask_open_path, folder_of
from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.results.changes import data_changes, model_changes
from linreg_gui.source import ImportOptions


def choose_new_data(window: MainWindow) -> None:
    state = window.state
    if path := ask_open_path(window, "Run this analysis on new data", folder_of(state.document), SUFFIXES):
        use_new_data(state, path)


def use_new_data(state: AppState, path: Path, options: ImportOptions = AUTOMATIC) -> None:
    old = state.document

    def read(progress: Progress) -> tuple[Document, list[str], list[str]]:
        new = with_new_data(old, path, options, progress)
        return new, model_changes(old, new), data_changes(old, new, progress)

    def use(found: tuple[Document, list[str], list[str]]) -> None:
        new, troubles, (headline, *changes) = found
        if state.document is not old:
            state.tell(
                f"The work changed while {path.name} was being read.", ("Try again", again), trouble=True
            )
            return
        state.select(None)
        state.edit("Use new data", new)
        state.tell(" ".join([headline, *troubles, *changes]), trouble=bool(troubles))

    def refused(refusal: Refusal) -> None:
        state.report(refusal, *ways_to_read(refusal, lambda choice: again(options=options.choose(choice))))

    again = partial(use_new_data, state, path, options=options)
    state.load(f"Opening {path.name}", read, use, refused)
