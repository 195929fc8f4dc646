"""Reading the open data another way. Unlike a reload, this never brings in what its file has become."""

from dataclasses import replace

from linreg_gui.document import Document
from linreg_gui.files.spreadsheet import stamp_of
from linreg_gui.files.spreadsheet.typed_cell import read_column
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import FileSource

from .reload import reread, with_table


def is_as_read(source: FileSource) -> bool:
    """Whether the cells that the table came from can still be had."""
    return source.path is None or stamp_of(source) == source.stamp != ""


def file_changed(source: FileSource) -> Refusal:
    kinds = "A column's kind can still be changed, from its name in the Data view."
    if not stamp_of(source):
        return Refusal(f"{source.name} is no longer there to be read another way. {kinds}")
    message = f"{source.name} has changed, so it can be read another way only by reloading it. {kinds}"
    return Refusal(message, code="changed_file")


def reinterpreted(old: Document, source: FileSource, progress: Progress = unwatched) -> tuple[Document, str]:
    """As `reread`, for new options. Without the file as it was, a column is read from its own cells."""
    was = old.source
    assert isinstance(was, FileSource)
    if is_as_read(was):
        return reread(old, source, progress)
    if replace(source.options, columns=()) != replace(was.options, columns=()):
        raise file_changed(was)
    names = {
        name for name, *_ in set(source.options.columns) ^ set(was.options.columns) if name in old.unshaped
    }
    table, notes = old.unshaped, [note for note in was.notes if note.column not in names]
    for name in names:
        column, found = read_column(table[name], table.row_numbers(), source.options)
        table, notes = table.with_columns([column]), [*found, *notes]
    return with_table(old, table, replace(was, options=source.options, notes=tuple(notes))), ""
