"""Reading the open file another way, and putting a file's open questions to the user."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from linreg_gui.document import Document
from linreg_gui.files.spreadsheet import pasted_source, stamp_of
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.background import Offer
from linreg_gui.gui.widgets.file_dialogs import local_files
from linreg_gui.gui.window.opener import Opener
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import Ambiguity, Choice, FileSource, ImportNote

Retry = Callable[[FileSource], None]
Reading = Callable[[Document, FileSource, Progress], tuple[Document, str]]
# The letters of choices that fit in two lines of buttons. The import settings offer them all.
_ROOM = 124
_SETTINGS_MAY_HELP = ("no_data", "unknown_sheet", "unknown_encoding", "unknown_separator")


class Importer(QObject):
    def __init__(self, window: QWidget, state: AppState, opener: Opener) -> None:
        super().__init__(window)
        self._window, self._state, self._opener = window, state, opener
        opener.refused = self._offer_ways
        state.document_replaced.connect(self._ask_first_doubt)
        # The stamp of the changed file that the user was last told about.
        self._announced = ""
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.applicationStateChanged.connect(self._offer_reload)

    @property
    def source(self) -> FileSource | None:
        source = self._state.document.source
        return source if isinstance(source, FileSource) else None

    def paste(self) -> None:
        clipboard = QGuiApplication.clipboard()
        if files := local_files(clipboard.mimeData()):
            self._opener.open(files[0])
        elif "\n" in (text := clipboard.text()).strip().replace("\r", "\n"):
            self._opener.open_source(pasted_source(text))
        else:
            self._state.tell("There is no table to paste. Copy some rows of cells first.", trouble=True)

    def reload(self) -> None:
        from linreg_gui.files.second_file.reload import reread

        if self.source is not None:
            self._reread("Reload", reread, self.source, f"{self.source.name} was reloaded.")

    def choose(self, choice: Choice) -> None:
        from linreg_gui.files.second_file.reinterpret import reinterpreted

        if self.source is not None:
            self._reread("Change import", reinterpreted, _with(self.source, choice))

    def show_settings(self) -> None:
        from linreg_gui.files.second_file.reinterpret import file_changed, is_as_read, reinterpreted

        apply = partial(self._reread, "Change import", reinterpreted)
        if self.source is not None and is_as_read(self.source):
            self._show_settings(self.source, apply)
        elif self.source is not None:
            self._offer_ways(file_changed(self.source), self.source, apply)

    def _show_settings(self, source: FileSource, apply: Retry) -> None:
        from .settings import ImportSettings

        ImportSettings(self._window, self._state, source, apply).open()

    def _reread(self, label: str, read: Reading, source: FileSource, done: str = "") -> None:
        state, old = self._state, self._state.document

        def finished(outcome: tuple[Document, str]) -> None:
            document, lost = outcome
            if state.document is not old:
                # The work moved on meanwhile, and must not be overwritten.
                if self.source is not None and self.source.path == source.path:
                    self._reread(label, read, source, done)
                return
            state.message_posted.emit(None)
            state.edit(label, document)
            if lost:
                state.tell(f"{done} {lost}".strip(), ("Undo", state.history.undo), trouble=True)
            elif not self._ask_first_doubt() and done:
                state.tell(done)

        state.load(
            f"Reading {source.name}",
            lambda progress: read(old, source, progress),
            finished,
            lambda refusal: self._offer_ways(refusal, source, partial(self._reread, label, read)),
        )

    def _offer_ways(self, refusal: Refusal, source: FileSource, retry: Retry) -> None:
        choices, text = refusal.choices if isinstance(refusal, Ambiguity) else (), str(refusal)
        offers = _offers(choices, lambda choice: retry(_with(source, choice)))
        if offers or refusal.code in _SETTINGS_MAY_HELP:
            name = "More choices…" if len(offers) < len(choices) else "Preview…"
            offers.append((name, partial(self._show_settings, source, retry)))
        if refusal.code == "changed_file":
            offers.append(("Reload", self.reload))
        self._state.tell(text if source.name in text else f"{source.name}: {text}", *offers, trouble=True)

    def _doubts(self) -> list[ImportNote]:
        return [note for note in self.source.notes if note.doubtful] if self.source else []

    def _ask_first_doubt(self) -> bool:
        for note in self._doubts()[:1]:
            self._state.tell(note.message, *_offers(note.choices, self.choose), trouble=True)
        return bool(self._doubts())

    def ask_about(self, refusal: Refusal) -> None:
        """Offer the choices for a doubtful column that the model panel has refused, saying why."""
        if refusal.code == "doubtful_column":
            for note in [note for note in self._doubts() if note.column == refusal.column][:1]:
                self._state.tell(f"How should {note.column} be read?", *_offers(note.choices, self.choose))

    def _offer_reload(self, now: Qt.ApplicationState) -> None:
        """On coming back from a spreadsheet program, say if the results are of an older file."""
        source = self.source
        # A project can name a file on another computer, which is not to be contacted unasked.
        is_local = source is not None and source.stamp and not re.match(r"[\\/]{2}", source.path or "")
        if now == Qt.ApplicationState.ApplicationActive and source is not None and is_local:
            stamp = stamp_of(source)
            if stamp not in ("", source.stamp, self._announced):
                self._announced = stamp
                self._state.tell(f"{source.name} has changed since it was read.", ("Reload", self.reload))


def _with(source: FileSource, choice: Choice) -> FileSource:
    return replace(source, options=source.options.choose(choice))


def _offers(choices: Sequence[Choice], choose: Callable[[Choice], None]) -> list[Offer]:
    fitting = [
        c for i, c in enumerate(choices) if not i or sum(len(c.label) for c in choices[: i + 1]) <= _ROOM
    ]
    # Encodings come in no order of likelihood, so each needs its preview.
    shown = choices if any(choice.setting == "encoding" for choice in choices) else fitting
    return [(choice.label, partial(choose, choice)) for choice in shown]
