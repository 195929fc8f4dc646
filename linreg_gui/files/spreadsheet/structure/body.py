"""Sets aside the rows under the names that do not fit the body, and notices where another table starts."""

import re
from itertools import dropwhile, pairwise

import numpy as np

from linreg_gui.files.spreadsheet.cell_types import DATE, EMPTY, WORD, YEAR
from linreg_gui.files.spreadsheet.cells import FILLED, NO_ROWS, SHORT, Row, SheetGrid, matches
from linreg_gui.files.spreadsheet.patterns import Line, Pattern
from linreg_gui.files.spreadsheet.receipt import Receipt, quoted, rows_phrase
from linreg_gui.files.spreadsheet.vocabulary import MONTH, QUARTER
from linreg_gui.model.wording import counted

from .header import is_header

# A sign, four words, a short sentence, or a statement such as `n = 14`: more than a label.
_PROSE = re.compile(r"^[*†‡©(\[`]|^[0-9]+\) |(?:\s\S+){3}|\s\S+\s\S+\.$|:(?: |$)| = ")
_PLAIN_NUMBER = r"^\P{L}*\d\P{L}*$"
_PERIODS = {
    "years": "[12][0-9]{3}",
    "quarters": QUARTER,
    "months": f"[12][0-9]{{3}}[ -]?(?i:{MONTH}|m[0-9]+)|(?i:{MONTH})[ -]?[12][0-9]{{3}}",
}
# Rows are looked at one by one only up to this many, so a file full of gaps stays quick.
MOST_EXAMINED = 300


def lines_at(grid: SheetGrid, positions: np.ndarray) -> dict[int, Line]:
    places = (grid.sheet_rows[positions] - 1).tolist()
    return dict(zip(positions.tolist(), map(Line.of, places, grid.rows(positions)), strict=True))


def set_aside(grid: SheetGrid, rows: np.ndarray, code: str, what: str, receipt: Receipt) -> SheetGrid:
    if not len(rows):
        return grid
    text = quoted(next(filter(None, grid.rows(rows[:1])[0]), ""))
    message = f"{rows_phrase(grid.sheet_rows[rows]).capitalize()}, {what} ({text}), set aside."
    return grid.without(rows) if receipt.decide(grid.note(code, message, rows), "Keep as data") else grid


def drop_empty_rows(grid: SheetGrid, receipt: Receipt) -> SheetGrid:
    empty = grid.lacking(FILLED, range(len(grid.columns)))
    inner = empty[empty < len(grid) - len(empty) + np.arange(len(empty))]
    if len(inner):
        message = f"{counted(len(inner), 'empty row')} skipped: {rows_phrase(grid.sheet_rows[inner])}."
        if not receipt.decide(grid.note("empty_rows", message, inner), "Keep them as rows"):
            empty = empty[len(inner) :]
    return grid.without(empty)


def wordy_rows(grid: SheetGrid, pattern: Pattern) -> np.ndarray:
    """The first rows with more than a blank or NA, but no plain number, where the body has values."""
    values = [j for j in pattern.values if j < len(grid.columns)]
    rows = grid.lacking(_PLAIN_NUMBER, [j for j in values if pattern.types[j] != DATE] or values)
    blank = grid.lacking(r"(?i)^\s*(?:[^\sn#.-]|n[^a/]|na\S|# |---)", values, rows)
    return np.setdiff1d(rows, blank, assume_unique=True)[:MOST_EXAMINED]


def later_tables(grid: SheetGrid, header: list[Row], pattern: Pattern) -> list[int]:
    """The position of the first row of each further table, or of the titles over it."""
    has_gaps = len(grid) and grid.sheet_rows[-1] - grid.sheet_rows[0] >= len(grid)
    after_gap = np.flatnonzero(np.diff(grid.sheet_rows) > 1)[:MOST_EXAMINED] + 1 if has_gaps else NO_ROWS
    suspects = np.unique(np.concatenate([after_gap, after_gap + 1, wordy_rows(grid, pattern)]))
    suspects = suspects[(suspects > 0) & (suspects < len(grid) - 2)]
    near = np.unique(np.add.outer(suspects, np.arange(-4, 7)).clip(0, len(grid) - 1))
    lines, starts = lines_at(grid, near), set()
    repeats = {i for i, line in lines.items() if any(_same_names(line.cells, row) for row in header)}
    goes_on = bool(repeats) and _goes_on(grid, pattern)
    for i in suspects.tolist():
        line, start = lines[i], i
        while start > max(1, i - 3) and (lines[start - 1].n_filled == 1 or not lines[start - 1].n_values):
            start -= 1
        # A printed list repeats its title and its names, with no gap between them.
        top = i if i in repeats else start
        is_apart = line.place - lines[top - 1].place > i - top + 1 or lines[i - 1].n_filled == 1
        under = [lines[k] for k in range(i + 1, min(i + 7, len(grid)))]
        is_new = not repeats & {i, i + 1} and _heads_table(line, under, is_apart)
        if is_new or (i in repeats and is_apart and not goes_on):
            starts.add(start)
    # With no values between them, two starts are rows of one header.
    ordered = sorted(starts)
    return ordered[:1] + [
        b for a, b in pairwise(ordered) if any(k not in lines or lines[k].n_values for k in range(a, b))
    ]


def table_sizes(grid: SheetGrid, starts: list[int]) -> list[int]:
    """Their numbers of rows, in which titles and footnotes count for little."""
    edges, wordy = [0, *starts, len(grid)], grid.lacking(_PLAIN_NUMBER, range(len(grid.columns)))
    return list(np.diff(edges) - 3 * np.diff(np.searchsorted(wordy, edges)) // 4)


def _goes_on(grid: SheetGrid, pattern: Pattern) -> bool:
    """Whether no period comes twice, so that the rows are one series on several pages."""
    periods = grid.columns[pattern.key].spelt().head(SHORT).drop_nulls()
    figures = periods.filter(matches(periods, _PLAIN_NUMBER))
    return pattern.is_timed and 2 * figures.n_unique() > len(periods) and not figures.is_duplicated().any()


def _heads_table(line: Line, under: list[Line], is_apart: bool) -> bool:
    # More names, units or a heading may stand between the line and its values.
    rows = list(dropwhile(lambda row: not row.n_values and WORD in row.types[1:], under))
    if len(rows) < 2:
        return False
    below = Pattern(rows[rows[0].n_filled == 1 < rows[1].n_filled :][:2])
    fit = below.fit(line)
    n_names = len(set(fit.clashing or line.cells))
    if any(other.n_values < max(1, len(below.values) / 2) for other in below.lines) or line.is_comment:
        return False
    # Two rows of words, one of them with no label, are set apart enough.
    is_apart |= rows[0] != under[0] and not (line.cells[0] and under[0].cells[0])
    if not is_apart:
        # With nothing to set it apart, a label and two stray words is more likely a row of data.
        is_named = not line.n_values and n_names >= min(3, below.width) and line.n_filled >= below.width
    else:
        is_named = not (fit.is_labelled and line.n_values) or YEAR in line.types
    return is_named and line.n_filled > 1 and 2 * n_names >= len(below.values) and is_header(line, below)


def _same_names(row: Row, names: Row) -> bool:
    filled = [cell.strip("\ufeff").casefold() for cell in row if cell]
    return any(names) and filled == [name.casefold() for name in names[: len(row)] if name]


def drop_repeated_names(grid: SheetGrid, names: Row, receipt: Receipt) -> SheetGrid:
    named = [(j, name) for j, name in enumerate(names[: len(grid.columns)]) if re.search(r"[^\W\d]", name)]
    repeats = None
    for j, name in sorted(named, key=lambda pair: len(grid.columns[pair[0]].text))[:3]:
        cells = grid.columns[j] if repeats is None else grid.columns[j].take(repeats)
        same = (cells.text.str.strip_chars("\ufeff ") == name).arg_true().to_numpy().astype(np.int64)
        same = same if cells.numbers is None else cells.text_rows[same]
        repeats = same if repeats is None else repeats[same]
    if repeats is None or len(named) < min(2, len(names)):
        return grid
    # A printed list repeats its title too, after a gap.
    titles = repeats[repeats > 1] - 1
    titles = titles[grid.sheet_rows[titles] - grid.sheet_rows[titles - 1] > 1]
    titles = grid.lacking(_PLAIN_NUMBER, range(len(grid.columns)), titles)
    return set_aside(grid, np.union1d(repeats, titles), "repeated_header", "the column names again", receipt)


def drop_footer(grid: SheetGrid, pattern: Pattern, receipt: Receipt) -> SheetGrid:
    """Of all the rows that could be the last, take the one that leaves the best fitting body."""
    for size in (12, MOST_EXAMINED):
        tail = np.arange(max(1, len(grid) - size), len(grid))
        gaps = grid.sheet_rows[tail] - grid.sheet_rows[tail - 1] > 1
        worths = np.array([_worth(line, pattern) for line in lines_at(grid, tail).values()]) - 0.3 * gaps
        if worths.sum() > size:
            break
    n_kept = int(np.append(0, worths.cumsum()).argmax())
    receipt.remarks += [cell for row in grid.rows(tail[n_kept:]) for cell in row if " " in cell]
    return set_aside(grid, tail[n_kept:], "footnotes", "under the table", receipt)


def _worth(line: Line, pattern: Pattern) -> float:
    """How much a row speaks for the body reaching down to it."""
    fit, is_full = pattern.fit(line), 2 * line.n_filled > pattern.width
    if not line.n_filled:
        return 0.01
    if line.is_comment or (fit.is_labelled and pattern.is_timed):
        return -1
    if not fit.clashing and is_full and (fit.agreeing or not pattern.values or line.n_filled > 2):
        return 2
    is_prose = any(map(_PROSE.search, line.cells))
    if fit.agreeing > max(is_prose, len(fit.clashing)) or (line.n_filled >= pattern.width and not is_prose):
        return 0.5
    return -1 if is_prose or fit.clashing else 0.01


def drop_remarks(grid: SheetGrid, pattern: Pattern, receipt: Receipt) -> SheetGrid:
    """Set aside comments, and words that stand alone where the body has values."""
    lines = lines_at(grid, wordy_rows(grid, pattern) if pattern.width > 1 else NO_ROWS)
    alone = [i for i, line in lines.items() if line.is_comment or line.types.strip(EMPTY) == WORD]
    return set_aside(grid, np.array(alone, dtype=np.int64), "remarks", "text between the rows", receipt)


def drop_longer_periods(grid: SheetGrid, pattern: Pattern, receipt: Receipt) -> SheetGrid:
    """Offices list one series by year, by quarter and by month in the same column."""
    if not pattern.is_timed or len(grid) > 20_000 or not len(grid.columns[pattern.key].text):
        return grid
    periods = grid.columns[pattern.key].spelt()
    found = {name: matches(periods, f"^(?:{form})$") for name, form in _PERIODS.items()}
    kept = max(found, key=lambda name: found[name].sum())
    others = np.flatnonzero(np.logical_or.reduce(list(found.values())) & ~found[kept])
    return set_aside(grid, others, "other_periods", f"other periods than the {kept}", receipt)
