"""The markup of an .xls sheet."""

import io

import xlrd

from linreg_gui.model.progress import Progress

from .markup import Markup, format_meaning


def xls_markup(data: bytes, progress: Progress, name: str) -> Markup:
    try:
        book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
        sheet = book.sheet_by_name(name)
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError, TypeError) as error:
        raise ValueError(error) from error
    meanings = _style_meanings(book)
    markup = Markup(
        merged=[(left, top, end - 1) for top, end, left, _ in sheet.merged_cells],
        hidden_rows=[row for row, info in sheet.rowinfo_map.items() if info.hidden],
        has_filter="_filterdatabase" in book.name_map,
    )
    for row in range(sheet.nrows):
        progress(0.05)
        for column, kind in enumerate(sheet.row_types(row)):
            if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                markup.fill(row, column)
            if kind == xlrd.XL_CELL_NUMBER:
                markup.format(row, column, meanings[sheet.cell_xf_index(row, column)])
    return markup


def _style_meanings(book: xlrd.Book) -> list[str]:
    formats = {key: format_meaning(found.format_str or "") for key, found in book.format_map.items()}
    return [formats.get(style.format_key, "") for style in book.xf_list]
