"""A copy of unsaved work, which is offered back if the app ends without closing its window."""

from __future__ import annotations

import secrets
import shutil
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from linreg_gui.document import Document
from linreg_gui.gui.runtime import user_folders
from linreg_gui.gui.state.background import Message
from linreg_gui.gui.state.look import PAD
from linreg_gui.gui.widgets.banner import Banner
from linreg_gui.gui.widgets.basic import column
from linreg_gui.gui.window.main_window import MainWindow
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.view_settings import ViewSettings

from .project_file import ProjectFile

if TYPE_CHECKING:
    from linreg_gui.files.project.unsaved import Unsaved

_PAUSE_MS = 1_000
# Large data is copied less often, to spare the disk.
_CELLS_A_MS = 1_000


class _Slot(user_folders.Claim):
    """A private folder for one window's copy."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self.folder, self.file = folder, folder / "work.zip"

    def read(self, progress: Progress) -> Unsaved:
        from linreg_gui.files.project.unsaved import read_unsaved

        return read_unsaved(self.file, progress)

    def write(
        self, document: Document, view: ViewSettings, path: Path | None, stamp: str, progress: Progress
    ) -> None:
        from linreg_gui.files.project.unsaved import Unsaved, write_unsaved

        try:
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.take()
            self.folder.mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise Refusal(f"{error.strerror}.") from error
        write_unsaved(Unsaved(document, view, str(path) if path else None, stamp), self.file, progress)

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self.release()


class Recovery(QObject):
    def __init__(self, window: MainWindow, project_file: ProjectFile) -> None:
        super().__init__(window)
        self._window, self._state, self._project_file = window, window.state, project_file
        self._own = _Slot(user_folders.data_folder() / "recovery" / secrets.token_hex(8))
        self._copied = self._warned = False
        # Copies from earlier runs: those still to be offered, and those whose work has been taken back.
        self._left: list[_Slot] = []
        self._restored: list[_Slot] = []
        self.banner: Banner | None = None
        self._writing, self._reading = self._state.new_worker(), self._state.new_worker()
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._copy)
        project_file.changed.connect(self._on_changed)
        window.closed.connect(self._on_closed)

    def offer(self) -> None:
        """Look for work that an earlier run left behind."""
        slots = (_Slot(folder) for folder in self._own.folder.parent.glob("*/") if folder != self._own.folder)
        for slot in filter(_Slot.take, slots):
            if slot.file.is_file():
                self._left.append(slot)
            else:
                slot.remove()
        self._left.sort(key=lambda slot: slot.file.stat().st_mtime)
        self._read_newest()

    def _read_newest(self) -> None:
        if self._left:
            self._reading.run(self._left[-1].read, self._ask, self._unreadable)

    def _ask(self, unsaved: Unsaved) -> None:
        name = Path(unsaved.path).name if unsaved.path else unsaved.document.name
        when = datetime.fromtimestamp(self._left[-1].file.stat().st_mtime)
        text = f"Linreg stopped with unsaved work on {name}, from {when.day} {when:%B} at {when:%H:%M}."
        self._show(
            Message(text, (("Restore", lambda: self._restore(unsaved)), ("Discard", self._discard)), False)
        )

    def _unreadable(self, refusal: Refusal) -> None:
        text = f"Unsaved work from an earlier run cannot be restored. {refusal}"
        self._show(Message(text, (("Discard", self._discard),)))

    def _show(self, message: Message) -> None:
        # A banner of its own, so that opening a file at launch does not take the offer down.
        if self.banner is None:
            self.banner = Banner(self._state)
            inset = column(self.banner)
            inset.setContentsMargins(PAD, 0, PAD, 0)
            self._window.centre.insertLayout(self._window.centre.indexOf(self._window.status), inset)
        self.banner.show_message(message)

    def _restore(self, unsaved: Unsaved) -> None:
        if not self._window.opener.take(unsaved.document, unsaved.view):
            self._ask(unsaved)
            return
        self._project_file.belongs_to(Path(unsaved.path) if unsaved.path else None, None, unsaved.stamp)
        self._restored.append(self._left.pop())
        self._copy()
        self._read_newest()

    def _discard(self) -> None:
        self._left.pop().remove()
        self._read_newest()

    def _on_changed(self) -> None:
        if not self._project_file.unsaved:
            self._timer.stop()
            if self._copied:
                # A copy of work that is now saved goes without the pause.
                self._timer.start(0)
        elif not self._timer.isActive():
            table = self._project_file.work.document.table
            self._timer.start(_PAUSE_MS + table.n_rows * len(table.columns) // _CELLS_A_MS)

    def _copy(self) -> None:
        project_file, own = self._project_file, self._own
        self._copied = project_file.unsaved
        if not project_file.unsaved:
            self._writing.run(lambda _: own.remove(), self._drop_restored, self._warn)
            return
        write = partial(
            own.write,
            project_file.work.document,
            project_file.work.view,
            project_file.own_file,
            project_file.stamp,
        )
        self._writing.run(write, self._drop_restored, self._warn)

    def _drop_restored(self, _: None = None) -> None:
        while self._restored:
            self._restored.pop().remove()

    def _warn(self, refusal: Refusal) -> None:
        if not self._warned:
            self._warned = True
            text = f"No recovery copy of your work can be kept, so save it often. {refusal}"
            self._state.tell(text, ("Save", self._project_file.save), trouble=True)

    def _on_closed(self) -> None:
        self._timer.stop()
        self._own.remove()
        self._drop_restored()
        while self._left:
            self._left.pop().release()
