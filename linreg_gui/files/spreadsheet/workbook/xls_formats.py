"""The formats of an .xls workbook, which the library that reads its cells does not give."""

import io
import struct

import xlrd

from linreg_gui.model.progress import Progress

from .number_formats import format_meaning, shown

# What xlrd raises on records that make no sense.
_DAMAGE = (xlrd.XLRDError, xlrd.compdoc.CompDocError, struct.error, AssertionError, LookupError, TypeError)


def shown_cells(data: bytes, name: str, progress: Progress) -> dict[int, dict[int, str]]:
    """The text of a sheet's percents and zero-padded codes, by row and column."""
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
        codes = {key: format_meaning(found.format_str or "") for key, found in book.format_map.items()}
        parts = {
            xf.xf_index: part for xf in book.xf_list if not xf.is_style and (part := codes[xf.format_key])
        }
        if not parts:
            return {}
        sheet, cells = book.sheet_by_name(name), {}
        for i in range(sheet.nrows):
            progress(0.05)
            cells[i] = {
                j: shown(cell.value, parts[cell.xf_index])
                for j, cell in enumerate(sheet.row(i))
                if cell.xf_index in parts and cell.ctype == xlrd.XL_CELL_NUMBER
            }
    except _DAMAGE as error:
        raise ValueError(error) from error
    return cells
