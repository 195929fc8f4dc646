"""Gives each column its kind, from all of its cells and, where they leave it open, from the other columns."""

import os
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cell_types import DATE, VALUES, WORD, cell_type, shape_of
from linreg_gui.files.spreadsheet.cells import NO_ROWS, Cells, SheetGrid, encode, matches, spread
from linreg_gui.files.spreadsheet.receipt import Receipt, quoted, rows_phrase
from linreg_gui.files.spreadsheet.vocabulary import CODE_NAME, DEFUSED, FALSE_WORDS, TRUE_WORDS
from linreg_gui.model.progress import Progress
from linreg_gui.model.table import KIND_WORDS, Column, Kind
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import Choice, ImportNote

from .column_draft import ColumnDraft, floats
from .dates import ORDERS, Dates, read_dates
from .labels import read_labels
from .number_suffixes import RULES
from .numbers import MARKS, Numerals, read_numbers
from .numeric_times import as_dates, days_of_numbers, hours_of_clocks

SAMPLE = 40
_TRUTHS = dict.fromkeys(TRUE_WORDS, 1.0) | dict.fromkeys(FALSE_WORDS, 0.0)
_ANSWERS = _TRUTHS | dict.fromkeys(("yes", "y", "t", "1"), 1.0) | dict.fromkeys(("no", "n", "f", "0"), 0.0)


@dataclass
class Evidence:
    """What a column's own cells say."""

    draft: ColumnDraft
    kind: Kind
    # The text's values, or what they come from once the decimal mark or the order of dates is known.
    cells: np.ndarray | Numerals | Dates = field(default_factory=lambda: np.empty(0))
    unit: str = ""
    # The decimal marks that some cell proves, and later the one that was used.
    marks: set[str] = field(default_factory=set)


def read_columns(
    grid: SheetGrid,
    names: Sequence[str],
    receipt: Receipt,
    separator: str | None,
    progress: Progress,
    likely_mark: str | None = None,
) -> tuple[list[Column], str | None]:
    """The columns, and the decimal mark if they agree on one. `separator` is None for a workbook."""
    pairs = zip(names, grid.columns, strict=True)
    drafts = [ColumnDraft(name, cells, grid.sheet_rows, Receipt(receipt.options)) for name, cells in pairs]
    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    each = pool.map if len(grid) > 20_000 else map
    try:
        evidence, columns = [], []
        for found in each(_examine, drafts):
            evidence.append(found)
            progress(len(evidence) / len(drafts) / 2)
        marks = set().union(*(e.marks for e in evidence if len(e.marks) == 1)) or set(likely_mark or "")
        possible = (e.cells.possible for e in evidence if isinstance(e.cells, Dates))
        orders = {only[0] for only in possible if len(only) == 1}
        for column in each(lambda e: _finish(e, marks, orders, separator), evidence):
            columns.append(column)
            progress(0.5 + len(columns) / len(drafts) / 2)
    finally:
        pool.shutdown(cancel_futures=True)
    if with_commas := [e.draft for e in evidence if e.marks == {","} and not e.draft.setting("decimal")]:
        message = f"Commas are decimal marks in {listed([draft.name for draft in with_commas])}."
        shown = SheetGrid([draft.cells for draft in with_commas], grid.sheet_rows)
        point = Choice("The point is the decimal mark", "decimal", ".")
        receipt.add(shown.note("decimal_comma", message, np.arange(min(10, len(grid))), point))
    receipt.notes += [note for draft in drafts for note in (*draft.receipt.notes, *_settings(draft))]
    used = set().union(*(e.marks for e in evidence))
    return columns, used.pop() if len(used) == 1 else None


def _examine(draft: ColumnDraft) -> Evidence:
    chosen, cells = draft.setting("kind"), draft.cells
    other_mark = draft.setting("decimal") not in (None, cells.mark)
    # Numbers written unlike the plain ones may change how those are read.
    if chosen == Kind.BOOLEAN or (cells.written and (other_mark or _has_other_numbers(cells))):
        draft.cells = cells = cells.as_text()
    if cells.numbers is not None and not len(cells.text) and not chosen:
        return Evidence(draft, Kind.NUMBER, marks=set(cells.mark))
    n_stored = 0 if cells.numbers is None else int(np.count_nonzero(~np.isnan(cells.numbers)))
    sample = _sample(cells.text)
    if chosen != Kind.CATEGORY and (chosen or n_stored or not _are_words(sample)):
        for attempt in (_as_booleans, _as_times, _as_numbers):
            if found := attempt(draft, sample, n_stored):
                return found
    draft.cells = draft.cells.as_text()
    return Evidence(draft, Kind.CATEGORY)


def _has_other_numbers(cells: Cells) -> bool:
    return bool(matches(cells.text, r"^\P{L}*[0-9][.,0-9]|[%.,][^0-9]*$").any())


def _sample(text: pl.Series) -> list[str]:
    """Some of the cells that hold something, from all over the column."""
    text = text.drop_nulls() if text.has_nulls() else text
    cells = text.gather_every(len(text) // SAMPLE + 1).to_list()
    return [cell.strip() for cell in cells if not shape_of(cell).is_missing]


def _are_words(sample: list[str]) -> bool:
    words = [shape_of(cell) for cell in sample if cell_type(cell) == WORD]
    shapes = list(set(map(shape_of, sample))) if words else []
    annotated = {shape for _, rule in RULES.values() for shape in rule(shapes)} if words else set()
    return 4 * sum(shape not in annotated for shape in words) > 3 * len(sample)


def _unread(text: pl.Series, is_read: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells with no value that are spelt as missing, and those that hold something else."""
    unread = np.flatnonzero(~is_read)
    if len(unread) <= text.null_count():
        return NO_ROWS, NO_ROWS
    distinct, codes = encode(text[unread])
    shapes = [shape_of(cell) for cell in distinct]
    filled = spread(np.array([bool(shape.text) for shape in shapes], dtype=bool), codes, False)
    missing = spread(np.array([shape.is_missing for shape in shapes], dtype=bool), codes, True)
    return unread[filled & missing], unread[~missing]


def _mostly(n_values: int, n_words: int) -> bool:
    return n_words <= max(n_values > 1, (n_values + n_words) // 5)


def _as_booleans(draft: ColumnDraft, sample: list[str], n_stored: int) -> Evidence | None:
    chosen, text = draft.setting("kind"), draft.cells.text
    if chosen != Kind.BOOLEAN and (chosen or n_stored or not any(cell.lower() in _TRUTHS for cell in sample)):
        return None
    (distinct, codes), words = encode(text), _ANSWERS if chosen else _TRUTHS
    values = spread(np.array([words.get(cell.strip().lower(), np.nan) for cell in distinct]), codes, np.nan)
    n_read, n_words = int(np.sum(values >= 0)), len(_unread(text, values >= 0)[1])
    is_boolean = chosen or n_words <= max(n_read > 4, (n_read + n_words) // 20)
    return Evidence(draft, Kind.BOOLEAN, values) if is_boolean else None


def _as_times(draft: ColumnDraft, sample: list[str], n_stored: int) -> Evidence | None:
    chosen, text, types = draft.setting("kind"), draft.cells.text, list(map(cell_type, sample))
    if chosen != Kind.DATE and 2 * types.count(DATE) <= sum(kind in VALUES for kind in types):
        return None
    if chosen != Kind.DATE and not n_stored and (hours := hours_of_clocks(draft, sample)) is not None:
        return Evidence(draft, Kind.NUMBER, hours, "hours")
    if chosen == Kind.NUMBER:
        return None
    dates = Dates.of(text, draft.setting("date_order"))
    n_dates, n_words = int(np.count_nonzero(dates.is_date)), len(_unread(text, dates.is_date)[1])
    are_dates = chosen or (n_dates > n_stored and _mostly(n_dates, n_words + n_stored))
    return Evidence(draft, Kind.DATE, dates) if are_dates else None


def _as_numbers(draft: ColumnDraft, sample: list[str], n_stored: int) -> Evidence | None:
    numerals = Numerals.of(draft, n_stored)
    found = Evidence(draft, Kind.NUMBER, numerals, marks=set(draft.cells.mark) | numerals.proven())
    words = np.flatnonzero(numerals.where(lambda s: not s.is_number and not s.is_missing))
    n_numbers = n_stored + int(np.count_nonzero(numerals.where(lambda s: s.is_number)))
    # A column of nothing but None is labels, and one of nothing but NA is missing numbers.
    has_words = len(words) or any(shape.text.lower() in ("none", "nil") for shape in numerals.shapes)
    is_wordy = has_words and n_numbers <= len(words)
    note = None if is_wordy else _labels_note(draft, numerals, words, n_numbers)
    if draft.setting("kind") or not (note or is_wordy):
        return found
    draft.receipt.notes = [n for n in draft.receipt.notes if n.code == "reversed"] + ([note] if note else [])
    return None


def _labels_note(
    draft: ColumnDraft, numerals: Numerals, words: np.ndarray, n_numbers: int
) -> ImportNote | None:
    """Why a column that is mostly numbers is labels, if it is."""
    text, stored, numbers = numerals.text, draft.cells.numbers, numerals.numbers
    if stored is None and numbers and all(re.fullmatch("[01]{1,3}-", s.text) for s in numbers):
        cells = np.flatnonzero(numerals.where(lambda s: s.is_number))
        message = f": bands such as {text[int(cells[0])]}, read as labels and not as negative numbers."
        return draft.note("bands", message, cells, draft.as_numbers)
    if all(s.digits.isdigit() and not (s.unit or s.negative) for s in numbers):
        # Under a name such as Code, or among numbers that never repeat, 31-33 is one more code.
        are_spans = matches(text[words], r"^[0-9]+-[0-9]+$").all() and len(words) > 1
        is_named = re.search(CODE_NAME, draft.name) or (are_spans and text.n_unique() == len(text))
        is_code = numerals.where(lambda s: re.fullmatch("01+|1{16,}", s.digits) or (is_named and s.suffix))
        if len(cells := np.flatnonzero(is_code)):
            message = f": codes such as {text[int(cells[0])].strip()}, kept as written, as labels."
            return draft.note("codes", message, cells, draft.as_numbers)
    if _mostly(n_numbers, len(words)):
        return None
    # Measurements with many cells such as <0.5 are still numbers. A scale of 0, 1, 2 and 3+ is labels,
    # and so are room or course numbers with many such as 14A.
    distinct = text.n_unique() - text[words].n_unique() if stored is None else len(np.unique(stored))
    are_codes = 2 * matches(text[words], r"^\p{Lu}*[0-9]+\p{Lu}*$").sum() > len(words)
    if not are_codes and (distinct > 10 or 3 * distinct > 2 * n_numbers):
        return None
    message = f": read as labels, as {len(words):,} cells are not numbers ({draft.example(words[0])})."
    return draft.note("mixed_labels", message, words, draft.as_numbers)


def _finish(found: Evidence, marks: set[str], orders: set[str], separator: str | None) -> Column:
    draft, stored, unit, doubt = found.draft, found.draft.cells.numbers, found.unit, ""
    if found.kind is Kind.CATEGORY:
        return read_labels(draft)
    if isinstance(found.cells, Numerals):
        values, unit, mark, doubt = read_numbers(draft, found.cells, marks, separator)
        found.marks = {mark or draft.cells.mark} & MARKS.keys()
    elif isinstance(found.cells, Dates):
        values, doubt = read_dates(draft, found.cells, orders, separator == ";" or marks == {","})
        if np.count_nonzero(np.isnan(values)) > draft.cells.text.null_count():
            # A cell that lost its format shows a day number, which lies among the other dates.
            days = days_of_numbers(floats(draft.cells.text))
            is_near = (days > np.fmin.reduce(values) - 31) & (days < np.fmax.reduce(values) + 31)
            values = np.where(np.isnan(values) & (is_near | bool(draft.setting("kind"))), days, values)
        stored = stored if stored is None else days_of_numbers(stored)
    else:
        values = found.cells
    found.cells, unparsed = NO_ROWS, _account_for_gaps(draft, found.kind, values)
    if stored is not None:
        from_text, values = values, stored if np.isnan(values).all() else stored.copy()
        if values is not stored:
            values[draft.cells.text_rows] = from_text
    column = Column(draft.name, found.kind, np.ascontiguousarray(values), (), unit, unparsed, doubt)
    return as_dates(draft, column) if found.kind is Kind.NUMBER and not draft.setting("kind") else column


def _account_for_gaps(draft: ColumnDraft, kind: Kind, values: np.ndarray) -> dict[int, str]:
    """Note the cells that hold something but have no value, and give the stray words by row."""
    text = draft.cells.text
    missing, unparsed = _unread(text, ~np.isnan(values))
    if len(missing):
        spelt = listed(text[missing].str.strip_chars().unique(maintain_order=True), 3, quoted)
        message = f": {counted(len(missing), 'cell')} read as missing ({spelt})."
        if not draft.receipt.decide(draft.note("missing_values", message, missing), "Keep as words"):
            unparsed = np.union1d(unparsed, missing)
    if not len(unparsed):
        return {}
    rows, words = draft.rows(unparsed), text[unparsed].str.strip_chars().str.replace(DEFUSED, "$1")
    where = f"{listed(words.unique(maintain_order=True), 2, quoted)} in {rows_phrase(draft.sheet_rows[rows])}"
    are_not = f"is not {KIND_WORDS[kind].one}" if len(rows) == 1 else f"are not {KIND_WORDS[kind].many}"
    message = f": {counted(len(rows), 'cell')} {are_not} ({where})."
    draft.receipt.add(draft.note("stray_text", message, unparsed, draft.as_labels))
    return dict(zip(rows.tolist(), words.to_list(), strict=True))


_SETTINGS = {
    "kind": {str(kind): f"read as {words.many}" for kind, words in KIND_WORDS.items()},
    "decimal": {m: f"decimal {word}" for m, word in MARKS.items()} | {"either": "both marks are decimal"},
    "date_order": {order: f"dates, {words}" for order, words in ORDERS.items()},
    "units": {"ignore": "signs ignored"},
    "credits": {sign: f"credits are {sign}" for sign in ("positive", "negative")},
}


def _settings(draft: ColumnDraft) -> list[ImportNote]:
    """A note for each thing that the user chose for the column, so that it can be taken back."""
    chosen = [(key, value) for column, key, value in draft.receipt.options.columns if column == draft.name]
    back = {key: draft.choice("Take back my choice", key, None) for key, _ in chosen}
    return [draft.note("chosen", f": {_SETTINGS[k][v]}, as you chose.", NO_ROWS, back[k]) for k, v in chosen]
