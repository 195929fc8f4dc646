"""The tables of a web page or of Excel's 2003 XML, which sites often save under the name .xls."""

import csv
import io
import re
from html.parser import HTMLParser

from linreg_gui.files.spreadsheet import limits
from linreg_gui.model.progress import Progress

from .decoding import BLOCK

MARKUP = re.compile(rb"\s*<(?:[!?]|(?:html|head|meta|body|table|style|div|link|title)\b)", re.IGNORECASE)


class _Tables(HTMLParser):
    """A cell that spans rows or columns fills the first, and leaves the others blank, as in a CSV."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = [[]]
        # For each column, the last row that a cell from above covers.
        self._covered: dict[int, int] = {}
        self._open: int | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        row = self.rows[-1]
        numbers = {key: int(value) for key, value in attrs if value and re.fullmatch("[0-9]{1,5}", value)}
        if tag in ("td", "th", "cell"):
            while (
                self._covered.get(len(row), 0) >= len(self.rows) or len(row) < numbers.get("ss:index", 0) - 1
            ):
                row.append("")
            self._open, width = len(row), max(1, numbers.get("colspan", numbers.get("ss:mergeacross", 0) + 1))
            limits.check_shape(len(self.rows), len(row) + width)
            last = len(self.rows) + numbers.get("rowspan", 1) - 1
            self._covered |= dict.fromkeys(range(len(row), len(row) + width), last)
            row += [""] * width
        elif tag in ("tr", "row", "table", "style", "script"):
            self._open = None
            self.rows += [[]] if row or (tag == "table" and len(self.rows) > 1) else []
        elif tag in ("br", "p"):
            self.handle_data(" ")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("td", "th", "cell", "table"):
            self._open = None
        if tag == "table":
            self.rows.append([])

    def handle_data(self, data: str) -> None:
        if self._open is not None:
            self.rows[-1][self._open] += data


def tables_as_text(page: bytes, progress: Progress) -> bytes:
    """Their cells between tabs, with an empty line between tables. Empty if there are no two rows."""
    parser, text, tabbed = _Tables(), page.decode(), io.StringIO()
    for start in range(0, len(text), BLOCK // 16):
        progress(0)
        parser.feed(text[start : start + BLOCK // 16])
    width = max(map(len, parser.rows))
    rows = ([" ".join(cell.split()) for cell in row] + [""] * (width - len(row)) for row in parser.rows)
    csv.writer(tabbed, delimiter="\t", lineterminator="\n").writerows(rows)
    return tabbed.getvalue().encode() if sum(map(any, parser.rows)) > 1 else b""
