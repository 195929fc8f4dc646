"""Finds the row of names among the first rows of a sheet, and what else stands above the data."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from linreg_gui.files.spreadsheet.cells import Row
from linreg_gui.files.spreadsheet.vocabulary import CURRENCY, DEFUSED, MEASURE, is_date, is_value, is_word
from linreg_gui.source import column_letters

# This many rows in a row with values in the same column are data, not details of the export.
RUN = 3
_DETAIL = re.compile(
    r"#.*|.*:|(?:title|source|report|author|operator|export|generated|created|printed|last updated)\b.*",
    re.IGNORECASE,
)
_UNIT = re.compile(
    rf"[(\[].*[)\]]|(?:in )?(?:{CURRENCY}|{MEASURE}|%|[µμnkM]?(?:m|g|s|l|L|V|A|W|N|J|Pa|Hz|mol)"
    r"|ms|min|sec|h|t|hrs?|hours|days|years|yrs?|ha|K|ppm|bar|psi|ft|in|pcs|units?|count|deg ?[CF]?"
    rf"|ST|[Nn]umber|[Pp]er ?cent|Anzahl|Prozent|'?000s|[*x×] ?1[., ]?000(?: (?:{CURRENCY}))?)"
    r"[²³23]?(?:/\S+)?"
)
_SERIES_DETAIL = re.compile(r"series .*|.*notes?|.*release.*|units?|source|frequency|.*code")
_RULE = re.compile(r"(?=.*?[-=_]{3})[-=_:+ ]++")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


@dataclass(frozen=True)
class SheetHeader:
    """Positions among the rows given."""

    # None if the table has no row of names.
    names_row: int | None
    # Rows under the names that describe the columns: units, or a survey's questions.
    described: tuple[int, ...]
    data_row: int


def n_filled(row: Row) -> int:
    return len(row) - row.count("")


def first_cell(row: Row) -> str:
    return next(filter(None, row), "")


def is_rule(row: Row) -> bool:
    return any(row) and all(_RULE.fullmatch(cell) for cell in row if cell)


def usual_width(rows: list[Row]) -> int:
    counts = sorted(n for row in rows if (n := n_filled(row)))
    wide = [n for n in counts if n > 1]
    counts = wide if len(wide) > 1 or len(counts) < RUN else counts
    return counts[len(counts) * 2 // 3] if counts else 0


def could_be_table(row: Row) -> bool:
    """False of a title, a comment and an empty row."""
    return (n_filled(row) > 1 and not row[0].startswith("# ")) or is_value(first_cell(row))


def value_columns(rows: list[Row]) -> list[int]:
    """The columns that hold more numbers, dates and booleans than words."""
    balance: Counter[int] = Counter()
    for row in rows[:40]:
        for j, cell in enumerate(row):
            balance[j] += is_value(cell) - is_word(cell)
    return sorted(j for j, lead in balance.items() if lead > 0)


def find_heading(rows: list[Row], names_row: int | None = None) -> SheetHeader:
    """`names_row` is the user's choice, if any, with -1 for a table without names."""
    if names_row != -1 and (series := _series_heading(rows)) and names_row in (None, series.names_row):
        return series
    width = usual_width(rows)
    start = _first_data_row(rows, width, 0 if names_row is None else names_row + 1)
    values = [] if start is None else value_columns([row for row in rows[start:] if any(row)][:12])
    if names_row == -1:
        return SheetHeader(None, (), 0)
    if names_row is None and start is None:
        names_row = next((i for i, row in enumerate(rows) if 2 * n_filled(row) > width), 0)
        if rows and all(is_value(cell) for cell in rows[names_row] if cell):
            return SheetHeader(None, (), names_row)
    elif names_row is None and start is not None:
        names_row = _names_row(rows, start, values, width)
        if names_row is None:
            while start and any(map(is_value, rows[start - 1])) and 2 * n_filled(rows[start - 1]) > width:
                start -= 1
            return SheetHeader(None, (), start)
    assert names_row is not None
    described: list[int] = []
    for i in range(names_row + 1, min(start or 0, names_row + 4)):
        if not _describes(rows[i], values) and not any('"ImportId"' in c for r in rows[i : i + 2] for c in r):
            break
        described.append(i)
    under = names_row + 1 + len(described)
    if _counts_columns(rows[under : under + RUN]):
        described.append(under)
    return SheetHeader(names_row, tuple(described), names_row + 1 + len(described))


def _series_heading(rows: list[Row]) -> SheetHeader | None:
    """Time series as statistics offices list them: names, labelled rows about each series, then periods."""
    start = next((i for i, row in enumerate(rows) if row and _is_period(row[0])), 0)
    labels = [row[0].lower() if row else "" for row in rows[:start]]
    is_about_series = {"unit", "units"} & set(labels[1:]) and any(map(_SERIES_DETAIL.fullmatch, labels[-1:]))
    if not is_about_series or not all(labels[1:]):
        return None
    named = len(rows[0]) == len(rows[start]) and all(map(is_word, rows[0][1:]))
    return SheetHeader(0, tuple(range(1, start)), start) if named else None


def _is_period(cell: str) -> bool:
    return is_date(cell) or re.fullmatch(r"(?:18|19|20)[0-9]{2}(?: \w{2,3})?", cell) is not None


def _first_data_row(rows: list[Row], width: int, top: int) -> int | None:
    filled = [i for i in range(top, len(rows)) if any(rows[i])]
    for k, i in enumerate(filled):
        run = [rows[i] for i in filled[k : k + RUN]]
        if len(run) < RUN and k and len(filled) > 2 * RUN:
            break
        if not any(all(map(is_value, column)) for column in zip(*run, strict=False)):
            continue
        pairs = [n_filled(row) <= 2 and is_word(first_cell(row)) for row in run]
        if pairs[0] and _DETAIL.fullmatch(first_cell(run[0])) and not _alike(run[0], run[-1]):
            continue
        if n_filled(run[0]) <= 2 < width and (pairs[0] or n_filled(run[0]) == 1):
            # Pairs such as `Samples, 20` above a wider table are details, unless they have their own names.
            above = [n_filled(row) for row in rows[max(0, i - 2) : i]]
            headed = above[-1:] == [2] and above[:-1] != [2] and not any(map(is_value, rows[i - 1]))
            if not (headed and all(n_filled(row) == 2 for row in run)):
                continue
        return i
    return None


def _alike(row: Row, other: Row) -> bool:
    """Whether two labels start alike, as `Report 1` and `Report 3` do. Comments are no labels."""
    first, second = first_cell(row), first_cell(other)
    return not first.startswith("# ") and (first[:1] == second[:1] == "#" or first[:4] == second[:4])


def _names_row(rows: list[Row], start: int, values: list[int], width: int) -> int | None:
    below = [row for row in rows[start + 1 :] if any(row)][:12]
    best: int | None = None
    for i, row in enumerate(rows[:start]):
        words = sum(map(is_word, _at(row, values)))
        n_values = sum(map(is_value, _at(row, values)))
        could_be = (words >= max(n_values, 1) and not is_rule(row)) or (
            n_values > 1 and names_periods(row, below)
        )
        # A lone cell is a title, unless it sits directly on a table so narrow that it may name a column.
        wide = n_filled(row) > 1 or width == 1 or (i == start - 1 and (width == 2 or not row[0]))
        wide &= not (n_values and n_filled(row) == 2 < width and _DETAIL.fullmatch(first_cell(row)))
        if could_be and wide and (best is None or _overrules(rows, i, best, values)):
            best = i
    if names_periods(rows[start], below) and (best is None or n_filled(rows[best]) < n_filled(rows[start])):
        return start
    narrow = best is not None and 2 * n_filled(rows[best]) <= n_filled(rows[start])
    if (best is None or narrow) and any(map(is_word, first := _at(rows[start], values))):
        # Numbers can be names, as doses are, but then a word for the rows comes before them.
        return None if best is None and is_value(first[0]) and _has_fractions(first) else start
    if best is None and start and n_filled(rows[start - 1]) > 1 and not any(map(is_value, rows[start - 1])):
        return start - 1
    return best


def _has_fractions(cells: Row) -> bool:
    return any(is_value(cell) and re.search("[0-9][.,][0-9]", cell) for cell in cells)


def _at(row: Row, columns: list[int]) -> Row:
    return [row[j] if j < len(row) else "" for j in columns]


def _overrules(rows: list[Row], later: int, earlier: int, values: list[int]) -> bool:
    """Whether the later of two rows of words holds the names, the earlier being a title or group names."""
    row, above = rows[later], rows[earlier]
    width, width_above = n_filled(row), n_filled(above)
    distinct, distinct_above = len(set(row) - {""}), len(set(above) - {""})
    if any('"ImportId"' in cell for r in rows[later : later + 2] for cell in r) or _is_units(row, values):
        return False
    if row == above or _heads_data(rows[earlier:later]):
        return False
    if not all(map(any, rows[earlier:later])):
        return width >= width_above or 2 * width > usual_width(rows[later:])
    if _DETAIL.fullmatch(first_cell(above)) and (width_above <= 2 or above[0].startswith("#")):
        return width >= width_above
    if width_above > max(map(len, rows[later:])) or (
        any(map(is_value, above)) and distinct >= distinct_above
    ):
        return True
    if any(map(_is_question, row)) and len(set(_at(above, values)) - {""}) == len(values):
        return False
    if distinct > distinct_above or (width > width_above and "" in _at(above, values)):
        return True
    all_named = len(values) == width == distinct and all(map(is_word, _at(row, values)))
    return width == 2 and all_named


def _is_question(cell: str) -> bool:
    return len(cell.split()) > 3 or cell.endswith("?")


def _heads_data(rows: list[Row]) -> bool:
    """Whether the first row has two rows of data under it, each with more than the one value of a detail."""
    return len(rows) > 2 and all(sum(map(is_value, row)) > 1 for row in rows[1:3])


def _is_units(row: Row, values: list[int]) -> bool:
    cells = [cell for cell in _at(row, values) if is_word(cell)]
    units = [cell for cell in cells if _UNIT.fullmatch(cell)]
    return 2 * len(units) > len(cells)


def _describes(row: Row, values: list[int]) -> bool:
    cells = _at(row, values)
    if any(map(is_value, cells)):
        return False
    words = [cell for cell in cells if is_word(cell)]
    no_units = set(row) - {""} == {"-"}
    # One word repeated, such as absent, is data if the row has a label.
    varied = len(set(words)) > 1 or (bool(words) and not row[0] and n_filled(row) == len(words))
    return is_rule(row) or no_units or _is_units(row, values) or varied or any(map(_is_question, words))


def _counts_columns(rows: list[Row]) -> bool:
    """Whether the first row numbers the columns, as in official tables: in brackets, or even over labels."""
    cells = [cell for row in rows[:1] for cell in row if cell]
    if len(cells) < 3 or [cell.strip("()") for cell in cells] != [str(n + 1) for n in range(len(cells))]:
        return False
    return len(rows) == RUN and all(is_word(first_cell(row)) or cells[0] == "(1)" for row in rows[1:])


def names_periods(row: Row, below: list[Row]) -> bool:
    """Whether the row's values are years, dates or a count 0, 1, 2 that name the columns under them."""
    columns = [j for j, cell in enumerate(row) if is_value(cell)]
    cells, under = _at(row, columns), [cell for other in below for cell in _at(other, columns) if cell]
    if not columns or len(under) < RUN - (len(columns) > 1) or len(set(cells)) < len(cells):
        return False
    if all(map(is_date, cells)):
        return len(cells) > 1 and not any(map(is_date, under))
    if not all(cell.isascii() and cell.isdigit() and len(cell) < 5 for cell in cells):
        return False
    numbers = list(map(int, cells))
    steps = {b - a for a, b in pairwise(numbers)}
    if all(1800 <= number <= 2100 for number in numbers) and numbers in (
        sorted(numbers),
        sorted(numbers)[::-1],
    ):
        like_years = sum(bool(re.fullmatch(r"(?:18|19|20)[0-9]{2}", cell)) for cell in under)
        if len(cells) == 1:
            alike = any(re.fullmatch("[0-9]{3,4}", cell) for cell in under)
            return not alike and all(is_word(cell) for cell in row if cell and cell != cells[0])
        return 2 * like_years < len(under) and (steps in ({1}, {-1}) or len(cells) > 2 or not like_years)
    return numbers[0] <= 1 and steps == {1} and len(cells) > 2 and not any(map(str.isdigit, under))


def tidy(name: str) -> str:
    name = re.sub(DEFUSED, r"\1", name)
    return " ".join(unicodedata.normalize("NFC", name).translate(_INVISIBLE).split())


def without_framing(names: Row, below: list[Row]) -> Row:
    """The names without a comment sign before them, or a separator after them that the rows also have."""
    longest = max(map(len, below), default=0)
    if names[:1] == ["#"] and len(names) == longest + 1:
        return names[1:]
    return names[:-1] if names[-1:] == [""] and longest > len(names) else names


def with_group_names(names: Row, above: Row) -> Row:
    """Names that are missing or repeated, completed from the row of group names over them."""
    if n_filled(above) < 2 and (not any(above) or above[0]):
        return names
    counts, group, completed = Counter(names), "", []
    for j, name in enumerate(names):
        own = above[j] if j < len(above) else ""
        group = own or group
        completed.append(own if not name else f"{group} {name}".strip() if counts[name] > 1 else name)
    return completed


def distinct_names(names: Row, positions: list[int]) -> Row:
    """A name for each column: its own, its letter if it has none, or its own and a count if that is taken."""
    taken, seen, result = set(names), Counter[str](), []
    for name, position in zip(names, positions, strict=True):
        base = name or f"Column {column_letters(position)}"
        seen[base] += 1
        final = base
        if seen[base] > 1 or (not name and base in taken):
            while (final := f"{base} ({max(seen[base], 2)})") in taken:
                seen[base] += 1
        taken.add(final)
        result.append(final)
    return result
