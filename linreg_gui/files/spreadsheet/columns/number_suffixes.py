"""What is written beside numbers: footnote marks, debit and credit, K and M, or a word that they share.

Each rule takes the cells that are not numbers as they stand, and whether the column also has some that are.
"""

import re
from functools import lru_cache

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import matches
from linreg_gui.files.spreadsheet.receipt import quoted
from linreg_gui.files.spreadsheet.vocabulary import (
    CURRENCY,
    FOOTNOTE_MARKS,
    GAP,
    LONGEST_VALUE,
    NUMBER,
    SPACES,
)
from linreg_gui.model.wording import counted

from .column_draft import ColumnDraft
from .numbers import Numerals

_ANNOTATED = re.compile(f"(?:{NUMBER})(?:[^0-9]*|{FOOTNOTE_MARKS})")
_SCALE_END = r" [-–=] \p{L}[^0-9]*"
_DEBIT, _CREDIT = rf"{GAP}(?:D[Rr]\.?|OD|-)$", rf"{GAP}C[Rr]\.?$"
# Marks of writing direction, and the formula that keeps a spreadsheet from changing a cell.
_WRAPPING = '^="|"$|[\u200b\u200e\u200f\u202a-\u202e]'
_SCALES = {"[kK]": "e3", r"M|mn?|Mio\.?|million": "e6", r"B|[bB]n|Mrd\.?|billion": "e9"}
_LAST_WORDS = re.compile(rf"[0-9]((?:[{SPACES}]+|/)[^\W0-9][^0-9]*?)s?$")


@lru_cache(maxsize=4096)
def _could_be_annotated(cell: str) -> bool:
    return len(cell) <= LONGEST_VALUE and _ANNOTATED.fullmatch(re.sub(_WRAPPING, "", cell)) is not None


def _unwrapped(cells: pl.Series, has_bare: bool) -> pl.Series:
    # An inch mark is no wrapping.
    return cells.zip_with(pl.Series(matches(cells, '^[^=].*"$')), cells.str.replace_all(_WRAPPING, ""))


def _without_marks(cells: pl.Series, has_bare: bool) -> pl.Series:
    # With no bare number beside them, 5 b and 1 (a) name classes and questions.
    if not has_bare and not matches(cells, "[0-9][.,][0-9]|[0-9]{3}").any():
        return cells
    return cells.str.replace(f"(?:{FOOTNOTE_MARKS}|{_SCALE_END})$" if has_bare else f"{FOOTNOTE_MARKS}$", "")


def _signed(cells: pl.Series, has_bare: bool) -> pl.Series:
    """A debit is negative. So is a credit, or Japan's triangle, where nothing else carries a sign."""
    # Alone, S and C are more likely units than Soll and credit. Without cents, 3+ is a band.
    for debit, credit in ("SH", "DC"):
        if matches(cells, f"[0-9] {debit}$").any() and matches(cells, f"[0-9] {credit}$").any():
            cells = cells.str.replace(f"([.,][0-9]{{2}}) {debit}$", "$1 DR")
            cells = cells.str.replace(f"([.,][0-9]{{2}}) {credit}$", "$1 CR")
    cells = cells.str.replace(f"([.,][0-9]{{2}}){GAP}[+]$", "$1")
    if matches(cells, _DEBIT).any() or not has_bare:
        return cells.str.replace(f"^(.*?){_DEBIT}", "-$1").str.replace(_CREDIT, "")
    signed = cells.str.replace(f"^(.*?){_CREDIT}", "-$1")
    return signed if matches(cells, "[▼▽]").any() else signed.str.replace("^[▲△]", "-")


def _scaled(cells: pl.Series, has_bare: bool) -> pl.Series:
    endings = {f"([0-9]){GAP}(?:{letters})$": power for letters, power in _SCALES.items()}
    is_money = matches(cells, f"^.?(?:{CURRENCY})").any()
    # Alone, K may be kelvin, M molar and B a seat. Beside 5k, 800m is a distance.
    mixed = (
        sum(matches(cells, ending).any() for ending in endings) > 1 and matches(cells, "[0-9] ?[kKM]$").any()
    )
    if not (is_money or mixed or matches(cells, "[0-9]k$|illion$").any()):
        return cells
    scaled = cells
    for ending, power in endings.items():
        scaled = scaled.str.replace(ending, "${1}" + power)
    # Beside 14A, 14B is a code.
    return cells if matches(scaled, "^[0-9]+[A-Z]+$").any() else scaled


def _without_shared_word(cells: pl.Series, has_bare: bool) -> pl.Series:
    # Bare numbers may be in another unit, and a lone “3 or more” is not the number it starts with.
    found = _LAST_WORDS.search(cells[0][-LONGEST_VALUE:])
    if has_bare or not found or cells.n_unique() < 3:
        return cells
    ending = f"{re.escape(found[1])}s?$"
    # With “10 or more hours” among them they are bands, and reading the rest as numbers would lose that one.
    plain = cells.str.replace(ending, "")
    return plain if _made_numbers(cells, plain).all() else cells


def _longest_ending(cells: pl.Series) -> str:
    """Of month and months, the plural."""
    return max(cells.str.extract(f"[0-9][{SPACES}]*([^0-9]+)$").drop_nulls().unique(), key=len, default="")


_RULES = (
    ("wrapped_numbers", "without what is round it", _unwrapped),
    ("footnote_marks", "without the mark after it", _without_marks),
    ("debits", "with the sign that its mark stands for", _signed),
    ("scales", "in thousands, millions or billions", _scaled),
    ("shared_word", "without the words after it", _without_shared_word),
)


def n_annotated(words: list[str], has_bare: bool) -> int:
    """How many of a sample are annotated numbers. A long column of seats or sizes need go no further."""
    likely = list(filter(_could_be_annotated, words))
    if not likely:
        return 0
    cells = pl.Series(likely)
    return max(int(np.count_nonzero(_made_numbers(cells, rule(cells, has_bare)))) for *_, rule in _RULES)


def _made_numbers(cells: pl.Series, plain: pl.Series) -> np.ndarray:
    return (plain != cells).to_numpy() & matches(plain, f"^(?:{NUMBER})$")


def _m_is_millions(text: pl.Series) -> bool:
    """Beside 500k, 1.2m is millions. Beside 5k, 800m and 1,500m are distances."""
    whole_part = text.str.extract("^[^0-9]*([0-9]+)(?:[.,][0-9]{1,2})?[^0-9]*$").cast(pl.Float64).to_numpy()
    ks, ms = (whole_part[matches(text, f"[0-9]{GAP}{letter}$")] for letter in ("[kK]", "m"))
    return bool(len(ks) and (ms < np.median(ks)).all())


def without_annotations(draft: ColumnDraft, text: pl.Series, numerals: Numerals, n_stored: int) -> pl.Series:
    """The text with each annotated number written plainly, or the same object if there is none."""
    is_bare = numerals.is_number
    if "m" in numerals.units and len(numerals.units) > 1:
        # In £1.2m the m is not metres.
        is_bare = is_bare & ~matches(text, f"(?:{CURRENCY}).*[0-9]{GAP}m$")
    elif "m" in numerals.units and _m_is_millions(text):
        is_bare = is_bare & ~numerals.units["m"]
    odd = np.flatnonzero(~is_bare)
    if len(odd) == text.null_count():
        return text
    odd = odd[matches(text[odd], "[0-9]")]
    for code, how, rule in _RULES:
        if not len(odd):
            break
        cells = text[odd]
        plain = rule(cells, bool(n_stored or is_bare.any()))
        changed = _made_numbers(cells, plain)
        if not changed.any():
            continue
        read, odd = odd[changed], odd[~changed]
        message = (
            f": {counted(len(read), 'cell')} such as {quoted(text[int(read[0])])} read as a number, {how}."
        )
        if draft.receipt.decide(draft.note(code, message, read), "Keep as words"):
            text = text.clone().scatter(read, plain.filter(changed))
            if rule is _without_shared_word:
                draft.shared_word = _longest_ending(cells)
    return text
