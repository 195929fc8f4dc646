"""Opening an .xlsx, .xlsb, .xls or .ods workbook."""

from typing import Protocol

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import listed

from .sheet import WorkbookSheet, refusing_damage
from .zipped import ZippedBook

# An .xlsx or .xlsb file with a password is an older kind of container, round one part of this name.
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


class _Book(Protocol):
    is_hidden: dict[str, bool]

    def sheet(self, name: str) -> WorkbookSheet: ...


class Workbook:
    def __init__(self, data: bytes, name: str, progress: Progress) -> None:
        self._name = name
        with refusing_damage(name):
            self._book = _opened(data, progress)
        is_hidden = self._book.is_hidden
        self.names = tuple(sorted(is_hidden, key=is_hidden.__getitem__))
        # Those that may be opened unasked.
        self.visible = tuple(name for name in self.names if not is_hidden[name]) or self.names

    def sheet(self, name: str) -> WorkbookSheet:
        if name not in self.names:
            message = f"There is no sheet called {name}. The sheets are {listed(self.names, most=12)}."
            raise Refusal(message, code="unknown_sheet")
        with refusing_damage(self._name):
            return self._book.sheet(name)


def _opened(data: bytes, progress: Progress) -> _Book:
    if data.startswith(b"PK"):
        return ZippedBook(data, progress)
    if _ENCRYPTED in data:
        raise ValueError("It needs a password.")
    from .xls import XlsBook

    return XlsBook(data, progress)
