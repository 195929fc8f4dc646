"""An .xlsx, .xlsb or .ods workbook. One library reads the values, and we read the markup."""

import io
from collections.abc import Callable
from functools import partial

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linreg_gui.model.progress import Progress

from . import ods, xlsb, xlsx
from .markup import Markup
from .package import Package
from .sheet import WorkbookSheet


class ZippedBook:
    def __init__(self, data: bytes, progress: Progress) -> None:
        package = Package(data, progress)
        self._markup = _markup_reader(package)
        try:
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        except CalamineError:
            self._book = CalamineWorkbook.from_filelike(package.repacked())
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.is_hidden = {sheet.name: sheet.visible != SheetVisibleEnum.Visible for sheet in sheets}

    def sheet(self, name: str) -> WorkbookSheet:
        markup = self._markup(name)
        markup.check_area(name)
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
        last_row, last_column = sheet.end or (-1, -1)
        rows = partial(sheet.iter_rows, preserve_errors=True)
        return WorkbookSheet(name, last_row + 1, last_column + 1, rows, markup)


def _markup_reader(package: Package) -> Callable[[str], Markup]:
    if ods.CONTENT not in package:
        return partial(xlsb.xlsb_markup if xlsb.BOOK in package else xlsx.xlsx_markup, package)
    if b":encryption-data" in package.read("META-INF/manifest.xml"):
        raise ValueError("It needs a password.")
    markups = ods.ods_markups(package)
    # The library reads every sheet of this kind as it opens the file.
    for name, markup in markups.items():
        markup.check_area(name)
    return markups.__getitem__
