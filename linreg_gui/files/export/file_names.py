"""Names for the files that are made from a document."""

from __future__ import annotations

import re
from pathlib import Path

from linreg_gui.document import Document
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import FileSource

PROJECT_SUFFIX = ".linreg"
REPORT_KINDS = {".docx": "Word document", ".pdf": "PDF", ".html": "Web page"}
PLOT_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF"}


def safe_name(text: str) -> str:
    """As every system allows it in a file's name."""
    return " ".join(re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", text).split())[:80].strip(". ") or "Data"


def file_stem(document: Document) -> str:
    from_file = isinstance(document.source, FileSource) and document.source.path is not None
    return safe_name(Path(document.name).stem if from_file else document.name)


def check_not_source(path: Path, document: Document) -> None:
    source = document.source.path if isinstance(document.source, FileSource) else None
    if source and path.exists() and Path(source).exists() and path.samefile(source):
        raise Refusal(f"{path.name} is the file that the data came from. Choose another name.")
