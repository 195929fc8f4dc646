"""One cell typed by hand, understood as it would be in a file."""

import math
import re

import numpy as np

from linreg_gui.model.progress import unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import KIND_WORDS, Column, Kind
from linreg_gui.source import ImportOptions

_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]*)?")


def read_typed(text: str, column: Column, likely_mark: str | None = None) -> float | str:
    """The value for `Document.with_cell`. `likely_mark` is the decimal mark that settles 1,234."""
    text = " ".join(text.split())
    if column.is_category:
        return text
    if not text or (column.kind is Kind.NUMBER and _PLAIN.fullmatch(text)):
        return float(text or math.nan)
    import polars as pl

    from .cells import Cells, SheetGrid
    from .columns.kinds import read_columns
    from .receipt import Receipt, quoted

    receipt = Receipt(ImportOptions(columns=(("", "kind", column.kind),)))
    (cell,), _ = read_columns(
        SheetGrid([Cells(pl.Series([text]))], np.ones(1, int)), [""], receipt, None, unwatched, likely_mark
    )
    if cell.doubt:
        way = (
            "the year first, as in 2024-01-31"
            if column.kind is Kind.DATE
            else "no thousands mark, as in 1234.5"
        )
        raise Refusal(f"{quoted(text)} could be read in two ways. Type it with {way}.", column=column.name)
    # In a file of dates a bare number counts days, but typed in it is more likely a slip.
    if cell.unparsed or (column.kind is Kind.DATE and _PLAIN.fullmatch(text)):
        wanted = KIND_WORDS[column.kind].one + (", such as 2024-01-31" if column.kind is Kind.DATE else "")
        raise Refusal(f"{column.name} needs {wanted}, not {quoted(text)}.", column=column.name)
    if cell.unit and cell.unit != column.unit and (column.unit or cell.unit == "%"):
        raise Refusal(f"{column.name} is not in {cell.unit}. Type the number alone.", column=column.name)
    return float(cell.values[0])
