"""Columns that look like numbers but are labels: bands, codes, and numbers among many words."""

import re

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import matches
from linreg_gui.files.spreadsheet.vocabulary import CODE_NAME, NOTHING_WORDS
from linreg_gui.source import ImportNote

from .column_draft import ColumnDraft
from .numbers import Numerals

FEW_SPELLINGS, LONGEST_SCALE = 3, 10


def mostly(n_values: int, n_words: int) -> bool:
    return n_words <= max(n_values > 1, (n_values + n_words) // 5)


def why_labels(draft: ColumnDraft, numerals: Numerals) -> list[ImportNote] | None:
    """None if the column is numbers. Otherwise a note, unless it is plain that they are not."""
    words = np.flatnonzero(numerals.where(lambda s: not s.is_number and not s.is_missing))
    n_numbers = draft.n_stored + int(np.count_nonzero(numerals.where(lambda s: s.is_number)))
    # A column of nothing but None is labels, and one of nothing but NA is missing numbers.
    if not n_numbers and any(shape.text.lower() in NOTHING_WORDS for shape in numerals.shapes):
        return []
    are_strays = mostly(n_numbers, len(words)) or _say_why_missing(draft, numerals.text, words, n_numbers)
    if not are_strays and n_numbers <= len(words):
        return []
    if note := _bands(draft, numerals) or _codes(draft, numerals, words):
        return [note]
    if are_strays:
        return None
    message = f": read as a category, as {len(words):,} cells are not numbers ({draft.example(words[0])})."
    return [draft.note("mixed_labels", message, words, draft.as_numbers)]


def _say_why_missing(draft: ColumnDraft, text: pl.Series, words: np.ndarray, n_numbers: int) -> bool:
    """Such words come in few spellings, however often, beside numbers that differ, as <0.5 or absent do.

    So a scale of 0, 1, 2 and 3+ is labels, and so are tickets such as PC 17599 and rooms such as 14A.
    """
    n_spellings, stored = text[words].n_unique(), draft.cells.numbers
    n_distinct = text.n_unique() - n_spellings if stored is None else len(np.unique(stored))
    if n_numbers <= len(words):
        return n_spellings <= FEW_SPELLINGS and n_distinct > 2 * LONGEST_SCALE
    are_codes = 2 * matches(text[words], r"^\p{Lu}*[0-9]+\p{Lu}*$").sum() > len(words)
    is_scale = n_distinct <= LONGEST_SCALE and 3 * n_distinct <= 2 * n_numbers
    return not (are_codes or is_scale) and (n_spellings <= FEW_SPELLINGS or mostly(n_distinct, n_spellings))


def _bands(draft: ColumnDraft, numerals: Numerals) -> ImportNote | None:
    are_bands = {bool(re.fullmatch("[01]{1,3} ?-", shape.text)) for shape in numerals.numbers}
    if are_bands != {True} or draft.cells.numbers is not None:
        return None
    cells = np.flatnonzero(numerals.where(lambda s: s.is_number))
    message = f": bands such as {numerals.text[int(cells[0])]}, read as levels and not as negatives."
    return draft.note("bands", message, cells, draft.as_numbers)


def _codes(draft: ColumnDraft, numerals: Numerals, words: np.ndarray) -> ImportNote | None:
    """Whole numbers are codes if some have a zero in front, or too many digits to be stored."""
    text = numerals.text
    # In an outline, 1.2 goes with 1.2.1 and 1.2.2.
    is_outline = len(words) > 1 and matches(text[words], r"^[0-9]+(?:\.[0-9]+){2,}$").all()
    if not is_outline and any(s.unit or s.negative or not s.digits.isdigit() for s in numerals.numbers):
        return None
    is_code = numerals.where(
        lambda s: re.fullmatch("01+|1{16,}", s.digits) or (is_outline and not s.is_number)
    )
    # Under a name such as Code, or among numbers that never repeat, 31-33 is one more code.
    are_spans = len(words) > 1 and matches(text[words], r"^(?:[0-9]+-[0-9]+|[0-9]{2}/[0-9]{2})$").all()
    if re.search(CODE_NAME, draft.name) or (are_spans and text.n_unique() == len(text)):
        is_code |= numerals.where(lambda s: s.suffix)
    if not len(cells := np.flatnonzero(is_code)):
        return None
    message = f": codes such as {text[int(cells[0])].strip()}, kept as written, as a category."
    return draft.note("codes", message, cells, draft.as_numbers)
