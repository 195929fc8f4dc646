"""Which file the open work belongs to, and whether that file has all of it."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox

from linreg_gui.document import Document
from linreg_gui.files.export.file_names import PROJECT_SUFFIX
from linreg_gui.files.spreadsheet import file_source, stamp_of
from linreg_gui.gui.runtime.recent_files import RECENT_DATA
from linreg_gui.gui.state.app_state import AppState, Work
from linreg_gui.gui.widgets.file_dialogs import ask, ask_save_path, suggested_path
from linreg_gui.gui.widgets.toast import toast
from linreg_gui.gui.widgets.typed_input import finish_typing
from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.source import FileSource
from linreg_gui.view_settings import ViewSettings

_Button = QMessageBox.StandardButton


class ProjectFile(QObject):
    # The work, its file, or whether it is saved may have changed.
    changed = Signal()

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._state = window, window.state
        self.path: Path | None = None
        # Of that file, as it was opened or last saved.
        self.stamp = ""
        # The work as it was opened or last saved. None if it exists nowhere else.
        self._kept: Document | None = self._state.document
        self._kept_view = self._state.view
        self._saving = self._state.new_worker()
        self._state.document_replaced.connect(self._on_replaced)
        self._state.document_changed.connect(self._show)
        self._state.view_changed.connect(self._show)
        self._state.suspension_changed.connect(self._show)

    @property
    def work(self) -> Work | AppState:
        """The user's own work, even while a lesson has the window."""
        return self._state.suspended_work or self._state

    @property
    def unsaved(self) -> bool:
        document = self.work.document
        if self._kept is None or self.work.view.written != self._kept_view.written:
            return True
        return document != self._kept and not (self.path is None and _is_play(document))

    @property
    def own_file(self) -> Path | None:
        """Next quarter's data is not saved over last quarter's project without a question."""
        same = self._kept is None or _origin(self._kept) == _origin(self.work.document)
        return self.path if same else None

    def belongs_to(
        self, path: Path | None, kept: Document | None, stamp: str = "", view: ViewSettings | None = None
    ) -> None:
        self.path, self._kept, self.stamp, self._kept_view = path, kept, stamp, view or self.work.view
        self._show()

    def open(self, path: Path, formula: str | None = None) -> None:
        from linreg_gui.files.project import Project, read_project

        def opened(found: tuple[str, Project]) -> None:
            (stamp, project), saved_before = found, self._kept
            if not self._window.opener.may_discard():
                return
            if self._kept is not saved_before and self.path == path.absolute():
                # The user chose to save into this very file, so the window already shows what it holds.
                return
            self._state.replace_document(project.document, project.view)
            self.belongs_to(path.absolute(), project.document, stamp)
            RECENT_DATA.remember(path)
            if formula is not None:
                self._window.opener.use_formula(formula)

        self._state.load(
            f"Opening {path.name}", lambda progress: (_stamp(path), read_project(path, progress)), opened
        )

    def save(self) -> None:
        self._saving.wait()
        if (path := self.own_file) is None or self._state.suspended_work is not None:
            self.save_as()
        elif _stamp(path) in ("", self.stamp):
            self._write(path)
        else:
            self._save_over_changes(path)

    def _save_over_changes(self, path: Path) -> None:
        question = f"{path.name} has been changed by something else. Replace it? No saves under another name."
        answer = ask(
            self._window, "Save project", question, _Button.Yes | _Button.No | _Button.Cancel, _Button.No
        )
        if answer == _Button.Yes:
            self._write(path)
        elif answer == _Button.No:
            self.save_as()

    def save_as(self) -> None:
        state = self._state
        own = self.own_file if state.suspended_work is None else None
        suggested = own or suggested_path(state.document, PROJECT_SUFFIX)
        if path := ask_save_path(
            self._window, state, "Save project", suggested, {PROJECT_SUFFIX: "Linreg project"}
        ):
            self._write(path)

    def may_discard(self) -> bool:
        finish_typing(self._window)
        self._state.come_back()
        self._saving.wait()
        if not self.unsaved:
            return True
        question = f"Save your work on {self.path.name if self.path else self._state.document.name} first?"
        buttons = _Button.Save | _Button.Discard | _Button.Cancel
        answer = ask(self._window, "Unsaved work", question, buttons, _Button.Save)
        if answer == _Button.Save:
            self.save()
            self._saving.wait()
            return not self.unsaved
        return answer == _Button.Discard

    def _write(self, path: Path) -> None:
        from linreg_gui.files.project import Project, write_project

        state = self._state
        document, view = state.document, state.view
        # A lesson's scene is saved as a copy, and the user's work keeps its own file.
        is_work = state.suspended_work is None

        def write(progress: Progress) -> str:
            write_project(Project(document, view), path, progress)
            return _stamp(path)

        def saved(stamp: str) -> None:
            RECENT_DATA.remember(path)
            if is_work:
                self.belongs_to(path, document, stamp, view)
            elif path == self.path:
                self.belongs_to(None, None)
            toast(self._window.views, f"Saved {path.name}.")

        self._saving.wait()
        self._saving.run(
            write,
            saved,
            lambda refusal: state.report(refusal, ("Save as…", self.save_as)),
            title=f"Saving {path.name}",
            cancelled=lambda: state.tell(f"Saving {path.name} was cancelled."),
        )

    def _on_replaced(self) -> None:
        if self._state.suspended_work is None:
            document = self._state.document
            is_pasted = isinstance(document.source, FileSource) and document.source.path is None
            self.belongs_to(None, None if is_pasted else document)

    def _show(self) -> None:
        shown = str(self.path) if self.path and self._state.suspended_work is None else ""
        if shown != self._window.windowFilePath():
            self._window.setWindowFilePath(shown)
        if self.unsaved != self._window.isWindowModified():
            self._window.setWindowModified(self.unsaved)
        self.changed.emit()


def _stamp(path: Path) -> str:
    return stamp_of(file_source(path))


def _origin(document: Document) -> tuple[str, str | None]:
    return document.name, getattr(document.source, "path", None)


def _is_play(document: Document) -> bool:
    """Generated data holds nothing worth asking about until the user pins a model or writes a reason."""
    reasons = any(exclusion.reason for exclusion in document.spec.exclusions)
    return isinstance(document.source, Generator) and not (document.pinned or reasons)
