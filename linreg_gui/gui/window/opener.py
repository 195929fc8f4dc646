"""Every way of getting data into the window."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QWidget

from linreg_gui.document import Document
from linreg_gui.files.spreadsheet import SUFFIXES, file_source, read_source
from linreg_gui.gui.runtime.recent_files import RECENT_DATA
from linreg_gui.gui.state.app_state import NOTHING_YET, AppState
from linreg_gui.gui.widgets.basic import literal, tooltip
from linreg_gui.gui.widgets.file_dialogs import ask_open_path
from linreg_gui.gui.widgets.menus import FreshMenu
from linreg_gui.model.fitting.fit import check_formula, read_formula
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.source import FileSource
from linreg_gui.view_settings import DEFAULT_VIEW, ViewSettings

from .commands import Command

if TYPE_CHECKING:
    from linreg_gui.files.examples import ExampleFile


class Opener:
    def __init__(self, window: QWidget, state: AppState) -> None:
        self._window, self._state = window, state
        # Asked before other data takes the place of the open work. It may offer to save first.
        self.may_discard: Callable[[], bool] = lambda: True
        # Told when a file could not be read, with a way to try again under other options.
        self.refused: Callable[[Refusal, FileSource, Callable[[FileSource], None]], None] = (
            lambda refusal, *_: state.report(refusal)
        )
        # How to open files that are not spreadsheets, with any formula asked for, by lower-case suffix.
        self.by_suffix: dict[str, Callable[[Path, str | None], None]] = {}
        state.loading.ended.connect(self._fall_back_on_example)
        self.recent_menu = FreshMenu(window, self._list_recent)
        self.examples_menu = FreshMenu(window, self._list_examples)

    def commands(self) -> list[Command]:
        return [
            Command("open", "&Open…", self.choose_file, "Ctrl+O", "Open"),
            Command("recent", "Open &recent", self.recent_menu),
            Command(
                "generate",
                "&Generate data",
                self.generate,
                "Ctrl+G",
                "Generate",
                "Make data with a known truth",
            ),
            Command("examples", "E&xamples", self.examples_menu, button="Examples"),
        ]

    def start_with(self, path: Path | None, formula: str | None) -> None:
        if path is not None:
            self.open(path, formula)
        elif formula is not None:
            self.take(self._state.document, formula=formula)

    def _fall_back_on_example(self) -> None:
        if self._state.document is NOTHING_YET and self._state.loading.task is None:
            self.generate()

    def choose_file(self) -> None:
        folder = next((path.parent for path in RECENT_DATA.paths()), None)
        if path := ask_open_path(self._window, "Open", folder, (*SUFFIXES, *self.by_suffix)):
            self.open(path)

    def open(self, path: Path, formula: str | None = None) -> None:
        if (special := self.by_suffix.get(path.suffix.lower())) is not None:
            special(path, formula)
        else:
            self.open_source(file_source(path), formula)

    def open_source(self, source: FileSource, formula: str | None = None) -> None:
        """Open a spreadsheet or pasted cells with the source's options."""

        def opened(document: Document) -> None:
            # What was guessed for the first model is no part of one that was asked for.
            document = document if formula is None else document.with_spec(references=(), weights=None)
            if self.take(document, formula=formula) and source.path is not None:
                RECENT_DATA.remember(Path(source.path))

        self._state.load(
            f"Opening {source.name}",
            lambda progress: Document.opened(*read_source(source, source.options, progress)),
            opened,
            lambda refusal: self.refused(refusal, source, partial(self.open_source, formula=formula)),
        )

    def open_example(self, example: ExampleFile) -> None:
        self._state.loading.run(lambda _: example.open(), self.take, self._state.report)

    def generate(self) -> None:
        source = self._state.document.source
        generator = Generator(seed=source.seed + 1 if isinstance(source, Generator) else 1)
        self.take(Document.generated(generator), ViewSettings(tab=self._state.view.tab))

    def take(self, document: Document, view: ViewSettings = DEFAULT_VIEW, formula: str | None = None) -> bool:
        """Put a document in the window, unless the user would rather keep the open work."""
        if not self.may_discard():
            return False
        try:
            document = document if formula is None else _with_formula(document, formula)
        except Refusal as refusal:
            self._state.replace_document(document, view)
            self._pass_over_formula(refusal)
        else:
            self._state.replace_document(document, view)
        return True

    def use_formula(self, formula: str) -> None:
        """Change the open model, as a step that can be undone."""
        try:
            self._state.edit("Change the formula", _with_formula(self._state.document, formula))
        except Refusal as refusal:
            self._pass_over_formula(refusal)

    def _pass_over_formula(self, reason: Refusal) -> None:
        self._state.tell(f"The formula was not used. {reason}", trouble=True)

    def _list_recent(self, menu: QMenu) -> None:
        for path in RECENT_DATA.paths():
            menu.addAction(literal(path.name), partial(self.open, path)).setToolTip(tooltip(str(path)))
        if menu.isEmpty():
            menu.addAction("No files yet").setEnabled(False)

    def _list_examples(self, menu: QMenu) -> None:
        from linreg_gui.files.examples import examples

        for entry in examples():
            action = menu.addAction(literal(entry.example.name), partial(self.open_example, entry))
            action.setToolTip(tooltip(f"{entry.example.note}\n{entry.example.credit}"))


def _with_formula(document: Document, formula: str) -> Document:
    changed = document.with_formula(read_formula(formula, document.table, document.spec))
    check_formula(changed.table, changed.spec)
    # Like `linreg fit`, it adds no weights of its own.
    return changed if document.spec.weights else changed.with_spec(weights=None)
