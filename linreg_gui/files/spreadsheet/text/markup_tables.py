"""The tables of a web page or of Excel's 2003 XML, which sites often save under the name .xls."""

import csv
import io
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from itertools import chain

from linreg_gui.files.spreadsheet import limits
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal

_MAILED = b"MIME-Version:"
# A table that comes after a separator or a quote is only the text of a cell.
MARKUP = re.compile(
    rb'(?i)%s|\s*<(?:[!?]|(?:html|head|meta|body|style|div|link|title)\b)|[^,;|\t"]*?<table\b' % _MAILED
)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_COUNT = re.compile("[0-9]{1,5}")


class _Tables(HTMLParser):
    """A cell that spans rows or columns fills the first, and leaves the others blank, as in a CSV."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[list[str]] = [[]]
        # For each column, the last row that a cell from above covers.
        self._covered: dict[int, int] = {}
        self._open: int | None = None
        # The tag of an open element that is not shown, as a key to sort by is.
        self._hidden = ""
        self._is_raised = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("td", "th", "cell"):
            self._hidden, self._is_raised = "", False
            self._open_cell({key: int(text) for key, text in attrs if text and _COUNT.fullmatch(text)})
        elif tag in ("tr", "row", "table", "style", "script"):
            self._open = None
            self.rows += [[]] if self.rows[-1] or (tag == "table" and len(self.rows) > 1) else []
        elif tag in ("br", "p"):
            self.handle_data(" ")
        elif tag in ("span", "div") and re.search(r"display: *none", dict(attrs).get("style") or ""):
            self._hidden = self._hidden or tag
        elif tag == "sup":
            self._is_raised = True

    def _open_cell(self, numbers: dict[str, int]) -> None:
        row = self.rows[-1]
        while self._covered.get(len(row), 0) >= len(self.rows) or len(row) < numbers.get("ss:index", 0) - 1:
            row.append("")
        self._open, width = len(row), max(1, numbers.get("colspan", numbers.get("ss:mergeacross", 0) + 1))
        limits.check_shape(len(self.rows), len(row) + width)
        last = len(self.rows) + numbers.get("rowspan", 1) - 1
        self._covered |= dict.fromkeys(range(len(row), len(row) + width), last)
        row += [""] * width

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden:
            self._hidden = ""
        if tag == "sup":
            self._is_raised = False
        if tag in ("td", "th", "cell", "table"):
            self._open = None
        if tag == "table":
            self.rows.append([])

    def handle_data(self, data: str) -> None:
        if self._open is not None and not self._hidden:
            row = self.rows[-1]
            # A footnote's [2] and a price's cents stay as they are.
            if self._is_raised and data.strip().isdigit() and not row[self._open].endswith(("[", ".", ",")):
                data = data.translate(_RAISED)
            row[self._open] += data


def _html(page: Iterator[bytes]) -> Iterator[str]:
    """Excel's single-file web page is packed as a mail is."""
    if not (first := next(page)).startswith(_MAILED):
        return map(bytes.decode, chain([first], page))
    from email import message_from_bytes, policy

    parts = message_from_bytes(b"".join([first, *page]), policy=policy.default).walk()
    pages = (part for part in parts if part.get_content_type() == "text/html")
    try:
        return iter([part.get_content() for part in pages])
    except LookupError as error:
        raise Refusal("The web page is in an unknown encoding.", code="unknown_encoding") from error


def tables_as_text(page: Iterator[bytes], progress: Progress) -> bytes:
    """Their cells between tabs, with an empty line between tables. Empty if there are no two rows."""
    parser, tabbed = _Tables(), io.StringIO()
    for text in _html(page):
        progress(0)
        parser.feed(text)
    width = max(map(len, parser.rows))
    rows = ([" ".join(cell.split()) for cell in row] + [""] * (width - len(row)) for row in parser.rows)
    csv.writer(tabbed, delimiter="\t", lineterminator="\n").writerows(rows)
    return tabbed.getvalue().encode() if sum(map(any, parser.rows)) > 1 else b""
