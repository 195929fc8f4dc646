"""Names for the files that are made from a document."""

from __future__ import annotations

import re
from pathlib import Path

from ..document import Document
from ..model.refusal import Refusal
from ..source import FileSource

PROJECT_SUFFIX = ".linreg"
REPORT_KINDS = {".docx": "Word document", ".pdf": "PDF", ".html": "Web page"}
PLOT_KINDS = {".png": "PNG picture", ".svg": "SVG drawing", ".pdf": "PDF"}


def file_stem(document: Document) -> str:
    """The data's name, as every system allows it in a file's."""
    name = re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", document.name)
    from_file = isinstance(document.source, FileSource) and document.source.path is not None
    return " ".join((Path(name).stem if from_file else name).split())[:80].strip(". ") or "Data"


def check_not_source(path: Path, document: Document) -> None:
    source = document.source.path if isinstance(document.source, FileSource) else None
    if source and path.exists() and Path(source).exists() and path.samefile(source):
        raise Refusal(f"{path.name} is the file that the data came from. Choose another name.")
