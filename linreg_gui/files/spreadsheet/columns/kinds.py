"""Gives each column its kind, from all of its cells and, where they leave it open, from the other columns."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cell_types import DATE, VALUES, WORD, cell_type, is_missing, shape_of
from linreg_gui.files.spreadsheet.cells import NO_ROWS, Cells, SheetGrid, encode, matches, spread
from linreg_gui.files.spreadsheet.date_grammar import ORDERS
from linreg_gui.files.spreadsheet.receipt import Receipt, quoted, rows_phrase
from linreg_gui.files.spreadsheet.vocabulary import ANSWERS, DEFUSED, TRUTHS
from linreg_gui.model.progress import Progress
from linreg_gui.model.table import KIND_WORDS, Column, Kind
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import Choice, ImportNote

from .column_draft import SAMPLE, ColumnDraft, FileStyle
from .dates import Dates, read_dates
from .labels import read_labels
from .number_suffixes import RULES
from .numbered_labels import FEW_SPELLINGS, mostly, why_labels
from .numbers import MARKS, Numerals, read_numbers
from .numeric_times import dates_in_digits, from_day_numbers, hours_of_clocks, note_digits, with_day_numbers

# Shorter columns are not worth a thread each.
_LONG = 20_000
# Places along a column by the golden ratio, which no rhythm in the rows falls in with.
_SCATTERED = np.sort(np.arange(SAMPLE) * (5**0.5 - 1) / 2 % 1)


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
    # Whether its dates could be taken for numbers.
    in_digits: bool = False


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
    each = pool.map if len(grid) > _LONG else map
    try:
        evidence, columns = [], []
        for found in each(_examine, drafts):
            evidence.append(found)
            progress(len(evidence) / len(drafts) / 2)
        style = _file_style(evidence, separator, likely_mark)
        for column in each(lambda found: _finish(found, style), evidence):
            columns.append(column)
            progress(0.5 + len(columns) / len(drafts) / 2)
    finally:
        pool.shutdown(cancel_futures=True)
    _note_commas(evidence, receipt)
    receipt.notes += [note for draft in drafts for note in (*draft.receipt.notes, *_settings(draft))]
    used = set().union(*(found.marks for found in evidence))
    return columns, used.pop() if len(used) == 1 else None


def _file_style(evidence: list[Evidence], separator: str | None, likely_mark: str | None) -> FileStyle:
    marks = {min(found.marks) for found in evidence if len(found.marks) == 1}
    orders = (found.cells.possible for found in evidence if isinstance(found.cells, Dates))
    return FileStyle(
        separator, marks or set(likely_mark or ""), {only[0] for only in orders if len(only) == 1}
    )


def _note_commas(evidence: list[Evidence], receipt: Receipt) -> None:
    if drafts := [e.draft for e in evidence if e.marks == {","} and not e.draft.setting("decimal")]:
        message = f"Commas are decimal marks in {listed([draft.name for draft in drafts])}."
        shown = SheetGrid([draft.cells for draft in drafts], drafts[0].sheet_rows)
        point = Choice("The point is the decimal mark", "decimal", ".")
        receipt.add(shown.note("decimal_comma", message, np.arange(min(10, len(shown))), point))


def _examine(draft: ColumnDraft) -> Evidence:
    """The first kind that fits, or else labels."""
    chosen = draft.setting("kind")
    if _needs_text(draft):
        draft.cells = draft.cells.as_text()
    sample = _sample(draft.cells.text)
    if chosen or draft.cells.numbers is not None or not _are_words(sample):
        for attempt in _ATTEMPTS[chosen]:
            if found := attempt(draft, sample):
                return found
    draft.cells = draft.cells.as_text()
    return Evidence(draft, Kind.CATEGORY)


def _needs_text(draft: ColumnDraft) -> bool:
    """Whether the cells that came as plain numbers must be read again, as the others may change them."""
    cells = draft.cells
    if draft.setting("kind") == Kind.BOOLEAN:
        return True
    return bool(cells.written) and (
        draft.setting("decimal") not in (None, cells.mark) or _has_other_numbers(cells)
    )


def _has_other_numbers(cells: Cells) -> bool:
    return bool(matches(cells.text, r"^\P{L}*[0-9][.,0-9]|[%.,][^0-9]*$").any())


def _sample(text: pl.Series) -> list[str]:
    """Some of the cells that hold something, from all over the column."""
    text = text.drop_nulls() if text.has_nulls() else text
    cells = text.gather((_SCATTERED * len(text)).astype(int)) if len(text) > SAMPLE else text
    return [cell.strip() for cell in cells.to_list() if not is_missing(cell)]


def _are_words(sample: list[str]) -> bool:
    words = [shape_of(cell) for cell in sample if cell_type(cell) == WORD]
    shapes = list(set(map(shape_of, sample))) if words else []
    annotated = {shape for _, rule in RULES.values() for shape in rule(shapes)} if words else set()
    are_few = 0 < len(set(words)) <= FEW_SPELLINGS and any(shape.is_number for shape in shapes)
    return not are_few and 4 * sum(shape not in annotated for shape in words) > 3 * len(sample)


def _unread(text: pl.Series, is_read: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells with no value that are spelt as missing, and those that hold something else."""
    unread = np.flatnonzero(~is_read)
    if len(unread) <= text.null_count():
        return NO_ROWS, NO_ROWS
    distinct, codes = encode(text[unread])
    shapes = [shape_of(cell) for cell in distinct]
    filled = spread(np.array([bool(shape.text) for shape in shapes], dtype=bool), codes, False)
    missing = spread(np.array(list(map(is_missing, distinct)), dtype=bool), codes, True)
    return unread[filled & missing], unread[~missing]


def _as_booleans(draft: ColumnDraft, sample: list[str]) -> Evidence | None:
    chosen, text = draft.setting("kind"), draft.cells.text
    if not chosen and (TRUTHS.keys().isdisjoint(map(str.lower, sample)) or draft.n_stored):
        return None
    (distinct, codes), words = encode(text), ANSWERS if chosen else TRUTHS
    values = spread(np.array([words.get(cell.strip().lower(), np.nan) for cell in distinct]), codes, np.nan)
    n_read, n_words = int(np.sum(values >= 0)), len(_unread(text, values >= 0)[1])
    is_boolean = chosen or n_words <= max(n_read > 4, (n_read + n_words) // 20)
    return Evidence(draft, Kind.BOOLEAN, values) if is_boolean else None


def _as_hours(draft: ColumnDraft, sample: list[str]) -> Evidence | None:
    hours = hours_of_clocks(draft, sample)
    return None if hours is None else Evidence(draft, Kind.NUMBER, hours, "hours")


def _as_digit_dates(draft: ColumnDraft, sample: list[str]) -> Evidence | None:
    dates = dates_in_digits(draft, sample)
    return Evidence(draft, Kind.DATE, dates, in_digits=True) if dates else None


def _as_dates(draft: ColumnDraft, sample: list[str]) -> Evidence | None:
    chosen, types = draft.setting("kind"), list(map(cell_type, sample))
    if not chosen and 2 * types.count(DATE) <= sum(map(types.count, VALUES)):
        return None
    cells = draft.cells.as_text()
    dates = Dates.of(cells.text, draft.setting("date_order"))
    n_dates, words = int(dates.is_date.sum()), cells.text[_unread(cells.text, dates.is_date)[1]]
    # One word for a date that is not known yet, such as Pending, counts once.
    n_words = 1 if words.n_unique() == 1 else len(words)
    if not (chosen or (n_dates and mostly(n_dates, n_words))):
        return None
    draft.cells = cells
    return Evidence(draft, Kind.DATE, dates)


def _as_numbers(draft: ColumnDraft, _: list[str]) -> Evidence | None:
    if not len(draft.cells.text):
        return Evidence(draft, Kind.NUMBER, marks=set(draft.cells.mark))
    numerals = Numerals.of(draft)
    if not draft.setting("kind") and (why := why_labels(draft, numerals)) is not None:
        draft.receipt.notes = [note for note in draft.receipt.notes if note.code == "reversed"] + why
        return None
    return Evidence(draft, Kind.NUMBER, numerals, marks=set(draft.cells.mark) | numerals.proven())


# By the kind that the user chose.
_ATTEMPTS: dict[str | None, Sequence[Callable[[ColumnDraft, list[str]], Evidence | None]]] = {
    None: (_as_booleans, _as_hours, _as_digit_dates, _as_dates, _as_numbers),
    Kind.BOOLEAN: (_as_booleans,),
    Kind.DATE: (_as_dates,),
    Kind.NUMBER: (_as_hours, _as_numbers),
    Kind.CATEGORY: (),
}


def _finish(found: Evidence, style: FileStyle) -> Column:
    draft, unit, doubt = found.draft, found.unit, ""
    if found.kind is Kind.CATEGORY:
        return read_labels(draft)
    if isinstance(found.cells, Numerals):
        values, unit, mark, doubt = read_numbers(draft, found.cells, style)
        found.marks = {mark or draft.cells.mark} & MARKS.keys()
    elif isinstance(found.cells, Dates):
        days, doubt = read_dates(draft, found.cells, style)
        values = with_day_numbers(draft, days)
    else:
        values = found.cells
    found.cells, unparsed = NO_ROWS, _account_for_gaps(draft, found.kind, values)
    column = Column(draft.name, found.kind, _with_stored(draft.cells, values), (), unit, unparsed, doubt)
    if found.in_digits:
        note_digits(draft, column)
    return from_day_numbers(draft, column) if found.kind is Kind.NUMBER else column


def _with_stored(cells: Cells, from_text: np.ndarray) -> np.ndarray:
    if cells.numbers is None or np.isnan(from_text).all():
        return np.ascontiguousarray(from_text if cells.numbers is None else cells.numbers)
    values = cells.numbers.copy()
    values[cells.text_rows] = from_text
    return values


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
