"""Sets aside the rows under the names that are not observations, and notices where another table starts."""

import re

import numpy as np

from linreg_gui.files.spreadsheet.cells import NO_ROWS, Row, SheetGrid
from linreg_gui.files.spreadsheet.receipt import Receipt, quoted, rows_phrase
from linreg_gui.files.spreadsheet.vocabulary import FALSE_WORDS, TRUE_WORDS, WIDE_DIGITS, is_value, is_word
from linreg_gui.model.wording import counted
from linreg_gui.source import Ambiguity, Choice

from .header import first_cell, is_rule, n_filled, names_periods

FILLED = r"\S"
# Cheaper than the full test, and only used to pick out the rows that deserve it.
_COULD_BE_VALUE = rf"^\P{{L}}*[0-9{WIDE_DIGITS}]\P{{L}}*$|^\s*(?i:{'|'.join(TRUE_WORDS + FALSE_WORDS)})\s*$"
_REMARK = re.compile(
    r"[*†‡©]|#\s|```|\(?[0-9a-z]\)\s|\[[0-9]\]|[¹²³]|\(?[0-9,]+ (?:rows?|records?)\b"
    r"|(?:sources?|(?:foot)?notes?|quelle|fuente|fonte|anmerkung(?:en)?|hinweis|stand|legend|key)\s*(?::|$)"
    r"|(?:exported|generated|printed|downloaded|last updated|data from|copyright|end of|ende de[rs])\b"
    r"|(?:TRL|EOF)$",
    re.IGNORECASE,
)
# Four words, a short sentence, or a statement such as `n = 14`: more than a label.
_PROSE = re.compile(r"(?:\s\S+){3}|\s\S+\s\S+\.$|: | = ")
# Rows are looked at one by one only up to this many, so a file full of gaps stays quick.
MOST_EXAMINED = 300
TAIL = 60


def empty_rows(grid: SheetGrid) -> np.ndarray:
    return grid.lacking(FILLED, range(len(grid.columns)), np.arange(len(grid.sheet_rows)))


def drop_empty_rows(grid: SheetGrid, receipt: Receipt) -> SheetGrid:
    empty = empty_rows(grid)
    n_rows = len(grid.sheet_rows)
    inner = empty[empty < n_rows - len(empty) + np.arange(len(empty))]
    if len(inner):
        message = f"{counted(len(inner), 'empty row')} skipped: {rows_phrase(grid.sheet_rows[inner])}."
        if not receipt.decide(grid.note("empty_rows", message, inner), "Keep them as rows"):
            empty = empty[len(inner) :]
    return grid.without(empty)


def wordy_rows(grid: SheetGrid, values: list[int]) -> np.ndarray:
    """The rows with nothing like a value in the columns that otherwise hold values."""
    return grid.lacking(_COULD_BE_VALUE, values, np.arange(len(grid.sheet_rows))) if values else NO_ROWS


def later_tables(grid: SheetGrid, names: Row, values: list[int]) -> list[int]:
    """The position of the row of names of each further table. The grid has no empty rows."""
    n_rows = len(grid.sheet_rows)
    after_gap = np.flatnonzero(np.diff(grid.sheet_rows) > 1)[:MOST_EXAMINED] + 1
    wordy = _with_words(grid, wordy_rows(grid, values), values)[:MOST_EXAMINED]
    suspects = np.unique(np.concatenate([after_gap, after_gap + 1, wordy]))
    suspects = suspects[(suspects > 0) & (suspects < n_rows - 2)]
    near = np.unique(np.add.outer(suspects, np.arange(-1, 3)))
    rows = dict(zip(near.tolist(), grid.rows(near), strict=True))
    starts = []
    for i in suspects.tolist():
        row, below = rows[i], [rows[i + 1], rows[i + 2]]
        under = [j for j, cell in enumerate(row) if all(is_value(other[j]) for other in below)]
        apart = grid.sheet_rows[i] - grid.sheet_rows[i - 1] > 1 or n_filled(rows[i - 1]) == 1 < n_filled(row)
        words = {row[j] for j in under if is_word(row[j])}
        named = len(words) >= max(1, len(under) - (not row[0])) and not any(map(is_value, row))
        if apart:
            is_start = (named and n_filled(row) > 1) or names_periods(row, below)
        else:
            # With nothing to set it apart, a label and two stray words is more likely a row of data.
            plenty = len(words) > 2 or len(words) == len(row) > 1
            is_start = named and plenty and not _same_names(row, names) and "" not in row
        if is_start:
            starts.append(i)
    return starts


def _with_words(grid: SheetGrid, rows: np.ndarray, values: list[int]) -> np.ndarray:
    """Those of the rows that have more than a blank or `NA` in some column of values."""
    return np.setdiff1d(rows, grid.lacking(r"(?i)^\s*(?:[^\sn#.-]|n[^a/]|na\S|# |---)", values, rows), True)


def _same_names(row: Row, names: Row) -> bool:
    return any(names) and [c.casefold() for c in row if c] == [name.casefold() for name in names if name]


def drop_repeated_names(grid: SheetGrid, names: Row, values: list[int], receipt: Receipt) -> SheetGrid:
    repeats = np.arange(len(grid.sheet_rows))
    named = [(j, name) for j, name in enumerate(names[: len(grid.columns)]) if is_word(name)]
    for j, name in sorted(named, key=lambda pair: len(grid.columns[pair[0]].text))[:3]:
        cells = grid.columns[j].take(repeats)
        same = np.flatnonzero((cells.text.str.strip_chars("\ufeff ") == name).fill_null(False).to_numpy())
        repeats = repeats[same if cells.numbers is None else cells.text_rows[same]]
        if not len(repeats):
            return grid
    if len(named) < min(2, len(names)) or not named:
        return grid
    message = f"The column names come again in {rows_phrase(grid.sheet_rows[repeats])}, set aside."
    # A printed list repeats its title too.
    titles = grid.lacking(_COULD_BE_VALUE, values, repeats[repeats > 1] - 1) if values else NO_ROWS
    repeats = np.union1d(repeats, titles[grid.sheet_rows[titles] - grid.sheet_rows[titles - 1] > 1])
    stands = receipt.decide(grid.note("repeated_header", message, repeats), "Keep as data")
    return grid.without(repeats) if stands else grid


def drop_remarks(grid: SheetGrid, values: list[int], width: int, receipt: Receipt) -> SheetGrid:
    """Set aside footnotes, and headings or comments that stand alone between the rows."""
    n_rows = len(grid.sheet_rows)
    footnotes = np.arange(_footnotes_start(grid, values, width), n_rows)
    alone = _with_words(grid, wordy_rows(grid, values), values)[:MOST_EXAMINED] if width > 1 else NO_ROWS
    alone = alone[alone < n_rows - len(footnotes)]
    between = alone[[_is_remark(row) for row in grid.rows(alone)]] if len(alone) else alone
    dropped = [NO_ROWS]
    for code, what, rows in (
        ("remarks", "between the rows", between),
        ("footnotes", "under the table", footnotes),
    ):
        if len(rows):
            place = rows_phrase(grid.sheet_rows[rows]).capitalize()
            text = quoted(first_cell(grid.rows(rows[:1])[0]))
            message = f"{place}, text {what} ({text}), set aside."
            if receipt.decide(grid.note(code, message, rows), "Keep as data"):
                dropped.append(rows)
    return grid.without(np.concatenate(dropped))


def _is_remark(row: Row) -> bool:
    return is_rule(row) or (is_word(row[0]) and (n_filled(row) == 1 or row[0].startswith("# ")))


def _is_stamp(row: Row) -> bool:
    return n_filled(row) == 1 and len(first_cell(row).split()) > 7


def _footnotes_start(grid: SheetGrid, values: list[int], width: int) -> int:
    n_rows = len(grid.sheet_rows)
    start, in_gap_block = n_rows, True
    for i in range(n_rows - 1, max(0, n_rows - TAIL), -1):
        row = grid.rows(np.array([i]))[0]
        first = first_cell(row)
        n_values = sum(is_value(row[j]) for j in values if j < len(row))
        in_values = row.index(first) in values
        after_gap = grid.sheet_rows[i] - grid.sheet_rows[i - 1] > 1
        full = n_values == len(values) > 0 and (n_values > 1 or n_filled(row) >= width)
        marked = (bool(_REMARK.match(first)) and not full) or is_rule(row)
        lone = n_filled(row) == 1 < width and (in_values or bool(_PROSE.search(first)))
        detail = n_filled(row) <= 2 < width or first.endswith(":") or (in_values and n_filled(row) <= 2)
        if first.isdigit() and n_filled(row) == 2 and not full and len(" ".join(row).split()) > 3:
            # A numbered footnote, if a plain remark comes above it.
            continue
        # A legend explains signs such as a colon, and a report may end with the date it was made.
        is_text = is_word(first) or (not is_value(first) and any(map(is_word, row))) or _is_stamp(row)
        if not (marked or (is_text and (detail or not n_values) and (values or n_filled(row) < width))):
            break
        # A label with no values may be an observation, unless a gap or a plain remark comes above it.
        in_gap_block &= not (n_values and not detail and not marked)
        if marked or lone or (after_gap and in_gap_block and (not n_values or in_values or first[-1] == ":")):
            start = i
    return start


def check_not_cut_off(grid: SheetGrid, receipt: Receipt) -> SheetGrid:
    """For a file whose last row stops short."""
    last = np.array([len(grid.sheet_rows) - 1])
    row = grid.sheet_rows[-1]
    if receipt.options.cut_row is None:
        message = f"The file seems to be cut off: it ends in the middle of row {row}."
        choices = (Choice("Leave that row out", "cut_row", "skip"), Choice("Keep it", "cut_row", "keep"))
        raise Ambiguity(message, code="truncated_file", choices=choices)
    if receipt.options.cut_row == "keep":
        return grid
    message = f"Row {row} is cut off, and was set aside."
    receipt.add(grid.note("cut_row", message, last, Choice("Keep it", "cut_row", "keep")))
    return grid.without(last)
