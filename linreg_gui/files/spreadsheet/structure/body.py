"""Sets aside the rows under the names that do not fit the body."""

import re
from collections import Counter
from functools import partial
from itertools import compress, pairwise

import numpy as np

from linreg_gui.files.spreadsheet.cell_types import DATE, NUMBER, VALUES, WORD
from linreg_gui.files.spreadsheet.cells import FILLED, NO_ROWS, WIDEST, Row, SheetGrid
from linreg_gui.files.spreadsheet.columns.dates import period_lengths
from linreg_gui.files.spreadsheet.lines import PROSE, Line
from linreg_gui.files.spreadsheet.patterns import CLASHES, IS_MEASURED, Pattern
from linreg_gui.files.spreadsheet.receipt import Receipt, quoted, rows_phrase
from linreg_gui.model.wording import counted
from linreg_gui.source import Choice

PLAIN_NUMBER = r"^\P{L}*\d\P{L}*$"
_PERIODS = {12: "years", 6: "half years", 3: "quarters", 1: "months"}
# Rows are looked at one by one only up to this many, so a file full of gaps stays quick.
MOST_EXAMINED = 300
# More rows of figures than this under a table may be the rest of it.
MOST_SUMMARIES = 20
# The worth of a row that no number of notes above it can outweigh.
CERTAIN = 1e6


def lines_at(grid: SheetGrid, positions: np.ndarray) -> dict[int, Line]:
    places = (grid.sheet_rows[positions] - 1).tolist()
    return dict(zip(positions.tolist(), map(Line.of, places, grid.rows(positions)), strict=True))


def set_aside(
    grid: SheetGrid,
    rows: np.ndarray,
    code: str,
    what: str,
    receipt: Receipt,
    *choices: Choice,
    is_close: bool = False,
) -> SheetGrid:
    """`is_close` if the rows could as well be observations, which makes it a question."""
    rows = rows[~receipt.is_kept(grid.sheet_rows[rows])]
    if not len(rows):
        return grid
    text = quoted(next(filter(None, grid.rows(rows[:1])[0]), ""))
    message = f"{rows_phrase(grid.sheet_rows[rows]).capitalize()}, {what} ({text}), set aside."
    note = grid.note(code, message, rows, *choices)
    note = receipt.doubted(note, "Leave them aside") if is_close else note
    return grid.without(rows) if receipt.sets_aside(note, grid.sheet_rows[rows], "Keep as data") else grid


def drop_empty_rows(grid: SheetGrid, receipt: Receipt) -> SheetGrid:
    empty = grid.lacking(FILLED, range(len(grid.columns)))
    inner = empty[empty < len(grid) - len(empty) + np.arange(len(empty))]
    if len(inner):
        message = f"{counted(len(inner), 'empty row')} skipped: {rows_phrase(grid.sheet_rows[inner])}."
        note = grid.note("empty_rows", message, inner)
        if not receipt.sets_aside(note, grid.sheet_rows[inner], "Keep them as rows"):
            empty = empty[len(inner) :]
    return grid.without(empty)


def wordy_rows(grid: SheetGrid, pattern: Pattern) -> np.ndarray:
    """The first rows with more than a blank or NA, but no plain number, where the body has values."""
    values = [j for j in pattern.values if j < len(grid.columns)]
    rows = grid.lacking(PLAIN_NUMBER, [j for j in values if pattern.types[j] != DATE] or values)
    blank = grid.lacking(r"(?i)^\s*(?:[^\sn#.-]|n[^a/]|na\S|# |---)", values, rows)
    return np.setdiff1d(rows, blank, assume_unique=True)[:MOST_EXAMINED]


def _repeats_of(names: Row, grid: SheetGrid) -> np.ndarray:
    """The rows that have three of the names in their places. At least one must be a word."""
    named = [j for j, name in enumerate(names[: len(grid.columns)]) if name]
    # A column of plain numbers holds little text, and so is the quickest to search for a word.
    named.sort(key=lambda j: (not re.search(r"[^\W\d]", names[j]), len(grid.columns[j].text)))
    if len(named) < min(2, len(names)) or not named or not re.search(r"[^\W\d]", names[named[0]]):
        return NO_ROWS
    cells = grid.columns[named[0]]
    rows = (cells.text.str.strip_chars("\ufeff ") == names[named[0]]).arg_true().to_numpy().astype(np.int64)
    rows = rows if cells.numbers is None else cells.text_rows[rows]
    for j in named[1:3] if len(rows) else ():
        rows = rows[np.char.strip(np.array(grid.columns[j].shown(rows), dtype=str), "\ufeff") == names[j]]
    # A respondent's answers may be the names too, but stand beside an ID.
    return grid.lacking(PLAIN_NUMBER, set(range(len(grid.columns))) - set(named), rows)


def drop_repeated_names(grid: SheetGrid, names: Row, receipt: Receipt) -> SheetGrid:
    if not len(repeats := _repeats_of(names, grid)):
        return grid
    # A printed list repeats its title too, after a gap. Titles that differ are the headings of groups.
    titles = repeats[repeats > 1] - 1
    titles = titles[grid.sheet_rows[titles] - grid.sheet_rows[titles - 1] > 1]
    titles = grid.lacking(PLAIN_NUMBER, range(len(grid.columns)), titles)
    if len({tuple(row) for row in grid.rows(titles[:MOST_EXAMINED])}) < 2:
        repeats = np.union1d(repeats, titles)
    first_part = [Choice("Read the first part alone", "table", 1)] if len(titles) else []
    return set_aside(grid, repeats, "repeated_header", "the column names again", receipt, *first_part)


def drop_footer(grid: SheetGrid, pattern: Pattern, receipt: Receipt) -> SheetGrid:
    """Of all the rows that could be the last, take the one that leaves the best fitting body."""
    usual = _usual_types(grid, pattern)
    for size in (12, MOST_EXAMINED, 10 * MOST_EXAMINED):
        tail = np.arange(max(1, len(grid) - size), len(grid))
        worths = _worths(grid, tail, pattern, usual)
        if worths.clip(max=IS_MEASURED).sum() > size or (size > 12 and (worths[:12] > 0).any()):
            break
    under = tail[np.append(0, worths.cumsum()).argmax() :]
    footer = lines_at(grid, under).values()
    receipt.remarks += [cell for line in footer for cell in line.cells if " " in cell]
    is_close = sum(_has_figures(line, pattern) for line in footer) > MOST_SUMMARIES
    return set_aside(grid, under, "footnotes", "under the table", receipt, is_close=is_close)


def _worths(grid: SheetGrid, rows: np.ndarray, pattern: Pattern, usual: set[str]) -> np.ndarray:
    """How much each of the last rows speaks for the body reaching down to it."""
    lines, gaps = list(lines_at(grid, rows).values()), grid.sheet_rows[rows] - grid.sheet_rows[rows - 1] > 1
    is_apart = gaps.cumsum() > 0
    worths = np.array([*map(partial(_worth, pattern, usual), lines, is_apart)]) - 0.3 * gaps
    worths[1:][_go_on(lines, pattern.key) & (worths[1:] < 0) & ~gaps[1:]] = 0.01
    # Rows of bare figures are no notes, however sparse, so they never cost the observations under them.
    is_bare = np.array([WORD not in line.types for line in lines], dtype=bool) & ~is_apart
    worths[is_bare & (worths < 0)] = -0.001
    # Figures may go on beyond the cells that are judged.
    has_late_figures = ~np.isin(rows, grid.lacking(PLAIN_NUMBER, range(WIDEST, len(grid.columns)), rows))
    return np.where(_are_plain(lines, is_apart, pattern) | has_late_figures, CERTAIN, worths)


def _go_on(lines: list[Line], key: int) -> np.ndarray:
    """Whether each line after the first has more on the case above it, as an order's further items do."""
    pairs = ((line, above.cells[key : key + 1]) for above, line in pairwise(lines))
    return np.array([line.n_filled > 1 and [line.first] == case for line, case in pairs], dtype=bool)


def _are_plain(lines: list[Line], is_apart: np.ndarray, pattern: Pattern) -> np.ndarray:
    """Which are plainly observations: full ones, or one of very many short rows alike before any gap."""
    joined = compress(lines, ~is_apart)
    alike = Counter(line.types for line in joined if line.n_filled > 1 and line.types.rstrip()[-1] in VALUES)
    is_alike = np.array([alike[line.types] > MOST_SUMMARIES for line in lines], dtype=bool) & ~is_apart
    is_full = np.array([_has_figures(line, pattern) for line in lines], dtype=bool)
    return np.where(is_full, np.array([*map(pattern.is_observation, lines)], dtype=bool), is_alike)


def _usual_types(grid: SheetGrid, pattern: Pattern) -> set[str]:
    """Those of rows with no values that come often between the first observations, and so are such too."""
    head = np.flatnonzero(grid.sheet_rows[:MOST_EXAMINED] <= pattern.lines[-1].place)
    lines = lines_at(grid, grid.lacking(PLAIN_NUMBER, range(len(grid.columns)), head)).values()
    counts = Counter(line.types for line in lines if line.n_filled > 1)
    return {types for types in counts if counts[types] > 2}


def _has_figures(line: Line, pattern: Pattern) -> bool:
    return 2 * len(line.under(pattern.values, VALUES)) > max(3, len(pattern.values))


def _is_stray(line: Line, pattern: Pattern) -> bool:
    """A figure or two beside a wide table, with no key like those of the observations."""
    keys = (other.types[pattern.key] for other in pattern.lines if other.place != line.place)
    return 3 * line.n_filled < pattern.width and line.types[pattern.key] not in keys


def _is_numbered_note(line: Line, pattern: Pattern) -> bool:
    """A number that starts the count again, and then several words where a value belongs."""
    is_numbered = line.first in ("1", "2", "3") and line.types.lstrip().startswith(NUMBER + WORD)
    if not is_numbered or " " not in " ".join(line.under(pattern.values, WORD)):
        return False
    keys = [other.first for other in pattern.lines if other.place < line.place]
    return len(set(keys)) == len(keys) and any(len(key) > 1 for key in keys)


def _lacks_its_date(line: Line, pattern: Pattern) -> bool:
    """As a closing balance does, where all the first observations have one."""
    first_half = pattern.lines[: len(pattern.lines) // 2]
    is_sparse = pattern.is_timed and 2 * line.n_filled < pattern.width and WORD in line.types
    return is_sparse and pattern.lacks_key(line) and not any(map(pattern.lacks_key, first_half))


def _worth(pattern: Pattern, usual: set[str], line: Line, is_apart: bool) -> float:
    """How much a row speaks for the body reaching down to it. A full row may have a stray word."""
    fit = min(max(pattern.fit(line), CLASHES), IS_MEASURED if 2 * line.n_filled > pattern.width else 0.5)
    is_balance = is_apart and _lacks_its_date(line, pattern)
    if is_balance or _is_stray(line, pattern) or _is_numbered_note(line, pattern):
        return CLASHES
    has_figures = _has_figures(line, pattern)
    is_prose = not has_figures and any(map(PROSE.search, line.cells))
    is_text = line.is_comment or pattern.is_undated(line) or is_prose
    if line.types in usual and not (is_apart or line.is_comment):
        return max(fit, 0.1)
    is_full = has_figures or line.n_filled >= pattern.width or (WORD not in line.types and line.n_filled > 1)
    return max(fit, 0.1) if is_full and not is_text and not (is_apart and fit < 0) else fit + 0.01


def drop_longer_periods(grid: SheetGrid, pattern: Pattern, receipt: Receipt) -> SheetGrid:
    """Offices list one series by year, by quarter and by month in the same column."""
    if not pattern.is_timed or len(grid) > 20_000 or not len(grid.columns[pattern.key].text):
        return grid
    months = period_lengths(grid.columns[pattern.key].spelt())
    kept = max(_PERIODS, key=lambda length: np.count_nonzero(months == length))
    # A shorter period amid the others is more likely one of them with a footnote, as in 1952 1.
    is_kept = months == kept
    is_amid = np.maximum.accumulate(is_kept) & np.maximum.accumulate(is_kept[::-1])[::-1]
    is_stray = is_amid & (months < kept) & (10 * np.count_nonzero(months < kept) < len(months))
    others = np.flatnonzero((months > 0) & ~is_kept & ~is_stray)
    return set_aside(grid, others, "other_periods", f"other periods than the {_PERIODS[kept]}", receipt)
