"""Asking which file to open, and where to save something."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from PySide6.QtCore import QMimeData, QSettings, QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices, QIcon
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from linreg_gui.document import Document
from linreg_gui.files.export.file_names import check_not_among, file_stem, source_files
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.model.refusal import Refusal

from .basic import set_role
from .dialog import MessageBox

_Button = QMessageBox.StandardButton


def save_folder() -> Path:
    """Wherever something was last saved."""
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folder = Path(str(QSettings().value("save_folder", documents)))
    return folder if folder.is_dir() else Path.home()


def folder_of(document: Document) -> Path:
    beside = (file.parent for file in source_files(document))
    return next(filter(Path.is_dir, beside), save_folder())


def suggested_path(document: Document, ending: str) -> Path:
    return folder_of(document) / f"{file_stem(document)}{ending}"


def local_files(copied: QMimeData | None) -> list[Path]:
    """The files among what was copied or dropped."""
    return [Path(url.toLocalFile()) for url in copied.urls() if url.isLocalFile()] if copied else []


def open_outside(path: Path) -> None:
    """Hand a file or a folder to the program that the system has for it."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(path))


def ask_open_path(
    parent: QWidget, title: str, folder: Path | None, suffixes: Iterable[str], kind: str = "Data"
) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    name, _ = QFileDialog.getOpenFileName(
        parent, title, str(folder or ""), f"{kind} ({patterns});;All files (*)"
    )
    return Path(name) if name else None


def ask_save_path(
    parent: QWidget, state: AppState, title: str, suggested: Path, kinds: Mapping[str, str]
) -> Path | None:
    """`kinds` describes each suffix on offer. The answer ends in one, and is no file that was read."""
    filters = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    name, chosen = QFileDialog.getSaveFileName(parent, title, str(suggested), ";;".join(filters))
    if not name:
        return None
    path = Path(name)
    wanted = filters.get(chosen, suggested.suffix)
    # Some dialogs leave the suggested suffix in place when another kind is picked.
    left_over = path.suffix == suggested.suffix != wanted
    if left_over or path.suffix.lower() not in kinds:
        path = path.with_name((path.stem if left_over else path.name) + wanted)
    try:
        check_not_among(path, state.files_read)
    except Refusal as refusal:
        state.report(refusal)
        return None
    if path != Path(name):
        # The dialog asked about the name as typed, which is another file.
        replace = f"{path.name} already exists. Replace it?"
        if path.exists() and ask(parent, title, replace, _Button.Yes | _Button.No, _Button.No) != _Button.Yes:
            return None
    QSettings().setValue("save_folder", str(path.parent))
    return path


def ask(parent: QWidget, title: str, question: str, buttons: _Button, default: _Button) -> _Button:
    box = MessageBox(parent, title, question)
    box.setStandardButtons(buttons)
    box.setDefaultButton(default)
    set_role(box.button(default), "primary")
    for button in box.buttons():
        button.setIcon(QIcon())
    if discard := box.button(_Button.Discard):
        discard.setText("&Don't save")
    answer = _Button(box.exec())
    box.deleteLater()
    return answer
