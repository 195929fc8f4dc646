"""Numbers such as -999 that stand for missing: far out, and declared or too unlikely to be measured."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linreg_gui.files.spreadsheet.cells import SHORT
from linreg_gui.files.spreadsheet.receipt import SHOWN, Receipt
from linreg_gui.files.spreadsheet.vocabulary import MISSING_WORDS
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import ImportNote

_NUMBER_IN_PROSE = re.compile(r"(?<![\w.:/-])-?[0-9]+(?:\.[0-9]+)?(?:[eE]\+?[0-9]+)?(?![\w:/-])")
# How many letters from a word for missing a stated code may stand, and how many such numbers are tried.
_NEAR, _MOST_STATED = 30, 12
# At one end of a column, as with 97, 98 and 99.
_MOST_CODES = 4
# The evidence that makes a code, in digits that look made up. What lies 4 times as far out gains one,
# up to four.
_ENOUGH = 3
# What it adds that a value comes once, twice, three times or more often.
_FOR_REPEATS = (-3, 1, 1.6, 2)
_FOR_WRONG_SIGN, _FOR_ONE_OTHER_VALUE = 1.6, -4
# A code lies at least half a tail beyond the others, and they reach at most this share of it.
_NEAREST, _HIGHEST_EDGE = 0.5, 0.7
# Programs fill gaps with 1e20, 1e30 or 9.97e36, in columns whose values are nowhere near.
_FILL, _ORDINARY = re.compile(r"(?:1\.00|9\.9[79])e\+[23][0-9]"), 1e10
# The ends of the whole numbers that machines store.
_LIMITS = {limit for bits in (15, 16, 31, 32) for limit in (2**bits - 1, 1 - 2**bits, -(2**bits))}
# By unit. What falls to nothing falls by 100%.
_POSSIBLE = {"%": {-100.0}}


def without_missing_codes(table: Table, remarks: str, receipt: Receipt) -> Table:
    """`remarks` is the text round the table, which may declare the codes."""
    declared = {n for n in map(float, _NUMBER_IN_PROSE.findall(remarks)) if n < 0 or _oddity(n) > 1}
    suspects = {c: _suspects(c.values, declared) for c in filter(_may_hold_codes, table.columns)}
    # A code that is plain in one column needs only to lie far out in the next.
    known = declared | {code for found in suspects.values() for code in found if found[code]}
    stated, codes = _stated(remarks), {}
    for column, found in suspects.items():
        own = known.intersection(found).union(n for n in stated if _is_as_stated(n, column.values))
        codes[column] = sorted(own - _POSSIBLE.get(column.unit, set()))
    return table.with_columns([_without(codes[c], c, table, receipt) for c in filter(codes.get, codes)])


def _stated(remarks: str) -> list[float]:
    """The odd numbers that stand near a word for missing."""
    near = (remarks[max(0, m.start() - _NEAR) : m.end() + _NEAR] for m in re.finditer(MISSING_WORDS, remarks))
    numbers = set(map(float, _NUMBER_IN_PROSE.findall(" ".join(near))))
    return sorted(n for n in numbers if n < 0 or _oddity(n))[:_MOST_STATED]


def _is_as_stated(code: float, values: np.ndarray) -> bool:
    """Such a number need be less far out the more made up it looks. -999 may lie amid the others."""
    if code not in values:
        return False
    others, oddity = values[values != code], _oddity(code)
    low, high = np.fmin.reduce(others, initial=np.inf), np.fmax.reduce(others, initial=-np.inf)
    margin = 0 if oddity > 3 else max(1, (high - low) / 4)
    return oddity > 5 or not low - margin <= code <= high + margin


def _may_hold_codes(column: Column) -> bool:
    return column.kind is Kind.NUMBER and column.unit in ("", "%") and not column.doubt


def _without(codes: list[float], column: Column, table: Table, receipt: Receipt) -> Column:
    is_code = np.isin(column.values, codes)
    rows = np.flatnonzero(is_code)
    spelt = listed(codes, spell=column.spell)
    message = f"{column.name}: {counted(len(rows), 'cell')} of {spelt} read as a code for missing."
    cells = tuple((column.text(row),) for row in rows[:SHOWN])
    note = ImportNote(
        "missing_codes", message, column.name, tuple(table.row_numbers(rows[:SHOWN]).tolist()), cells
    )
    stands = receipt.decide(note, "Keep as numbers")
    return replace(column, values=np.where(is_code, np.nan, column.values)) if stands else column


def _suspects(values: np.ndarray, declared: set[float]) -> dict[float, bool]:
    """The odd values that stand apart at either end, and whether each must be a code."""
    found: dict[float, bool] = {}
    for ends in _odd_ends(values, declared):
        code, others = ends[-1], values[~np.isnan(values) & ~np.isin(values, [*ends, *found])]
        n_cells = int(np.count_nonzero(np.isin(values, _beside(code, ends))))
        if gap := _gap(code, others, code in declared or _is_heaped(n_cells, others)):
            is_plain = _evidence(code, n_cells, gap, others) >= _ENOUGH
            found |= {end: found.get(end) or is_plain for end in ends}
    return found


def _odd_ends(values: np.ndarray, declared: set[float]) -> Iterator[list[float]]:
    """The lowest value, the lowest two and so on, while they are odd and negative. Then the highest."""
    for sign, end_of in ((-1, np.fmin.reduce), (1, np.fmax.reduce)):
        rest, ends = values, list[float]()
        while len(ends) < _MOST_CODES and sign * (end := float(end_of(rest, initial=np.nan))) > 0:
            if not (end in declared or _oddity(end) or _is_round_negative(end) or _beside(end, ends)):
                break
            rest, ends = rest[rest != end], [*ends, end]
            yield ends


def _beside(code: float, ends: list[float]) -> list[float]:
    """Codes that stand together, as -9 and -8 do, vouch for each other."""
    return [end for end in ends if abs(end - code) in (0, 1, 2)]


def _oddity(value: float) -> int:
    """How many of its digits look made up. Nines count twice in a negative, as few measurements are."""
    if value in _LIMITS or _FILL.fullmatch(f"{abs(value):.2e}"):
        return 4
    # -9990 looks as made up as -999, but -900 is only round.
    digits = re.sub("(?<=[1-9]{2})0+$", "", f"{-value:.15g}") if value < 0 else f"{value:.15g}"
    if re.fullmatch(r"9+[6-8]?|[1-8]999+|9+\.9+", digits):
        return digits.count("9") * (2 if value < 0 else 1)
    return len(digits) - 1 if re.fullmatch("7+|8+", digits) else 0


def _is_round_negative(value: float) -> bool:
    """Such as -1 or -200, which are codes only where nothing else is negative."""
    return bool(re.fullmatch(r"-(?:1|[1-9]00+)\.0", repr(value)))


def _is_heaped(n_cells: int, others: np.ndarray) -> bool:
    """Whether it comes far more often than the lowest value of a long scale, as no tail would."""
    n_lowest = int(np.count_nonzero(others == others.min(initial=np.inf)))
    return n_cells > 10 * n_lowest and len(np.unique(others[-SHORT:])) > 20


def _gap(code: float, others: np.ndarray, stands_out: bool) -> float:
    """How far it lies beyond the others, in lengths of their own tail on that side. 0 if it is not far."""
    if not len(others):
        return _oddity(code) > 1
    sample, edge = others[:: len(others) // SHORT + 1], float(others.min() if code < 0 else others.max())
    distinct = np.unique(sample)
    step = max(1, np.ptp(distinct) / max(len(distinct) - 1, 1))
    gap = float(abs(code - edge) / max(abs(edge - np.median(sample)), step))
    if code < 0 <= edge:
        # -1 belongs on a scale that goes on with 0, with 1 and 3, or with 1 alone.
        is_next = edge - code <= max(1, np.ptp(distinct[:2]) or 2) and not (stands_out and len(distinct) > 2)
        return 0 if is_next else max(gap, 1)
    return gap if gap >= _NEAREST and edge / code < _HIGHEST_EDGE and abs(edge) < _ORDINARY else 0


def _evidence(code: float, n_cells: int, gap: float, others: np.ndarray) -> float:
    """From how odd it looks, how often it comes and how far out it lies."""
    distinct = np.unique(others[:: len(others) // SHORT + 1])
    has_wrong_sign = code < 0 <= others.min(initial=0)
    if not len(distinct) or (_is_round_negative(code) and not has_wrong_sign):
        return 0
    # Among prices that end in 9 one more is not odd, and nor is -97,000 among whole thousands.
    if _ends_like(code, distinct, "000") or (_ends_like(code, distinct, "9") and not has_wrong_sign):
        return 0
    evidence = _oddity(code) + _FOR_REPEATS[min(n_cells, 4) - 1] + min(math.log(gap, 4), 4)
    evidence += _FOR_WRONG_SIGN if has_wrong_sign else 0
    return evidence + (_FOR_ONE_OTHER_VALUE if len(distinct) == 1 else 0)


def _ends_like(code: float, distinct: np.ndarray, ending: str) -> bool:
    """Whether the code has that ending, as most of the values do."""
    is_ended, *others = (f"{value:.15g}".endswith(ending) for value in (code, *distinct))
    return is_ended and 2 * sum(others) > len(others) + 1
