"""The markup of an .xlsx sheet."""

import re
from collections import defaultdict
from functools import cache
from xml.parsers.expat import XMLParserType

from .markup import BUILT_IN_FORMATS, Markup, format_meaning
from .package import Package

BOOK = "xl/workbook.xml"
_TRUE = ("1", "true")
_DIGITS = "0123456789"
_LONG_BYTES = 1_000_000
_STATED_CORNER = re.compile(rb'dimension ref="\w+:([A-Z]+[0-9]+)"')
# A sheet whose XML has none of these has no formula, hidden row or merged cell.
_SIGNS_OF_MARKUP = (b"f>", b"hidden", b"mergeCell")


def xlsx_markup(package: Package, sheet: str) -> Markup:
    book = package.tree(BOOK)
    (entry,) = (entry for entry in book.iterfind("{*}sheets/{*}sheet") if entry.get("name") == sheet)
    link = next((value for key, value in entry.items() if key.endswith("}id")), "")
    part, meanings = package.linked_parts(BOOK)[link], _style_meanings(package)
    if not meanings and _is_long_and_plain(package, part):
        return Markup()
    reader = _SheetReader(meanings)
    package.parse(part, reader.listen)
    if any(setting.get("fullCalcOnLoad") in _TRUE for setting in book.iterfind("{*}calcPr")):
        # A program that cannot calculate writes 0 for each result, and asks the next one to calculate.
        for column in reader.zero_results.keys() - reader.calculated:
            reader.markup.uncalculated[column] += reader.zero_results[column]
    return reader.markup


def _style_meanings(package: Package) -> dict[str, str]:
    styles = package.tree("xl/styles.xml")
    formats = BUILT_IN_FORMATS | {
        int(entry.attrib["numFmtId"]): format_meaning(entry.get("formatCode", ""))
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (formats.get(int(style.get("numFmtId", 0))) for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(position): meaning for position, meaning in enumerate(used) if meaning}


def _is_long_and_plain(package: Package, part: str) -> bool:
    """Parsing for markup takes twice as long as reading the values, so a sheet without any is spared it."""
    if package.size(part) < _LONG_BYTES:
        return False
    stated = _STATED_CORNER.search(next(package.blocks(part)))
    row, column = _place(stated[1].decode()) if stated else (0, 0)
    if not 1 < (row + 1) * (column + 1) < package.size(part):
        return False
    tail = b""
    for block in package.blocks(part):
        if any(map((tail + block).__contains__, _SIGNS_OF_MARKUP)):
            return False
        tail = block[-10:]
    return True


@cache
def _column(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**i for i, letter in enumerate(letters.upper()[::-1])) - 1


def _place(reference: str) -> tuple[int, int]:
    letters = reference.rstrip(_DIGITS)
    return int(reference[len(letters) :] or 1) - 1, _column(letters.strip("$"))


class _SheetReader:
    def __init__(self, meanings: dict[str, str]) -> None:
        self.markup = Markup()
        # By column: the rows whose formula gave 0, and whether any gave something else.
        self.zero_results: defaultdict[int, list[int]] = defaultdict(list)
        self.calculated: set[int] = set()
        self._meanings = meanings
        self._row = self._column = -1
        self._cell: dict[str, str] = {}
        self._result: list[str] = []

    def listen(self, parser: XMLParserType) -> None:
        self._parser = parser
        parser.StartElementHandler = self._start

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag, markup = tag.rpartition(":")[2], self.markup
        if tag == "c":
            self._cell, place = attributes, attributes.get("r")
            self._column = _column(place.rstrip(_DIGITS)) if place else self._column + 1
        elif tag in ("v", "is"):
            markup.fill(self._row, self._column)
            if (meaning := self._meanings.get(self._cell.get("s", "0"))) and self._cell.get("t", "n") == "n":
                markup.format(self._row, self._column, meaning)
        elif tag == "f" and self._cell.get("t", "n") == "n":
            self._parser.EndElementHandler = self._end_within_formula
        else:
            self._start_outside_cells(tag, attributes)

    def _start_outside_cells(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
            if attributes.get("hidden") in _TRUE:
                self.markup.hidden_rows.append(self._row)
        elif tag == "mergeCell":
            first, _, last = attributes["ref"].partition(":")
            (top, left), (bottom, _) = _place(first), _place(last or first)
            self.markup.merged.append((left, top, bottom))
        elif tag == "filterColumn":
            self.markup.has_filter = True

    def _end_within_formula(self, tag: str) -> None:
        """Text is listened to only from the end of a formula to the end of its cell."""
        tag = tag.rpartition(":")[2]
        if tag == "f":
            self._result = []
            self._parser.CharacterDataHandler = self._result.append
        elif tag != "v":
            self._parser.CharacterDataHandler = self._parser.EndElementHandler = None
            result = "".join(self._result).strip()
            if not result and tag == "c":
                self.markup.uncalculated[self._column].append(self._row)
            elif result == "0":
                self.zero_results[self._column].append(self._row)
            elif result:
                self.calculated.add(self._column)
