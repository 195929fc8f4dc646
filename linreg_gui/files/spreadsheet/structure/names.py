"""Builds a name for each column from all the rows of a header."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from linreg_gui.files.spreadsheet.cell_types import NUMBER
from linreg_gui.files.spreadsheet.cells import Row
from linreg_gui.files.spreadsheet.lines import COMMENT_SIGN, Line, padded
from linreg_gui.files.spreadsheet.patterns import Pattern
from linreg_gui.files.spreadsheet.vocabulary import DATE_NAME, DEFUSED
from linreg_gui.source import column_letters

from .header import SheetHeader

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\ufeff\u200b\u200e\u200f"))
_NEAREST = 3


def own_names(line: Line, pattern: Pattern) -> Row:
    """Without a comment sign before them, or a separator after them that the rows also have."""
    first, *others = line.cells
    sign = COMMENT_SIGN.match(first)
    names = [first[sign.end() :].strip() or first, *others] if sign else line.cells
    return names[:-1] if not names[-1] and pattern.length > len(names) else names


def joined_names(header: SheetHeader, names: Row) -> Row:
    """Headings over groups of columns join every name. Other rows complete the missing and repeated ones."""
    assert header.names is not None
    main, pattern, others = header.names, header.pattern, _others(header, header.names.place)
    if not others:
        return names
    width = max(len(names), len(pattern.lines[0].cells))
    cells = {line.place: padded(line.cells, width) for line in others} | {main.place: padded(names, width)}
    parts = {main.place: _spanning(main.place, cells)}
    for line in others:
        now, spans = _joined(parts), _spanning(line.place, cells)
        if line.place < main.place and _are_headings(spans, now, pattern):
            parts[line.place] = spans
            continue
        # The first cells of many rows name those rows, and not the column.
        spans[pattern.key] *= len(header.below) <= _NEAREST
        trial = parts | {line.place: _where_needed(spans, now)}
        parts = max(parts, trial, key=lambda rows: len(set(_joined(rows)) - {""}))
    joined = _joined(_without_fillers(parts)) if len(parts) > 1 else padded(names, width)
    # Where each row of the header starts with its own label, the last may name the dates instead.
    label = padded((main, *header.below)[-1].cells, width)[pattern.key]
    if pattern.is_timed and _is_date_name(label) and not _is_date_name(joined[pattern.key]):
        joined[pattern.key] = label
    return joined[: max(len(names), *(j + 1 for j, name in enumerate(joined) if name), 0)]


def _is_date_name(name: str) -> bool:
    return any(re.search(DATE_NAME, word) for word in name.split())


def _others(header: SheetHeader, place: int) -> list[Line]:
    """The lines that may add to the names, the likeliest first."""
    below = [line for line in header.below[:_NEAREST] if not line.is_comment]
    # Units and the like stand below, so a line there counts as further off, and comes last if it is sparse.
    nearest = sorted([*header.above, *below], key=lambda line: abs(line.place - place + 0.6))
    sparse = [line for line in below if 4 * line.n_filled < header.pattern.width]
    return sorted(nearest, key=lambda line: (NUMBER in line.types, line in sparse))


def _without_fillers(parts: dict[int, Row]) -> dict[int, Row]:
    """A word such as Response, under many names that each have one column, tells nothing apart."""
    last = parts[max(parts)]
    upper = _joined({place: row for place, row in parts.items() if place < max(parts)})
    # Names that are wrapped end in the last row, all of them. Here the first has ended above.
    if not upper or not upper[0] or last[0]:
        return parts
    counts = Counter(upper)
    spare = [cell if name and counts[name] == 1 else "" for name, cell in zip(upper, last, strict=True)]
    fillers = {cell for cell, n in Counter(spare).items() if n > 2 and n == last.count(cell)}
    return parts | {max(parts): ["" if cell in fillers else cell for cell in last]}


def _where_needed(cells: Row, names: Row) -> Row:
    counts = Counter(names)
    return [cell if not name or counts[name] > 1 else "" for name, cell in zip(names, cells, strict=True)]


def _are_headings(spans: Row, names: Row, pattern: Pattern) -> bool:
    """One heading alone may be a title, unless its row also has a name that is missing below."""
    groups = Counter(spans[j] for j in pattern.values if j < len(spans) and spans[j])
    return sum(n > 1 for n in groups.values()) > (not spans[pattern.key] or bool(names[pattern.key]))


def _spanning(place: int, rows: dict[int, Row]) -> Row:
    """A heading goes on to the right for as long as there are names under it and no new heading above."""
    under = [rows[p] for p in sorted(rows) if p > place]
    lower = [next(filter(None, column), "") for column in zip([""] * len(rows[place]), *under, strict=True)]
    starts = {
        j for p in rows if p < place for j, (a, b) in enumerate(pairwise(rows[p]), 1) if b not in ("", a)
    }
    counts, spans, start = Counter(lower), list(rows[place]), 0
    for j in range(1, len(spans)):
        if spans[j] or j in starts:
            start = j
        elif lower[j] and start and (lower[start] or counts[lower[j]] > 1):
            spans[j] = spans[start]
    return spans


def _joined(parts: dict[int, Row]) -> Row:
    columns = zip(*(parts[place] for place in sorted(parts)), strict=True)
    return [" ".join(dict.fromkeys(filter(None, cells))) for cells in columns]


def tidy(name: str) -> str:
    name = re.sub(DEFUSED, r"\1", name)
    return " ".join(unicodedata.normalize("NFC", name).translate(_INVISIBLE).split())


def distinct_names(names: Row, positions: list[int]) -> Row:
    """A name for each column: its own, its letter if it has none, or its own and a count if that is taken."""
    taken, seen, result = set(names), Counter[str](), []
    for name, position in zip(names, positions, strict=True):
        final = base = name or f"Column {column_letters(position)}"
        seen[base] += 1
        if seen[base] > 1 or (not name and base in taken):
            while (final := f"{base} ({max(seen[base], 2)})") in taken:
                seen[base] += 1
        taken.add(final)
        result.append(final)
    return result
