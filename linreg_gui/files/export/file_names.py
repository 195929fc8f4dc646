"""Names for the files that are made from a document."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from linreg_gui.document import Document
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import FileSource

PROJECT_SUFFIX, LESSON_SUFFIX = ".linreg", ".linlesson"
REPORT_KINDS = {".docx": "Word document", ".pdf": "PDF", ".html": "Web page"}
TABLE_KINDS = {".xlsx": "Excel workbook", ".csv": "CSV"}
PLOT_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF"}


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def is_project(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_SUFFIX


def safe_name(text: str) -> str:
    """As every system allows it in a file's name."""
    return " ".join(re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", text).split())[:80].strip(". ") or "Data"


def file_stem(document: Document) -> str:
    from_file = isinstance(document.source, FileSource) and document.source.path is not None
    return safe_name(Path(document.name).stem if from_file else document.name)


def source_files(document: Document) -> set[Path]:
    source = document.source
    return {Path(source.path)} if isinstance(source, FileSource) and source.path else set()


def check_not_among(path: Path, files_read: Iterable[Path]) -> None:
    """The one guard on every save. It goes by the file itself, whatever name or link leads to it."""
    for file in files_read:
        with suppress(OSError):
            if path.samefile(file):
                raise Refusal(f"{path.name} is a file that the data came from. Choose another name.")
