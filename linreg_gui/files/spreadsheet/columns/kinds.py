"""Gives each column its kind, from all of its cells and, where they leave it open, from the other columns."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import NO_ROWS, SHORT, Cells, SheetGrid, matches
from linreg_gui.files.spreadsheet.receipt import Receipt, first_few, quoted, rows_phrase
from linreg_gui.files.spreadsheet.vocabulary import (
    DEFUSED,
    FALSE_WORDS,
    MISSING_VALUES,
    TRUE_WORDS,
    is_date,
    is_value,
    is_word,
)
from linreg_gui.model.progress import Progress
from linreg_gui.model.table import KIND_WORDS, Column, Kind
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import Choice, ImportNote

from .column_draft import ColumnDraft
from .dates import ORDERS, Dates, read_dates
from .labels import read_labels
from .number_suffixes import n_annotated, without_annotations
from .numbers import MARKS, Numerals, read_numbers

SAMPLE = 100
# Where Excel's day numbers start, in days from 1970.
EXCEL_EPOCH = -25_569
_MISSING = sorted(MISSING_VALUES)


@dataclass
class Evidence:
    """What a column's own cells say."""

    draft: ColumnDraft
    kind: Kind
    # The trimmed text, with null for the cells that are blank or spelt as missing.
    text: pl.Series = field(default_factory=pl.Series)
    spelt_missing: np.ndarray = field(default_factory=lambda: NO_ROWS)
    numerals: Numerals | None = None
    dates: Dates | None = None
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
    each = pool.map if len(grid.sheet_rows) > 20_000 else map
    try:
        evidence, columns = [], []
        for found in each(_examine, drafts):
            evidence.append(found)
            progress(len(evidence) / len(drafts) / 2)
        marks = set().union(*(e.marks for e in evidence if len(e.marks) == 1)) or set(likely_mark or "")
        orders = {only[0] for e in evidence if e.dates and len(only := e.dates.possible()) == 1}
        for column in each(lambda e: _finish(e, marks, orders, separator), evidence):
            columns.append(column)
            progress(0.5 + len(columns) / len(drafts) / 2)
    finally:
        pool.shutdown(cancel_futures=True)
    with_commas = [e.draft for e in evidence if e.marks == {","} and not e.draft.setting("decimal")]
    if with_commas:
        message = f"Commas are decimal marks in {listed([draft.name for draft in with_commas])}."
        shown = SheetGrid([draft.cells for draft in with_commas], grid.sheet_rows)
        point = Choice("The point is the decimal mark", "decimal", ".")
        receipt.add(shown.note("decimal_comma", message, np.arange(min(10, len(grid.sheet_rows))), point))
    receipt.notes += [note for draft in drafts for note in (*draft.receipt.notes, *_settings(draft))]
    used = set().union(*(e.marks for e in evidence))
    return columns, used.pop() if len(used) == 1 else None


def _examine(draft: ColumnDraft) -> Evidence:
    chosen = draft.setting("kind")
    cells = draft.cells
    if chosen == Kind.CATEGORY:
        return _as_labels(draft)
    other_mark = draft.setting("decimal") not in (None, cells.mark)
    if chosen == Kind.BOOLEAN or (cells.written and (other_mark or _has_other_numbers(cells))):
        draft.cells = cells = cells.as_text()
    if cells.numbers is not None and not len(cells.text) and not chosen:
        return Evidence(draft, Kind.NUMBER, marks=set(cells.mark))
    n_stored = 0 if cells.numbers is None else int(np.count_nonzero(~np.isnan(cells.numbers)))
    sample = [cell.strip() for cell in _spread(cells.text)]
    if not chosen and not n_stored and _are_words(sample):
        return _as_labels(draft)
    text, spelt_missing = _trimmed(cells.text)
    sample, n_text = _spread(text), len(text) - text.null_count()
    found = Evidence(draft, Kind.NUMBER, text, spelt_missing, marks=set(cells.mark))
    if chosen == Kind.BOOLEAN or (
        not chosen and any(cell.lower() in TRUE_WORDS + FALSE_WORDS for cell in sample)
    ):
        n_booleans = int(text.str.to_lowercase().is_in(TRUE_WORDS + FALSE_WORDS).sum())
        if chosen or (not n_stored and n_text - n_booleans <= max(n_booleans > 4, n_text // 20)):
            return replace(found, kind=Kind.BOOLEAN)
    if chosen == Kind.DATE or (not chosen and 2 * sum(map(is_date, sample)) > sum(map(is_value, sample))):
        dates = Dates.of(text, draft.setting("date_order"))
        n_dates = int(np.count_nonzero(dates.is_date))
        if chosen or (n_dates > n_stored and _mostly(n_dates, n_text + n_stored)):
            return replace(found, kind=Kind.DATE, dates=dates)
    numerals = Numerals.of(text, cells.text)
    plain = without_annotations(draft, text, numerals, n_stored)
    numerals = numerals if plain is text else Numerals.of(plain, cells.text)
    n_numbers = n_stored + int(np.count_nonzero(numerals.is_number))
    as_numbers = [note for note in draft.receipt.notes if note.code != "reversed"]
    if not chosen and (
        _is_codes(draft, plain, numerals) or not _is_numbers(found, numerals, n_numbers, n_stored)
    ):
        draft.receipt.notes = [note for note in draft.receipt.notes if note not in as_numbers]
        return _as_labels(draft)
    return replace(found, numerals=numerals, marks=found.marks | numerals.proven())


def _are_words(sample: list[str]) -> bool:
    words, n_values = list(filter(is_word, sample)), sum(map(is_value, sample))
    if len(words) <= 3 * n_values:
        return False
    n_numbers = n_annotated(words, n_values > 0)
    return len(words) - n_numbers > 3 * (n_values + n_numbers)


def _as_labels(draft: ColumnDraft) -> Evidence:
    draft.cells = draft.cells.as_text()
    return Evidence(draft, Kind.CATEGORY)


def _spread(text: pl.Series) -> list[str]:
    """Some of the cells that hold something, from all over the column."""
    if len(text) > SHORT:
        text = text.drop_nulls()
        return text.gather_every(len(text) // SAMPLE + 1).to_list()
    cells = [cell for cell in text.to_list() if cell is not None]
    return cells[:: len(cells) // SAMPLE + 1]


def _has_other_numbers(cells: Cells) -> bool:
    """Whether some cells are numbers written unlike the plain ones, which may change how those are read."""
    return bool(len(cells.text)) and bool(matches(cells.text, r"^\P{L}*[0-9][.,0-9]|[%.,][^0-9]*$").any())


def _trimmed(raw: pl.Series) -> tuple[pl.Series, np.ndarray]:
    text = raw.str.strip_chars()
    wordy = np.flatnonzero(matches(text, r"^(?:[^0-9]*$|[#E])"))
    if not len(wordy):
        return text, wordy
    words = text[wordy]
    missing = words.str.to_lowercase().is_in(_MISSING).to_numpy() | matches(words, "^#+$")
    gone = wordy[missing | (words == "").to_numpy()]
    return text.scatter(gone, None) if len(gone) else text, wordy[missing]


def _mostly(n_values: int, n_filled: int) -> bool:
    return n_filled - n_values <= max(n_values > 1, n_filled // 5)


def _is_numbers(found: Evidence, numerals: Numerals, n_numbers: int, n_stored: int) -> bool:
    words = np.flatnonzero(found.text.is_not_null().to_numpy() & ~numerals.is_number)
    if not n_numbers and not len(words):
        # A column of nothing but None is labels, and one of nothing but NA is missing numbers.
        return not matches(found.draft.cells.text, "(?i)none|nil").any()
    if _mostly(n_numbers, n_numbers + len(words)):
        return True
    if n_numbers <= len(words):
        return False
    # Measurements with many cells such as <0.5 are still numbers. A scale of 0, 1, 2 and 3+ is labels,
    # and so are room or course numbers with many such as 14A.
    stored = found.draft.cells.numbers
    distinct = found.text.filter(numerals.is_number).n_unique() if stored is None else len(np.unique(stored))
    are_codes = 2 * matches(found.text[words], r"^\p{Lu}*[0-9]+\p{Lu}*$").sum() > len(words)
    if not are_codes and (distinct > 10 or 3 * distinct > 2 * n_numbers):
        return True
    draft = found.draft
    message = f": read as labels, as {len(words):,} cells are not numbers ({draft.example(words[0])})."
    draft.receipt.add(
        draft.note("mixed_labels", message, words, draft.choice("Read as numbers", "kind", "number"))
    )
    return False


def _is_codes(draft: ColumnDraft, text: pl.Series, numerals: Numerals) -> bool:
    """Whole numbers with leading zeros or more digits than a number can keep, or bands such as 50-."""
    all_text = draft.cells.numbers is None
    if all_text and numerals.negative.any() and matches(text.drop_nulls(), "^[0-9]{1,3}-$").all():
        message = f": bands such as {text.drop_nulls()[0]}, read as labels and not as negative numbers."
        as_numbers = draft.choice("Read as numbers", "kind", "number")
        draft.receipt.add(draft.note("bands", message, np.flatnonzero(numerals.negative), as_numbers))
        return True
    coded = np.flatnonzero(matches(text, "^'?(?:0[0-9]+|[0-9]{16,})$"))
    if not len(coded) or (numerals.is_number & ~matches(text, "^'?[0-9]+$")).any():
        return False
    why = "their leading zeros" if text[int(coded[0])].lstrip("'").startswith("0") else "all their digits"
    message = f": codes such as {text[int(coded[0])]}, read as labels to keep {why}."
    draft.receipt.add(draft.note("codes", message, coded, draft.choice("Read as numbers", "kind", "number")))
    return True


def _finish(found: Evidence, marks: set[str], orders: set[str], separator: str | None) -> Column:
    draft, stored = found.draft, found.draft.cells.numbers
    if found.kind is Kind.CATEGORY:
        return read_labels(draft)
    unit = doubt = ""
    if found.numerals:
        values, unit, mark, doubt = read_numbers(draft, found.numerals, marks, separator)
        found.marks = {mark or draft.cells.mark} & MARKS.keys()
    elif found.dates:
        values, doubt = read_dates(draft, found.dates, orders, separator == ";" or marks == {","})
        if draft.setting("kind"):
            values = np.where(np.isnan(values), _from_day_numbers(_plain(found.text)), values)
        stored = stored if stored is None else _from_day_numbers(stored)
    elif found.kind is Kind.BOOLEAN:
        words = found.text.str.to_lowercase()
        yes, no = (*TRUE_WORDS, "yes", "y", "t", "1"), (*FALSE_WORDS, "no", "n", "f", "0")
        values = _plain(words.replace_strict(dict.fromkeys(yes, "1") | dict.fromkeys(no, "0"), default=None))

    else:
        assert stored is not None
        return Column(draft.name, Kind.NUMBER, np.ascontiguousarray(stored))
    unparsed = _account_for_gaps(found, values)
    found.numerals = found.dates = None
    if stored is not None:
        from_text, values = values, stored if np.isnan(values).all() else stored.copy()
        if values is not stored:
            values[draft.cells.text_rows] = from_text
    return Column(
        draft.name, found.kind, values, unit=unit or draft.shared_word, unparsed=unparsed, doubt=doubt
    )


def _plain(text: pl.Series) -> np.ndarray:
    return text.cast(pl.Float64, strict=False).to_numpy()


def _from_day_numbers(numbers: np.ndarray) -> np.ndarray:
    """Dates that a spreadsheet wrote as its own day numbers, or as 20240131."""
    days = np.where((numbers > 0) & (numbers < 400_000), numbers + EXCEL_EPOCH, np.nan)
    compact = np.flatnonzero((numbers > 10_000_000) & (numbers < 30_000_000))
    text = pl.Series(numbers[compact].astype(np.int64)).cast(pl.String)
    days[compact] = text.str.to_date("%Y%m%d", strict=False).cast(pl.Float64).to_numpy()
    return days


def _account_for_gaps(found: Evidence, values: np.ndarray) -> dict[int, str]:
    """Note the cells that hold something but have no value, and give the stray words by row."""
    draft, unread = found.draft, np.isnan(values)
    as_labels = draft.choice("Read the column as labels", "kind", "category")
    missing = found.spelt_missing[unread[found.spelt_missing]]
    unparsed = np.flatnonzero(unread & found.text.is_not_null().to_numpy())
    if len(missing):
        spellings = draft.cells.text.gather(missing).str.strip_chars().unique(maintain_order=True)
        spelt = first_few(spellings, quoted)
        message = f": {counted(len(missing), 'cell')} read as missing ({spelt})."
        if not draft.receipt.decide(draft.note("missing_values", message, missing), "Keep as words"):
            unparsed = np.union1d(unparsed, missing)
    if not len(unparsed):
        return {}
    _, one, many = KIND_WORDS[found.kind]
    rows, words = draft.rows(unparsed), draft.cells.text.gather(unparsed).str.strip_chars()
    words = words.str.replace(DEFUSED, "$1")
    distinct = words.unique(maintain_order=True)
    examples = first_few(distinct, quoted, 2)
    where = f"{examples} in {rows_phrase(draft.sheet_rows[rows])}"
    are_not = f"is not {one}" if len(unparsed) == 1 else f"are not {many}"
    message = f": {counted(len(unparsed), 'cell')} {are_not} ({where})."
    draft.receipt.add(draft.note("stray_text", message, unparsed, as_labels))
    return dict(zip(rows.tolist(), words.to_list(), strict=True))


def _settings(draft: ColumnDraft) -> list[ImportNote]:
    """A note for each thing that the user chose for the column, so that it can be taken back."""
    wording = {
        "kind": {str(kind): f"read as {words.many}" for kind, words in KIND_WORDS.items()},
        "decimal": {m: f"decimal {word}" for m, word in MARKS.items()} | {"either": "both marks are decimal"},
        "date_order": {order: f"dates, {words}" for order, words in ORDERS.items()},
        "units": {"ignore": "signs ignored"},
    }
    return [
        ImportNote(
            "chosen",
            f"{column}: {wording[setting][value]}, as you chose.",
            column,
            choices=(draft.choice("Take back my choice", setting, None),),
        )
        for column, setting, value in draft.receipt.options.columns
        if column == draft.name
    ]
