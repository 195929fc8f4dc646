"""What is written beside numbers: footnote marks, debit and credit, K and M, or a word that they share.

Each rule takes the shapes of a column's cells, and gives those that it makes numbers of.
"""

import re
from collections.abc import Sequence

from linreg_gui.files.spreadsheet.cell_types import Shape, parse_shape
from linreg_gui.files.spreadsheet.vocabulary import CURRENCY, FLAGS, FOOTNOTE_MARKS, SCALES, SPACES

Changes = dict[Shape, Shape]


def _ending(shapes: Sequence[Shape], pattern: str, flip: bool = False) -> Changes:
    found = (s for s in shapes if s.suffix and re.fullmatch(rf"\s*(?:{pattern})", s.suffix))
    return {s: s._replace(suffix="", negative=s.negative != flip) for s in found}


def _has_bare(shapes: Sequence[Shape]) -> bool:
    return any(shape.is_number for shape in shapes)


def _without_marks(shapes: Sequence[Shape]) -> Changes:
    if not _has_bare(shapes):
        # With no bare number beside them, 5 b and 1 (a) name classes and questions.
        return _ending(shapes, FOOTNOTE_MARKS) if any(len(s.digits) > 2 for s in shapes) else {}
    # A word in brackets is a remark, unless it is as short as a unit.
    changes = _ending(shapes, rf"{FOOTNOTE_MARKS}|# .*|[-–=] [^\W\d]\D*|\([^\W\d]{{5,}}\)")
    # Only on a figure too long to be a seat, as 12b is, may a flag touch the digits or be a digit itself.
    figures = [s for s in shapes if len(s.digits.partition(" ")[0]) > 3]
    for shape in figures:
        if shape.digits.endswith(" 1") and shape.suffix in ("", ")", "/"):
            digits = shape.digits.removesuffix(" 1")
            changes[shape] = shape._replace(digits=digits, marks=parse_shape(digits).marks, suffix="")
    return changes | _ending(figures, f"{FLAGS}|[EPR]")


def _debits(shapes: Sequence[Shape]) -> Changes:
    """A debit is negative, as is Japan's triangle where none points down. Credits beside them are not."""
    # Alone, S and C are more likely units than Soll and credit. Without cents, 3+ is a band.
    with_cents = [s for s in shapes if re.search("[.,]11$", s.digits)]
    changes = _ending(shapes, r"D[Rr]\.?|OD|-", flip=True)
    for debit, credit in ("SH", "DC"):
        if (debits := _ending(with_cents, debit, flip=True)) and _ending(with_cents, credit):
            changes |= debits | _ending(with_cents, credit)
    changes |= _ending(shapes, r"C[Rr]\.?") if changes else {}
    if _has_bare(shapes) and not any(re.search("[▼▽]", s.text) for s in shapes):
        changes |= _ending(shapes, "[▲△]", flip=True)
    return changes | _ending(with_cents, "[+]")


def credits(shapes: Sequence[Shape], chosen: str | None = None) -> Changes:
    """Where no amount is marked as a debit, a credit is the opposite of the amounts with no mark."""
    return _ending(shapes, r"C[Rr]\.?", flip=chosen == "negative" if chosen else _has_bare(shapes))


def _scaled(shapes: Sequence[Shape]) -> Changes:
    changes: Changes = {}
    for letters, power in SCALES.items():
        changes |= {old: new._replace(exponent=power) for old, new in _ending(shapes, letters).items()}
    # Beside 14A, 14B is a code.
    are_codes = any(re.fullmatch("1+[A-Z]+", s.text) for s in set(shapes) - changes.keys())
    return changes | _millions(shapes) if _are_scales(changes) and not are_codes else {}


def _are_scales(changes: Changes) -> bool:
    """Alone, K may be kelvin, M molar and B a seat."""
    suffixes = {s.suffix.strip() for s in changes}
    is_mixed = len({s.exponent for s in changes.values()}) > 1 and suffixes & set("kKM")
    is_money = any(re.fullmatch(CURRENCY, s.unit) for s in changes)
    return bool(is_mixed or is_money or suffixes & {"k", "million", "billion"})


def _millions(shapes: Sequence[Shape]) -> Changes:
    """Beside 500k, 1.2m is millions. Beside 5k, 800m and 1,500m are distances."""
    metres = [s for s in shapes if s.unit == "m"]
    are_small = all(re.fullmatch("[01]1?(?:[.,]11?)?", s.digits) for s in metres)
    return {s: s._replace(unit="", exponent="e6") for s in metres if are_small}


def _shared_word(shapes: Sequence[Shape]) -> Changes:
    """With “10 or more hours” among them they are bands. Bare numbers may be in another unit."""
    numbers = [s for s in shapes if "1" in s.text and not s.is_missing]
    word = max((s.suffix for s in numbers), key=len, default="")
    # Touching a whole number, as in 34M, a letter makes a code.
    gap = "*" if any("." in s.digits or "," in s.digits for s in numbers) else "+"
    if not re.fullmatch(rf"[{SPACES}/]{gap}[^\W\d]\D*", word):
        return {}
    if any(s.suffix not in (word, word.removesuffix("s")) for s in numbers):
        return {}
    return {s: s._replace(suffix="", unit=s.unit or word.strip()) for s in numbers}


RULES = {
    "footnote_marks": ("without the mark after it", _without_marks),
    "debits": ("with the sign that its mark stands for", _debits),
    "credits": ("with the sign that its mark stands for", credits),
    "scales": ("in thousands, millions or billions", _scaled),
    "shared_word": ("without the words after it", _shared_word),
}
