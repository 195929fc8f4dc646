"""From a file's bytes to a sheet of cells: its encoding and separator, or its best sheet."""

import re
from dataclasses import replace

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import FileSource, ImportOptions

from .cells import Sheet
from .text.decoding import PIECE, Text
from .text.encodings import encoding_note
from .text.long_file import Data
from .text.markup_tables import MARKUP, tables_as_text
from .text.separator import find_separator
from .text.sheet import TextSheet, head_of

# A zip archive, an older container, and the bare records of the oldest .xls files and of simple writers.
WORKBOOK_START = re.compile(rb"PK\x03\x04|\xd0\xcf\x11\xe0|\x09[\x00\x02\x04\x08][\x04\x06\x08\x10]\x00")
DOCUMENT_STARTS = (b"{\\rtf", b"%PDF")


def open_sheet(data: Data, source: FileSource, progress: Progress) -> tuple[Sheet, FileSource]:
    """The cells, and the source with its sheet, or its encoding and separator, filled in."""
    if not (start := data[:8]):
        message = f"{source.name} is empty." if source.path else "There is nothing to paste."
        raise Refusal(message, code="empty_file")
    progress(0)
    if WORKBOOK_START.match(start):
        from .structure.best_sheet import best_sheet
        from .workbook.book import Workbook

        return best_sheet(Workbook(data[:], source.name, progress), source, progress)
    if start.startswith(DOCUMENT_STARTS):
        raise _no_table(source)
    chosen = source.options.encoding if source.path else "utf-8"
    text = Text(data, chosen, source.name, progress)
    if not (chosen or text.encoding.startswith("utf")):
        source = replace(source, notes=(encoding_note(text.sample, text.encoding),))
    sheet, separator = _separated(text, source, progress)
    return sheet, replace(source, used=ImportOptions(encoding=text.encoding, separator=separator))


def _separated(text: Text, source: FileSource, progress: Progress) -> tuple[Sheet, str]:
    stated, head = head_of(text)
    if MARKUP.match(head):
        if not (tabbed := tables_as_text(text.blocks(PIECE), progress)):
            raise _no_table(source)
        stated, text = "\t", Text(tabbed)
    separator = source.options.separator
    if separator is None:
        separator = stated or ("\t" if "\t" in (source.pasted or "") else find_separator(head))
    return TextSheet(text, separator), separator


def _no_table(source: FileSource) -> Refusal:
    message = f"{source.name} is a web page or a document with no table. Save the data as CSV or .xlsx."
    return Refusal(message, code="not_a_table")
