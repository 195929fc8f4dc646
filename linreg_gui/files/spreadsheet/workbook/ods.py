"""The markup of the sheets of an .ods workbook."""

import re
from datetime import timedelta
from itertools import product
from xml.parsers.expat import XMLParserType

from linreg_gui.files.spreadsheet import limits

from .markup import PERCENT, Markup
from .package import Package

CONTENT = "content.xml"
_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")


def ods_markups(package: Package) -> dict[str, Markup]:
    reader = _ContentReader()
    package.parse(CONTENT, reader.listen)
    for markup in reader.markups.values():
        # Times of day are stored as durations too, but never reach a day.
        for column in [j for j, times in markup.durations.items() if not max(times.values()).days]:
            del markup.durations[column]
    return reader.markups


class _ContentReader:
    """One element can stand for many equal rows or cells."""

    def __init__(self) -> None:
        self.markups: dict[str, Markup] = {}
        self._markup, self._visibility = Markup(), "visible"
        self._rows = self._columns = range(0)
        self._is_whole_number = False

    def listen(self, parser: XMLParserType) -> None:
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self._markup, self._rows = Markup(), range(0)
            self.markups[attributes.get("table:name", "")] = self._markup
        elif tag == "table:table-row":
            self._rows = _after(self._rows, attributes.get("table:number-rows-repeated", "1"))
            self._columns, self._visibility = range(0), attributes.get("table:visibility", "visible")
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._columns = _after(self._columns, attributes.get("table:number-columns-repeated", "1"))
            self._cell(attributes)

    def _cell(self, attributes: dict[str, str]) -> None:
        markup, rows, columns = self._markup, self._rows, self._columns
        kind = attributes.get("office:value-type")
        self._is_whole_number = kind == "float" and attributes.get("office:value", "").isdecimal()
        if kind is None:
            if "table:formula" in attributes and "calcext:value-type" not in attributes:
                markup.uncalculated[columns.start].append(rows.start)
            return
        markup.fill(rows.stop - 1, columns.stop - 1, len(rows) * len(columns))
        limits.WORKBOOK_CELLS.check(markup.n_filled)
        if self._visibility != "visible":
            markup.hidden_rows += rows
            markup.has_filter |= self._visibility == "filter"
            self._visibility = "visible"
        if (height := int(attributes.get("table:number-rows-spanned", 1))) > 1:
            markup.merged.append((columns.start, rows.start, rows.start + height - 1))
        if kind == "percentage":
            self._format(PERCENT)
        elif time := _DURATION.fullmatch(attributes.get("office:time-value", "")):
            length = timedelta(hours=int(time[1]), minutes=int(time[2]), seconds=float(time[3]))
            for column in columns:
                markup.durations[column] |= dict.fromkeys(rows, length)

    def _text(self, shown: str) -> None:
        if self._is_whole_number and len(shown) > 1 and shown[0] == "0" and shown.isdecimal():
            self._format("0" * len(shown))

    def _format(self, meaning: str) -> None:
        for row, column in product(self._rows, self._columns):
            self._markup.format(row, column, meaning)


def _after(earlier: range, count: str) -> range:
    return range(earlier.stop, earlier.stop + int(count))
