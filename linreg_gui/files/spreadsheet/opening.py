"""From a file's bytes to a sheet of cells: its encoding and separator, or its best sheet."""

from dataclasses import replace

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import FileSource, ImportOptions

from .cells import Sheet
from .text.decoding import detect_encoding, encoding_note, to_utf8
from .text.markup_tables import MARKUP, tables_as_text
from .text.separator import find_separator, split_stated
from .text.sheet import TextSheet

WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def open_sheet(data: bytes, source: FileSource, progress: Progress) -> tuple[Sheet, FileSource]:
    """The cells, and the source with its sheet, or its encoding and separator, filled in."""
    options = source.options
    if not data:
        message = f"{source.name} is empty." if source.path else "There is nothing to paste."
        raise Refusal(message, code="empty_file")
    progress(0)
    if data.startswith(WORKBOOK_STARTS):
        from .structure.best_sheet import best_sheet
        from .workbook.book import Workbook

        return best_sheet(Workbook(data, source.name, progress), source, progress)
    encoding = "utf-8" if source.path is None else options.encoding or detect_encoding(data, source.name)
    is_document = data.startswith((b"{\\rtf", b"%PDF"))
    if not (encoding.startswith("utf") or options.encoding or is_document):
        source = replace(source, notes=(encoding_note(data, encoding),))
    stated, data = split_stated(b"" if is_document else to_utf8(data, encoding, progress))
    if is_document or MARKUP.match(data):
        stated, data = "\t", tables_as_text(data, progress)
        if not data:
            message = (
                f"{source.name} is a web page or a document with no table. Save the data as CSV or .xlsx."
            )
            raise Refusal(message, code="not_a_table")
    separator = options.separator
    if separator is None:
        separator = stated or ("\t" if source.path is None and b"\t" in data else find_separator(data))
    return TextSheet(data, separator), replace(
        source, used=ImportOptions(encoding=encoding, separator=separator)
    )
