"""What one cell is. Cells that differ only in their digits have one shape, which is parsed once."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from . import vocabulary as words
from .date_grammar import readings
from .vocabulary import CURRENCY, EXPONENT, FOOTNOTE_MARKS, GROUPERS, MEASURE, MINUSES

EMPTY, GAP, WORD, NUMBER, YEAR, DATE = " -wnyd"
VALUES = NUMBER + YEAR + DATE
LONGEST_VALUE = 400
OTHER_MARK = {".": ",", ",": "."}
WIDE_DIGIT = "[０-９]"
TO_ONES = bytes.maketrans(b"023456789", b"111111111")
_MISSING = {re.sub("[0-9]", "1", word) for word in words.MISSING_VALUES}
# Marks of writing direction, and the formula that keeps a spreadsheet from changing a cell.
_WRAPPING = re.compile('^="(?=.*"$)|[\u200b\u200e\u200f\u202a-\u202e]')
_PARTS = re.compile(rf"\s*([▲△]?)({words.NUMBER})(?!(?<=[^\W\d])[^\W\d])(.*?)\s*", re.DOTALL)
_UNIT = re.compile(f"{CURRENCY}|%|(?:{MEASURE})(?=\\)?$)")
_YEAR = re.compile(rf"(?:(?:1[89]|20)[0-9]{{2}}|2100)(?:\.0|{FOOTNOTE_MARKS}|(?:[1-9]\))+| \[YR[0-9]+\])?")
_SIGNED = re.compile(rf"{FOOTNOTE_MARKS}|\s*(?:[DC][Rr]|[kKMB]|[SH+-])")


def _written_with(mark: str) -> re.Pattern[str]:
    group = f"[{OTHER_MARK[mark]}{GROUPERS}]"
    # Indian numbers group by two above the thousands.
    whole = f"[01]+|1{{1,3}}(?:{group}111)+|11?(?:,11)+{group}111"
    return re.compile(f"(?:(?:{whole})(?:[{mark}]1*)?|[{mark}][01]+){EXPONENT}")


_WRITTEN_WITH = {mark: _written_with(mark) for mark in OTHER_MARK}


class Shape(NamedTuple):
    """A cell with each digit written as 1, but for a leading 0."""

    text: str
    is_missing: bool = False
    # The decimal marks under which its digits are a number, and where those digits start.
    marks: str = ""
    digits: str = ""
    start: int = 0
    negative: bool = False
    unit: str = ""
    # Whatever else stands beside the digits. Its column decides what that means.
    suffix: str = ""
    exponent: str = ""

    @property
    def is_number(self) -> bool:
        return bool(self.marks) and not self.suffix


@lru_cache(maxsize=1 << 14)
def parse_shape(text: str) -> Shape:
    trimmed = text.strip()
    if len(text) > LONGEST_VALUE:
        return Shape(trimmed)
    if re.fullmatch(words.ZERO_DASH, text):
        return Shape(trimmed, marks=".,")
    if trimmed.lower().replace("0", "1") in _MISSING or not trimmed.strip(words.GAP_SIGNS):
        return Shape(trimmed, is_missing=True)
    bare = _WRAPPING.sub(lambda found: " " * len(found[0]), text)
    parts = _PARTS.fullmatch(bare[:-1] if re.fullmatch("=\".*|'.*'", text) else bare)
    return _number_shape(trimmed, parts) if parts else Shape(trimmed)


def _number_shape(trimmed: str, parts: re.Match[str]) -> Shape:
    triangle, core, suffix = parts.groups()
    units = [words.SAME_CURRENCY.get(unit, unit) for unit in _UNIT.findall(core)] or [""]
    core = _UNIT.sub(lambda found: " " * len(found[0]), core)
    digits = re.search(words.DIGITS, core)
    assert digits is not None
    marks = "".join(mark for mark, pattern in _WRITTEN_WITH.items() if pattern.fullmatch(digits[0]))
    negative = re.search(f"^[^01]*[{MINUSES}(]|[01][-–][^01]*$", core) is not None
    # In £1.2m the m is not metres.
    suffix = triangle + "".join(unit for unit in units[1:] if unit != units[0]) + suffix
    return Shape(
        trimmed, False, marks, digits[0], parts.start(2) + digits.start(), negative, units[0], suffix
    )


def shape_of(cell: str) -> Shape:
    """Quick, as it does not tell a leading zero from another digit."""
    return parse_shape(_narrow(cell).encode().translate(TO_ONES).decode())


def _narrow(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell) if not cell.isascii() and re.search(WIDE_DIGIT, cell) else cell


def is_missing(cell: str) -> bool:
    return shape_of(cell).is_missing or cell.startswith(words.NO_DATES)


def could_be_date(cell: str) -> bool:
    """Whether it is one is settled for its column."""
    return any(reading.fits(_narrow(cell).strip()) for reading in readings(shape_of(cell).text))


@lru_cache(maxsize=1 << 12)
def cell_type(cell: str) -> str:
    """The type of a trimmed cell, as a letter. A boolean counts as a number."""
    if not cell:
        return EMPTY
    shape = shape_of(cell)
    if is_missing(cell):
        return GAP
    if shape.digits.startswith("1111") and _YEAR.fullmatch(cell):
        return YEAR
    if shape.is_number:
        return NUMBER
    if re.fullmatch(words.CLOCK, cell) or could_be_date(cell):
        return DATE
    return NUMBER if _is_marked_number(shape) or cell.lower() in words.TRUTHS else WORD


def _is_marked_number(shape: Shape) -> bool:
    """Beside a small whole number, a mark may be part of a name: 1 (a)."""
    return bool(shape.marks and len(shape.digits) > 2 and _SIGNED.fullmatch(shape.suffix))
