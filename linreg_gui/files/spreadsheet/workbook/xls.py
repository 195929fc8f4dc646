"""An .xls workbook. One library gives both its values and its markup."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import xlrd

from linreg_gui.model.progress import Progress

from .markup import Markup, format_meaning
from .sheet import WorkbookSheet

_ELAPSED = re.compile(r"\[(?:h+|m+|s+)\]", re.IGNORECASE)
# The number of the day after the last that a calendar can hold.
_END_OF_DAYS = 2_957_004


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (xlrd.XLRDError, xlrd.compdoc.CompDocError, AssertionError, TypeError) as error:
        raise ValueError("It needs a password." if "encrypted" in str(error) else error) from error


def _check_sectors(data: bytes) -> None:
    """The library would follow a circle of short sectors for ever."""
    container = xlrd.compdoc.CompDoc(data, io.StringIO(), ignore_workbook_corruption=True)
    for part in container.dirlist:
        if part.name.lower() in ("workbook", "book") and part.tot_size < container.min_size_std_stream:
            sector = part.first_SID
            for _ in container.SSAT:
                sector = container.SSAT[sector] if sector >= 0 else sector
            if sector >= 0:
                raise ValueError("Its sectors run in a circle.")


class XlsBook:
    def __init__(self, data: bytes, progress: Progress) -> None:
        with _as_damage():
            if data.startswith(xlrd.compdoc.SIGNATURE):
                _check_sectors(data)
            self._book = book = xlrd.open_workbook(
                file_contents=data,
                logfile=io.StringIO(),
                formatting_info=True,
                on_demand=True,
                ragged_rows=True,
                ignore_workbook_corruption=True,
            )
        # The public way to ask whether a sheet is hidden would load it.
        self.is_hidden = dict(zip(book.sheet_names(), map(bool, book._sheet_visibility), strict=True))
        codes = {key: found.format_str or "" for key, found in book.format_map.items()}
        # Simple writers list no styles.
        self._formats = {i: codes.get(style.format_key, "") for i, style in enumerate(book.xf_list)}
        self._progress = progress

    def sheet(self, name: str) -> WorkbookSheet:
        with _as_damage():
            sheet = self._book.sheet_by_name(name)
        markup = Markup(
            merged=[(left, top, end - 1) for top, end, left, _ in sheet.merged_cells],
            hidden_rows=[row for row, info in sheet.rowinfo_map.items() if info.hidden],
            has_filter="_filterdatabase" in self._book.name_map,
        )
        meanings, rows = {i: format_meaning(code) for i, code in self._formats.items()}, []
        for i in range(sheet.nrows):
            self._progress(0.05)
            rows.append(list(map(self._value, cells := sheet.row(i))))
            for j, cell in enumerate(cells):
                if cell.value != "":
                    markup.fill(i, j)
                if cell.ctype == xlrd.XL_CELL_NUMBER:
                    markup.format(i, j, meanings.get(cell.xf_index, ""))
        markup.check_area(name)
        height, width = markup.last_row + 1, markup.last_column + 1
        return WorkbookSheet(
            name, height, width, lambda: ((r + [""] * width)[:width] for r in rows[:height]), markup
        )

    def _value(self, cell: xlrd.sheet.Cell) -> Any:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "#N/A")
        if cell.ctype != xlrd.XL_CELL_DATE or not 0 <= cell.value < _END_OF_DAYS:
            return cell.value
        if _ELAPSED.search(self._formats[cell.xf_index]):
            return timedelta(days=cell.value)
        moment = xlrd.xldate_as_datetime(cell.value, self._book.datemode)
        return moment.time() if cell.value < 1 else moment if cell.value % 1 else moment.date()
