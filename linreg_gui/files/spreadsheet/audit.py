"""Names the kept rows that may be totals or parts of others, though arithmetic could not show it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.source import ImportNote

from . import vocabulary as words
from .cells import NO_ROWS, SHORT
from .receipt import SHOWN, Receipt, quoted, rows_phrase
from .structure.evidence import MOST_COLUMNS, amounts, labelled
from .structure.runs import LONG

# "Every column" allows for a few rates, and fewer rows than this stand out by chance.
MOST, FEWEST_ROWS = 0.7, 8
# A later label than these says more of a row, as its town does, and not what the row is.
FIRST_LABELS = 4
# Rows that a test has found, each lot with the column that labels them.
Suspects = Iterator[tuple[Column, np.ndarray]]


@np.errstate(all="ignore")
def doubtful_rows(table: Table, receipt: Receipt) -> Table:
    """The table, less those of the doubtful rows that the user has set aside."""
    # With nothing to add up but perhaps an ID, no row can count others again.
    if not amounts(table.columns[1:]):
        return table
    named, has_levels = NO_ROWS, any(n.code == "total_row" and len(n.rows) > 1 for n in receipt.notes)
    outsized = partial(_outsized, has_levels=has_levels)
    for code, find, why in (
        ("total_kept", _labelled_totals, "labelled as a total or an average, and may count other rows again"),
        ("regions_kept", _regions, "regions or groups of countries, which count other rows again"),
        ("parts_kept", _parts, "labelled as a part of another row, and so counted twice"),
        ("names_kept", _names_again, "words in place of numbers, as the names of another table would be"),
        ("extreme_row", outsized, "far above the rest in every column, as a total would be"),
    ):
        if _is_settled(code, receipt):
            continue
        rows, label = _joined(find(table), table)
        numbers = table.row_numbers(rows)
        if np.isin(numbers, named).all() or len(rows) == table.n_rows:
            continue
        named = np.append(named, numbers)
        note = _note(code, f"{rows_phrase(numbers).capitalize()} ({quoted(label)}): {why}.", table, rows)
        if not receipt.decide(receipt.doubted(note, "Keep as data"), "Set aside", f"kept:{numbers[0]}"):
            table = table.take(np.delete(np.arange(table.n_rows), rows))
    return table


def _is_settled(code: str, receipt: Receipt) -> bool:
    """Whether the user has chosen to keep such rows, or to keep totals."""
    return any(key.startswith(("total:", "totals", f"sound:{code}")) for key in receipt.options.undone)


def _joined(suspects: Suspects, table: Table) -> tuple[np.ndarray, str]:
    """All the rows, and what the first of them is called."""
    found = [(column, rows) for column, rows in suspects if len(rows)]
    if not found:
        return NO_ROWS, ""
    column, own = min(found, key=lambda pair: pair[1].min())
    texts = (each.text(own.min()) for each in (column, *table.columns))
    return np.unique(np.concatenate([rows for _, rows in found])), next(filter(None, texts), "")


def _labels(table: Table) -> Sequence[Column]:
    return [c for c in table.columns if len(c.levels) > 1][:MOST_COLUMNS] or table.columns[:1]


def _note(code: str, message: str, table: Table, rows: np.ndarray) -> ImportNote:
    cells = tuple(tuple(c.text(row) for c in table.columns[:MOST_COLUMNS]) for row in rows[:SHOWN])
    return ImportNote(
        code, f"{message} Kept as data.", None, (*table.row_numbers(rows[:SHOWN]).tolist(),), cells
    )


def _labelled_totals(table: Table) -> Suspects:
    """Total is a group like any other if it is common and no larger, as among rates. Total Gym is a name."""
    for j, column in enumerate(labels := _labels(table)):
        rows = labelled(column, words.TOTAL_LABEL)
        is_common = 4 * len(rows) > table.n_rows * len(np.unique(column.values[rows]))
        if (j < FIRST_LABELS and not is_common) or _are_large(rows, table):
            yield column, rows
        rows = labelled(column, words.NAMED_TOTAL)
        if len(rows) and not re.search(words.SERIES_NAME, column.name) and _are_large(rows, table):
            yield column, rows
    if re.match(words.AVERAGE_LABEL, (first := labels[0]).text(-1)):
        rows = np.flatnonzero(first.values == first.values[-1])
        yield first, rows if len(rows) == 1 else NO_ROWS


def _are_large(rows: np.ndarray, table: Table) -> bool:
    """Whether, in many columns, the rows hold a good part of the whole, and half as much again as others."""
    shares = [np.nansum(np.abs(v[rows])) / np.nansum(np.abs(v)) for v in amounts(table.columns)]
    least = max(0.05, 1.5 * len(rows) / (table.n_rows + len(rows) / 2))
    return 3 * sum(share > least for share in shares) > len(shares) or max(shares) > 4 * least


def _regions(table: Table) -> Suspects:
    """Several such labels, or the world, among many others. Where others are few, regions are the cases."""
    for column in _labels(table):
        rows = labelled(column, words.REGION_LABEL)
        n_regions = len(np.unique(column.values[rows]))
        is_sure = n_regions > 1 or (n_regions == 1 and re.match(words.UNION_LABEL, column.text(rows[0])))
        if is_sure and len(column.levels) > 3 * n_regions + FEWEST_ROWS and _is_list(column):
            yield column, rows


def _is_list(column: Column) -> bool:
    """A list of countries has about as many rows for each, where people's answers heap up."""
    counts = np.bincount(column.values[~column.missing])
    return bool(counts.max() <= 10 * np.median(counts))


def _parts(table: Table) -> Suspects:
    return ((column, labelled(column, words.PART_LABEL)) for column in _labels(table))


def _names_again(table: Table) -> Suspects:
    """An observation gives one reason for its gaps, such as absent, and not a different word for each."""
    numbers = [c for c in table.columns[:MOST_COLUMNS] if c.kind is Kind.NUMBER]
    strays = {stray for column in numbers for stray in islice(column.unparsed.items(), SHORT)}
    n_words = Counter(row for row, text in strays if not re.match(r"[-<> ]*[0-9]", text))
    if not (rows := [row for row in n_words if n_words[row] > 1]):
        return
    are_gaps = [np.isnan(column.values[rows]) for column in numbers if not column.is_years]
    yield _labels(table)[0], np.array(rows)[np.all(are_gaps, axis=0)].ravel()


def _outsized(table: Table, has_levels: bool) -> Suspects:
    """A row that holds about as much as all the others or more, or a label whose few rows hold just that."""
    # Debits and credits balance without being totals, so what can be negative takes no part.
    sizes = np.nan_to_num([v[:LONG] for v in amounts(table.columns) if not (v[:LONG] < 0).any()])
    if table.n_rows < FEWEST_ROWS or not len(sizes):
        return
    labels, shares = _labels(table), sizes / sizes.sum(axis=1, keepdims=True)
    second, ends = np.partition(shares, -2)[:, -2:-1], np.array([0, shares.shape[1] - 1])
    is_top = shares > np.maximum(0.45, 2 * second)
    yield labels[0], np.flatnonzero(is_top.sum(axis=0) >= max(2, MOST * len(shares)))
    # A total of several levels holds less, but stands first or last.
    is_top = shares[:, ends] > np.maximum(0.2, 3 * second)
    yield labels[0], ends[is_top.sum(axis=0) > max(2, len(shares) / 2)]
    if has_levels:
        yield labels[0], _few_holding_half(shares)
    if shares.size >= 4 * FEWEST_ROWS:
        yield from ((column, _holding_half(column, shares)) for column in labels if len(column.levels) > 2)


def _few_holding_half(shares: np.ndarray) -> np.ndarray:
    """Among many subtotals, one row in a hundred that holds half of most columns is a further level."""
    largest = np.argsort(-shares.sum(axis=0))[: shares.shape[1] // 100]
    is_half = (shares[:, largest].cumsum(axis=1) > 0.45).mean(axis=0) >= MOST
    return largest[: is_half.argmax() + 1] if is_half.any() else NO_ROWS


def _holding_half(column: Column, shares: np.ndarray) -> np.ndarray:
    """The rows of a rare label that has half of most columns, as the sum of the other labels would."""
    codes = column.values[:LONG] + 1
    by_level, counts = np.array([np.bincount(codes, share) for share in shares]), np.bincount(codes)
    is_half = ((by_level > 0.495) & (by_level < 0.54)).mean(axis=0) >= MOST
    # Exactly half of two columns of many amounts is no chance, whatever codes and rates stand beside them.
    is_half |= (np.abs(by_level[shares.max(axis=1) < 0.25] - 0.5) < 1e-9).sum(axis=0) > 1
    # One column may split so by chance, but a total also has as many rows as some of its parts.
    is_alike = (np.bincount(counts)[counts] > 1) | (len(shares) > 2)
    halves = np.flatnonzero(is_half & is_alike & (3 * counts <= len(codes) + 1))
    return np.flatnonzero(column.values == halves[0] - 1) if len(halves) else NO_ROWS
