"""Cells that come from no file, understood as they would be in one."""

import math
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import filterfalse

import numpy as np

from linreg_gui.model.progress import unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.values import blank
from linreg_gui.model.table import KIND_WORDS, Column, Kind
from linreg_gui.source import ImportNote, ImportOptions

_FEW = 10
_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]*)?")


def read_column(
    column: Column, sheet_rows: np.ndarray, options: ImportOptions, likely_mark: str | None = None
) -> tuple[Column, list[ImportNote]]:
    """A column read again from the text of its own cells, with the receipt's notes on that."""
    import polars as pl

    from .cells import Cells, SheetGrid
    from .columns.kinds import read_columns
    from .receipt import Receipt

    labels, receipt = column.as_category, Receipt(options)
    grid = SheetGrid(
        [Cells(pl.Series([*labels.levels, None], dtype=pl.String).gather(labels.values))], sheet_rows
    )
    mark = likely_mark if column.is_category else "."
    (read,), _ = read_columns(grid, [column.name], receipt, None, unwatched, mark)
    return replace(read, unit=column.unit) if read.kind is column.kind is Kind.NUMBER else read, receipt.notes


def _is_plain(text: str) -> bool:
    return not text.strip() or bool(_PLAIN.fullmatch(text.strip()))


def read_all_typed(texts: Iterable[str], column: Column) -> dict[str, float | str]:
    """The value of each text. Many are read together, as a file's would be, which is far quicker."""
    distinct, found = list(dict.fromkeys(texts)), {}
    written = list(filterfalse(_is_plain, distinct))
    if len(written) > _FEW and not column.is_category:
        cells = _read_as(column.kind, written)
        if not (cells.doubt or cells.unparsed) and cells.unit in ("", column.unit):
            found = dict(zip(written, cells.values.tolist(), strict=True))
    return {text: found[text] if text in found else read_typed(text, column) for text in distinct}


def column_for(texts: Iterable[str], empty: Column) -> Column:
    """An empty column, of the kind and unit that these first entries call for."""
    written = [text for text in texts if text.strip()]
    if all(map(_is_plain, written)):
        return blank(Column(empty.name, Kind.NUMBER, np.empty(0)), len(empty.values))
    cells = _read_as(None, written)
    kind = Kind.CATEGORY if len(cells.unparsed) == len(written) else cells.kind
    return blank(Column(empty.name, kind, np.empty(0), unit=cells.unit), len(empty.values))


def read_typed(text: str, column: Column, likely_mark: str | None = None) -> float | str:
    """The value for `Document.with_cell`. `likely_mark` is the decimal mark that settles 1,234."""
    text = " ".join(text.split())
    if column.is_category:
        return text
    if not text or (column.kind is Kind.NUMBER and _PLAIN.fullmatch(text)):
        return float(text or math.nan)
    cell = _read_as(column.kind, [text], likely_mark)
    if reason := _why_refused(text, cell, column):
        raise Refusal(reason, column=column.name)
    return float(cell.values[0])


def _read_as(kind: Kind | None, texts: list[str], likely_mark: str | None = None) -> Column:
    options = ImportOptions(columns=(("", "kind", kind),) if kind else ())
    return read_column(Column.from_values("", texts), np.arange(len(texts)) + 1, options, likely_mark)[0]


def _why_refused(text: str, cell: Column, column: Column) -> str:
    from .receipt import quoted

    is_date = column.kind is Kind.DATE
    if cell.doubt:
        way = "the year first, as in 2024-01-31" if is_date else "no thousands mark, as in 1234.5"
        return f"{quoted(text)} could be read in two ways. Type it with {way}."
    # In a file of dates a bare number counts days, but typed in it is more likely a slip.
    if cell.unparsed or (is_date and _PLAIN.fullmatch(text)):
        wanted = KIND_WORDS[column.kind].one + (", such as 2024-01-31" if is_date else "")
        return f"{column.name} needs {wanted}, not {quoted(text)}."
    if cell.unit not in ("", column.unit) and (column.unit or cell.unit == "%"):
        return f"{column.name} is not in {cell.unit}. Type the number alone."
    return ""
