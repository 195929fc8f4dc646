"""Opening an .xlsx, .xlsb, .xls or .ods workbook."""

import io
from collections.abc import Callable
from functools import partial

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import listed

from . import ods, xlsb, xlsx
from .markup import Markup
from .package import Package
from .sheet import WorkbookSheet, refusing_damage

# An .xlsx or .xlsb file with a password is an older kind of container, round one part of this name.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


class Workbook:
    def __init__(self, data: bytes, name: str, progress: Progress) -> None:
        self._name = name
        with refusing_damage(name):
            self._markup = _markup_reader(data, progress)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        self.names = tuple(dict.fromkeys([*visible, *(sheet.name for sheet in sheets)]))
        # Those that may be opened unasked.
        self.visible = tuple(visible) or self.names

    def sheet(self, name: str) -> WorkbookSheet:
        if name not in self.names:
            message = f"There is no sheet called {name}. The sheets are {listed(self.names, most=12)}."
            raise Refusal(message, code="unknown_sheet")
        with refusing_damage(self._name):
            markup = self._markup(name)
            markup.check_area(name)
            return WorkbookSheet(name, self._book.get_sheet_by_name(name, load_merged_cells=False), markup)


def _markup_reader(data: bytes, progress: Progress) -> Callable[[str], Markup]:
    if not data.startswith(b"PK"):
        from .xls import xls_markup

        if _ENCRYPTED in data:
            raise ValueError("It needs a password.")
        return partial(xls_markup, data, progress)
    package = Package(data, progress)
    if ods.CONTENT not in package:
        return partial(xlsb.xlsb_markup if xlsb.BOOK in package else xlsx.xlsx_markup, package)
    if b":encryption-data" in package.read("META-INF/manifest.xml"):
        raise ValueError("It needs a password.")
    markups = ods.ods_markups(package)
    # The library reads every sheet of this kind as it opens the file.
    for name, markup in markups.items():
        markup.check_area(name)
    return markups.__getitem__
