"""Finds totals, means and the like by one test: how unlikely is it that a row matches others by chance?

Evidence is counted in powers of ten. Each number that matches adds as many as it has telling digits, and a
label adds a little, so a firm called Total stays and a mean is found in any language.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import NO_ROWS, SHORT, matches, spread
from linreg_gui.files.spreadsheet.columns.labels import as_series
from linreg_gui.files.spreadsheet.vocabulary import ROW_WORDS
from linreg_gui.model.table import Column, Kind

ENOUGH = 3.6
# Added for a blank label or a gap, and for summing up the whole table from its edge.
BLANK, AT_EDGE = 0.5, 1.6
# Taken off for each number that does not match, as rates do not, and for each place that was tried.
MISMATCH, TRIED = 0.4, 1.2
MOST_COLUMNS, MOST_AT_END, MOST_IN_GROUP, MOST_LEVELS = 16, 10, 400, 4
# A longer table is searched only if a label or a huge row at one end gives cause.
LONG = 20_000


class Rows(NamedTuple):
    numbers: np.ndarray
    # The evidence of each row's labels, and the step between each column's numbers as they are written.
    hints: np.ndarray
    steps: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Rows":
        return Rows(self.numbers[rows], self.hints[rows], self.steps)


def amounts(columns: Sequence[Column]) -> list[np.ndarray]:
    found = (c.values for c in columns[: 8 * MOST_COLUMNS] if c.kind is Kind.NUMBER and not c.is_years)
    return [values for values in found if not np.isnan(values[:SHORT]).all()][:MOST_COLUMNS]


@np.errstate(all="ignore")
def derived_rows(columns: Sequence[Column], sheet_rows: np.ndarray) -> np.ndarray:
    """The positions of the rows that are worked out from others."""
    numbers, n = amounts(columns), len(sheet_rows)
    labels = [c for c in columns if c.is_category or c.unparsed or c.kind is Kind.DATE][:MOST_COLUMNS]
    labels += [c for c in columns[:1] if c.n_missing == 1 and c not in labels]
    hints = _hints(labels, n)
    if not _may_have_any(numbers, hints, bool(labels)):
        return NO_ROWS
    # A row with a date of its own, or with nothing to mark it, is more likely an observation.
    is_dated = np.any([~c.missing for c in labels if c.kind is Kind.DATE], axis=0)
    hints = hints - is_dated * np.select([hints < 1, hints < 2], [2, BLANK]) - (not labels)
    rows = Rows(np.column_stack(numbers), hints, np.array(list(map(_last_place, numbers))))
    after_gap = np.flatnonzero(np.diff(sheet_rows) > 1) + 1
    found = _search(rows, bool(labels), after_gap)
    # A word such as "average" is no evidence if it labels as many rows that are not worked out.
    for column in labels if found.any() else ():
        level = column.values == column.values[found][0]
        if (
            column.is_category
            and level.any()
            and hints[level].min() >= 1
            and 2 * found[level].sum() <= level.sum()
        ):
            found = _search(rows._replace(hints=np.where(level, 0, hints)), True, after_gap)
            break
    for column in columns[:MOST_LEVELS] if n <= LONG else ():
        found[_closing_cycles(rows, column)] = True
    return np.flatnonzero(found)


def _search(rows: Rows, has_labels: bool, after_gap: np.ndarray) -> np.ndarray:
    n = len(rows.hints)
    found, last_subtotal = _outline(rows) if has_labels else (np.zeros(n, dtype=bool), 0)
    _add_ends(
        rows._replace(hints=rows.hints.copy()), found, max(3, n - MOST_AT_END, last_subtotal), after_gap
    )
    return found


def _may_have_any(numbers: list[np.ndarray], hints: np.ndarray, has_labels: bool) -> bool:
    if len(hints) > LONG and hints.max() < 1:
        return any((np.abs(v[[0, -2, -1]]) > 50 * np.fmax.reduce(np.abs(v[1:SHORT]))).any() for v in numbers)
    if has_labels:
        return len(hints) > 2 and bool(numbers)
    return len(hints) > 6 and sum(np.ptp(values) != 0 for values in numbers) > 1


def _outline(rows: Rows) -> tuple[np.ndarray, int]:
    """Which rows are subtotals, under or over their groups, and the last that closes a lowest group."""
    lowest, found = _with_lone(rows, _subtotals(rows)), rows.hints >= ENOUGH
    found[lowest] = True
    if len(found) <= MOST_IN_GROUP:
        found[_but_for_a_part(rows, found)] = True
    for direction in (1, -1) if len(lowest) else (-1,):
        for _ in range(MOST_LEVELS):
            others = np.flatnonzero(~found)[::direction]
            rest = rows.take(others)
            if not len(totals := others[_with_lone(rest, _subtotals(rest))]):
                break
            found[totals] = True
    return found, lowest.max(initial=0)


def _with_lone(rows: Rows, totals: np.ndarray) -> np.ndarray:
    """The total of a group of one only repeats it, so the totals of other groups must vouch for it."""
    if len(totals) < 2:
        return totals
    numbers, ends = np.nan_to_num(rows.numbers), {-1, *totals.tolist()}
    is_repeat = (numbers[1:] == numbers[:-1]).all(axis=1) & (rows.hints[1:] > rows.hints[:-1])
    # A marked row that opens a group and adds nothing to it, as a balance of zero does, goes with them.
    is_opening = (rows.hints > 0) & ~numbers.any(axis=1) & (rows.numbers == 0).any(axis=1)
    for row in np.flatnonzero(np.append(False, is_repeat) | is_opening).tolist():
        ends |= {row} if row - (1 if is_opening[row] else 2) in ends else set()
    return np.array(sorted(ends)[1:])


def _add_ends(rows: Rows, found: np.ndarray, first: int, after_gap: np.ndarray) -> None:
    """Mark the summaries from `first` on, and one in the top row."""
    hints = rows.hints
    # A word that also labels rows among the observations says little at the end.
    for weight in (1, 2):
        if np.count_nonzero((hints[:-1] == weight) & (hints[1:] < 1) & ~found[:-1]) > 1:
            hints[hints == weight] = 0
    hints[after_gap] += BLANK
    # Set apart at the end, and outside the range of the rest, rows are changes or shares.
    if len(after_gap) and (start := after_gap[0]) >= max(8, first) and (hints[start:] >= 0).all():
        found[start:] |= (_share_inside(rows, found, start) < 0.5).all()
    found[_at_end(rows, found, first)] = True
    upwards = rows.take(slice(None, None, -1))
    found[0] |= hints[0] >= 3 or len(_at_end(upwards, found[::-1], len(found) - 1)) > 0


def _hints(labels: Sequence[Column], n: int) -> np.ndarray:
    hints = np.zeros(n)
    for column in labels:
        if 0 < 2 * column.n_missing < n:
            hints = np.maximum(hints, BLANK * column.missing)
        rows = [*column.unparsed] if len(column.levels) <= 5 * LONG else [0, n - 1]
        words = pl.Series([column.text(row) for row in rows]) if rows else as_series(column.levels)
        weights = np.max([matches(words, pattern) * weight for pattern, weight in ROW_WORDS.items()], axis=0)
        if not column.is_category:
            # Where a number or a date belongs, such a word cannot name an observation.
            weights = np.where(weights > (column.kind is not Kind.DATE), 2 * ENOUGH, weights)
        if rows:
            hints[rows] = np.maximum(hints[rows], weights)
        elif weights.any():
            hints = np.maximum(hints, spread(weights, column.values, 0))
    return hints


def _last_place(values: np.ndarray) -> float:
    """Of most of the numbers, as a mean among them may have more decimals."""
    sample = values[:: len(values) // 400 + 1]
    sample = sample[np.abs(sample) > 0]
    fitting = (k for k in range(-3, 10) if 4 * np.count_nonzero(sample.round(k) != sample) <= len(sample))
    place, gaps = 10.0 ** -next(fitting, 10), np.diff(np.unique(sample))
    # On a scale of a few values, such as thirds, many decimals tell nothing.
    return max(place, float(np.median(gaps))) if 0 < 2 * len(gaps) < len(sample) else place


def _as_sum(stated: np.ndarray, total: np.ndarray, n: np.ndarray | int, steps: np.ndarray) -> np.ndarray:
    """Each number's evidence, or NaN if it is not the sum. The terms may have been rounded for display."""
    miss, size = np.abs(stated - total), np.abs(total)
    slack = np.minimum(np.minimum(steps, 1) * np.sqrt(n), size * np.where(steps >= 1, 0.005, 0.02))
    digits = np.log10(size / np.maximum(steps, 2 * miss)).clip(0, 6) * (n > 1)
    return np.where((miss <= slack + 1e-9 * size) & ((n > 0) | (size == 0)), digits, np.nan)


def _as_average(stated: np.ndarray, average: np.ndarray, scatter: np.ndarray) -> np.ndarray:
    """As `_as_sum`, for a statistic that any row might come near."""
    places = [10.0**-k for k in range(7)]
    place = np.select([np.abs(stated / p - np.round(stated / p)) < 1e-6 for p in places], places, 1e-7)
    digits = np.nan_to_num(np.log10(2.5 * scatter / place).clip(0, 6))
    return np.where(np.abs(stated - average) <= place * 0.5001, digits, np.nan)


def _evidence(stated: np.ndarray, digits: np.ndarray, mismatch: float = MISMATCH) -> np.ndarray:
    """A row's, from that of its numbers. There is none unless one matches that is not zero."""
    is_match = ~np.isnan(digits)
    total = np.nansum(digits, axis=-1) - mismatch * (~is_match & ~np.isnan(stated)).sum(axis=-1)
    return np.where((is_match & (stated != 0)).any(axis=-1), total, -np.inf)


def _subtotals(rows: Rows) -> np.ndarray:
    """The rows that each sum, or average, those since the last such row or since the last with a hint."""
    table, hints, steps = rows
    filled, marked = np.nan_to_num(table), np.flatnonzero(hints > 0)
    parts = np.array([filled, filled**2, table == table, filled != 0])
    running = np.pad(parts.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
    after_mark = np.append(0, marked + 1)[np.searchsorted(marked, np.arange(len(table)))]
    hits, strengths, n_covered, start, reach = [], [], 0, 0, 16
    while reach <= MOST_IN_GROUP**2 // 16:
        ends = marked[marked > start] if reach > MOST_IN_GROUP else np.arange(len(table))[start + 1 :][:reach]
        firsts = np.stack([np.full(len(ends), start), np.maximum(start, after_mark[ends])])
        stated, (total, squares, n, n_terms) = table[ends], running[:, None, ends] - running[:, firsts]
        # In 1, 1, 2, 4, 8 every number is the sum of those before it.
        digits = _as_sum(stated, total, n_terms, steps) * (stated != 2 * table[ends - 1])
        is_worded = hints[ends, None] >= 1
        if is_worded.any() or ((np.abs(stated - total / n) < steps) & (n > 2)).all(axis=-1).any():
            as_mean = _as_average(stated, total / n, np.sqrt(squares / n - (total / n) ** 2))
            # With no word for it, a mean must match in every column, and beyond the luck of many tries.
            is_exact = as_mean.sum(axis=-1, keepdims=True) >= ENOUGH + np.log10(MOST_IN_GROUP)
            digits = np.fmax(digits, np.where((is_worded & (n > 1)) | (is_exact & (n > 2)), as_mean, np.nan))
        evidence, reach = _evidence(stated, digits), reach * 25
        for k in np.flatnonzero(evidence.max(axis=0) >= (TRIED - hints[ends]).clip(0))[:1]:
            size = ends[k] - firsts[evidence[:, k].argmax(), k]
            hits.append(ends[k])
            strengths.append(evidence[:, k].max())
            n_covered, start, reach = n_covered + size + 1, ends[k] + 1, 16
    found, strength = np.array(hits, dtype=np.int64), np.array(strengths)
    # Weak matches vouch for each other if their groups make up the table. Their label counts once.
    costs = np.where(hints[found] >= 1, MISMATCH, TRIED)[1:].sum()
    costs += max(0, np.count_nonzero(hints >= 1) - 2 * len(found))
    if 2 * n_covered >= len(table) and strength.sum() + hints[found].max() - costs >= ENOUGH:
        return found
    return found[strength + hints[found] >= ENOUGH + np.log10(1 + len(marked)) + (hints[found] <= 0)]


def _but_for_a_part(rows: Rows, found: np.ndarray) -> list[int]:
    """Subtotals that leave out one row of their group, which is part of the row above it: "of which"."""
    table, hits = np.nan_to_num(rows.numbers), []
    is_part = np.append(False, (table[1:] <= table[:-1]).all(axis=1) & (table[1:] < table[:-1]).any(axis=1))
    total, parts, start = np.zeros(table.shape[1]), dict[bytes, int](), 0
    for i, (row, written) in enumerate(zip(table, table.round(6) + 0.0, strict=True)):
        part = parts.get(((total - row).round(6) + 0.0).tobytes()) if parts else None
        if part is not None and not found[i]:
            n_terms = np.count_nonzero(table[start:i], axis=0) - (table[part] != 0)
            evidence = _evidence(row, _as_sum(row, total - table[part], n_terms, rows.steps))
            hits += [i] if evidence + rows.hints[i] >= ENOUGH + np.log10(len(table) * len(parts)) else []
        if found[i] or i in hits[-1:]:
            total, parts, start = 0 * total, {}, i + 1
            continue
        total = total + row
        if is_part[i] and i > start and row.any():
            parts[written.tobytes()] = i
    return hits


def _closing_cycles(rows: Rows, column: Column) -> np.ndarray:
    """The rows of a last period, such as month 13, if they sum or average those since it last came round."""
    values = np.where(column.missing, np.inf if column.unparsed else -np.inf, column.values)
    ends = np.flatnonzero(values == values.max())
    if len(ends) < 2 or ends[0] == 0 or np.diff(ends).min() < 4 or np.ptp(np.diff(ends)) > ends[1] - ends[0]:
        return NO_ROWS
    # What is the same each time is part of a design, and no result.
    varies = np.ptp(np.nan_to_num(rows.numbers[ends]), axis=0) > 0
    table = rows.numbers[: ends[-1] + 1, varies]
    stated, terms = table[ends], table.copy()
    terms[ends] = np.nan
    parts = np.nan_to_num([terms, terms**2, terms == terms])
    total, squares, n = np.add.reduceat(parts, np.append(0, ends[:-1] + 1), axis=1)
    as_mean = _as_average(stated, total / n, np.sqrt(squares / n - (total / n) ** 2))
    as_sum = _as_sum(stated, total, n, rows.steps[varies]) * (stated != 2 * table[ends - 1])
    typical = np.quantile(_evidence(stated, np.fmax(as_mean, as_sum), 1.5).clip(0), 0.25, method="lower")
    return ends if typical >= max(TRIED, (ENOUGH + TRIED) / len(ends)) else NO_ROWS


def _at_end(rows: Rows, found: np.ndarray, first: int) -> np.ndarray:
    """The last rows, from the first that sums up those above it. What follows is often tax, or a change."""
    for start in range(first, len(found)):
        if rows.hints[start] <= (0 if start > SHORT else -2) and start < len(found) - 1:
            continue
        body, tail = rows.numbers[:start][~found[:start]], rows.take(slice(start, None))
        stated, mean = tail.numbers[0], np.nansum(body, axis=0) / (body == body).sum(axis=0)
        is_near = (np.abs(stated - mean) <= 0.5) | (np.abs(stated) > 1.5 * np.abs(mean))
        is_near |= (stated == np.fmin.reduce(body, initial=np.inf)) | (
            stated == np.fmax.reduce(body, initial=0)
        )
        if len(body) < 3 or (tail.hints[0] <= 0 and 3 * is_near.sum() < np.isfinite(stated).sum()):
            continue
        evidence = np.maximum(_summing_up(tail, body), tail.hints)
        is_hit = found[start:] | (evidence >= ENOUGH)
        if evidence[0] >= ENOUGH or (evidence.max() >= ENOUGH and tail.hints[0] > 0):
            is_odd = ((_share_inside(rows, found, start) <= 0.5) | (tail.hints > 0))[~is_hit]
            is_end = len(is_odd) <= min(len(body) / 2, 2 * is_odd.sum())
            if len(rest := np.flatnonzero(is_end | (evidence >= ENOUGH + AT_EDGE))):
                return start + rest
    return NO_ROWS


def _share_inside(rows: Rows, found: np.ndarray, start: int) -> np.ndarray:
    """Of the numbers of each row from `start` on, the share within the range of the observations above."""
    body, tail = rows.numbers[:start][~found[:start]], rows.numbers[start:]
    low, high = np.fmin.reduce(body, initial=np.inf), np.fmax.reduce(body, initial=-np.inf)
    return ((tail >= low) & (tail <= high)).mean(axis=1)


def _extremes(body: np.ndarray, stated: np.ndarray) -> list[np.ndarray]:
    """The least and greatest of each column. Prices recur, so both must be stated, and be no row's own."""
    ends = [np.fmin.reduce(body), np.fmax.reduce(body)]
    are_stated = all((stated == end).all(axis=1).any() > (body == end).all(axis=1).any() for end in ends)
    return ends if are_stated else []


def _summing_up(rows: Rows, body: np.ndarray) -> np.ndarray:
    """The evidence that each row is a statistic of the body, or the sum of its last rows."""
    stated, hints, steps = rows
    n, total, n_stated = (body == body).sum(axis=0), np.nansum(body, axis=0), (stated == stated).sum(axis=1)
    scatter = np.sqrt(np.nansum((body - total / n) ** 2, axis=0) / (n - 1))
    n_terms = (np.abs(body) > 0).sum(axis=0)
    as_sum = _as_sum(stated, total, n_terms * (n > 2), steps) * (stated != 2 * body[-1])
    as_mean = _as_average(stated, total / n, scatter)
    sums = np.where(_evidence(stated, as_sum) > -np.inf, _evidence(stated, np.fmax(as_sum, as_mean)), -np.inf)
    # Terms may be withheld, or cut from a top ten. A sum over errors is an error.
    is_larger = (len(body) > 4) & (2 * (np.abs(stated) > 0.9 * np.abs(total)).sum(axis=1) > n_stated)
    sums = np.maximum(sums, np.select([is_larger, (n_stated == 0) & (hints > 1)], [1.01, 0.01], -np.inf))
    latest, n_latest = (np.nancumsum(part[:-60:-1], axis=0)[1:, None] for part in (body, np.abs(body) > 0))
    rolling = _evidence(stated, _as_sum(stated, latest, n_latest, steps)).max(axis=0)
    rolling -= np.select([hints > 0, n_stated > 1], [TRIED, 2], np.inf)
    # With no word for it, a statistic must be exact in several columns.
    exact = [as_mean, *(_as_average(stated, value, scatter) for value in (scatter, *_extremes(body, stated)))]
    average = np.where(n_stated > 1, _evidence(stated, np.array(exact), 1.5).max(axis=0) - BLANK, -np.inf)
    if (hints >= 1).any():
        low, median, high = np.nanquantile(np.where(n > 0, body, 0), (0, 0.5, 1), axis=0)
        others = exact + [np.where(stated == value, 0.4, np.nan) for value in (low, median, high, n)]
        average = np.where(
            hints >= 1, _evidence(stated, np.array(others), 1.5).max(axis=0) + AT_EDGE, average
        )
    return hints + np.max([sums + AT_EDGE, average, rolling], 0)
