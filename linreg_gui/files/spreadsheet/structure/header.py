"""Finds where the body starts among the first rows of a sheet, and which rows above it give the names."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from linreg_gui.files.spreadsheet.cell_types import DATE, EMPTY, NUMBER, VALUES, WORD, YEAR
from linreg_gui.files.spreadsheet.patterns import Line, Pattern, digits_of, longest_run
from linreg_gui.files.spreadsheet.vocabulary import UNIT

MOST_DESCRIPTIONS = 12


class SheetHeader(NamedTuple):
    pattern: Pattern
    # The line of names, if there is one, and the lines on either side that also describe the columns.
    names: Line | None
    above: Sequence[Line] = ()
    below: Sequence[Line] = ()


def find_header(lines: list[Line], chosen: Line | None = None) -> SheetHeader:
    """`chosen` is the user's line of names."""
    later = lines if chosen is None else lines[lines.index(chosen) + 1 :]
    run = longest_run(later)
    # Years or IDs over the columns pass for values, so the pattern is taken from further down.
    first = lines.index(run[min(4, len(run) // 2)]) if run else len(lines)
    steps = takewhile(lambda two: two[1] in run or two[1].place - two[0].place == 1, pairwise(lines[first:]))
    alike = [line for _, line in steps if line in run or 2 * line.n_filled > run[-1].n_filled]
    pattern = Pattern(lines[first : first + 1] + alike)
    if not pattern.values:
        pattern = Pattern(later)
        return SheetHeader(pattern, chosen or _first_wide(lines, pattern))
    last = _last_of_header(lines, first, pattern)
    if chosen is None and last is None:
        return SheetHeader(pattern, None)
    block = _block(lines[: (last or 0) + 1], pattern)
    names = chosen or _best_names(block, pattern)
    # The names of the columns of labels may stand lower than those of the values.
    stubs = [line for line in lines[(last or 0) + 1 :][:1] if line.n_values < 1 < line.n_filled]
    under = lines[lines.index(names) + 1 : (last or 0) + 1]
    below = list(takewhile(lambda line: _describes(line, pattern), under))
    below += stubs if below == under and all(_fills_gaps(stub, names) for stub in stubs) else []
    above = [line for line in block if line.place < names.place and chosen is None]
    return SheetHeader(pattern, names, above, below if len(below) <= MOST_DESCRIPTIONS else ())


def _fills_gaps(line: Line, names: Line) -> bool:
    pairs = zip(line.cells, names.cells, strict=False)
    return all(not name or name.endswith(":") for cell, name in pairs if cell)


def is_header(line: Line, pattern: Pattern) -> bool:
    """Whether a line says something about the columns under it, as no observation would."""
    fit = pattern.fit(line)
    if line.n_filled == 1 and line.types[pattern.key] != EMPTY and len(pattern.used) > 1:
        return line.is_comment
    values = {cell for cell, kind in zip(line.cells, line.types, strict=False) if kind in VALUES}
    is_odd = fit.is_labelled and (pattern.is_unlike(line) or len(values) == 1 < line.n_values)
    has_no_units = set(line.cells) - {""} == {"-"} and bool(pattern.labels)
    is_wordy = len(fit.clashing) > fit.agreeing or line.is_comment or has_no_units
    return is_wordy or is_odd or _names_periods(line, pattern) or _numbers_columns(line, pattern)


def _names_periods(line: Line, pattern: Pattern) -> bool:
    """Whether its values are all years, which are in order or unlike the numbers under them."""
    columns = [j for j, kind in enumerate(line.types) if kind in VALUES]
    years = [int(line.cells[j][:4]) for j in columns if line.types[j] == YEAR]
    if not years or 5 * len(years) < 4 * len(columns):
        return False
    steps = {b - a for a, b in pairwise(years)}
    if sum(pattern.types[j] in YEAR + DATE for j in columns) > len(columns) // 3:
        return False
    is_ordered = len(years) > 2 and (min(steps) >= 0 or max(steps) <= 0) and len(steps) <= 1 + len(years) // 4
    sizes = [abs(len(cell) - 4) for j in columns for cell in pattern.under(j) if cell.isdigit()]
    return is_ordered or (line.n_filled > 1 and min(sizes, default=2) > (len(years) == 1))


def _numbers_columns(line: Line, pattern: Pattern) -> bool:
    """Whether it counts the columns, or gives them IDs, which are alike and far longer than their values."""
    columns = [j for j, kind in enumerate(line.types) if kind in NUMBER + YEAR]
    cells = [re.sub(r"^[(-]|\D+$", "", line.cells[j]) for j in columns]
    if len(cells) < 2 or not all(map(str.isdigit, cells)):
        return False
    longest = [max((digits_of(cell)[0] for cell in pattern.under(j)), default=9) for j in columns]
    if len(cells) < 3 or cells not in ([str(n + start) for n in range(len(cells))] for start in (0, 1)):
        return len({(cell[0], len(cell)) for cell in cells}) == 1 and len(cells[0]) > max(3, max(longest) + 1)
    is_misplaced = any(pattern.types[j] != NUMBER for j in columns) or "(1)" in line.cells
    return is_misplaced or pattern.is_unlike(line) or len(cells) > (3 if min(longest) > 1 else 7)


def _last_of_header(lines: list[Line], first: int, pattern: Pattern) -> int | None:
    """The position of the line that the body stands under, which is no mere interruption of the body."""
    last, has_rows = None, False
    for i in range(first - 1, -1, -1):
        line = lines[i]
        if is_header(line, pattern):
            if last is None or (has_rows and lines[i + 1].n_filled > 1 and not _is_detail(line, pattern)):
                last, has_rows = i, False
            elif not has_rows:
                break
        elif last is not None and line.n_filled > 1:
            fit = pattern.fit(line)
            if fit.clashing or line.n_values < max(1, len(pattern.values) / 2) or _is_detail(line, pattern):
                break
            has_rows = True
    if last is not None and not (lines[last].n_values and _is_detail(lines[last], pattern)):
        return last
    # With nothing else to be the names, any word over a number will do, unless its row looks measured.
    top = _first_wide(lines, pattern)
    fit = pattern.fit(top)
    is_measured = any(re.search("[0-9][.,][0-9]", cell) for cell in top.cells) and not fit.is_labelled
    is_named = (
        fit.clashing and not is_measured and top not in pattern.lines
    ) or top.n_values < 1 < top.n_filled
    return lines.index(top) if is_named else None


def first_observation(lines: list[Line], pattern: Pattern) -> Line:
    """In a table with no names, which may still have a line of figures about it, such as a station's."""
    longest = {j: max(digits_of(cell)[0] for cell in pattern.under(j)) for j in pattern.values}
    for line in lines:
        fit = pattern.fit(line)
        n_longer = sum(
            digits_of(line.cells[j])[0] > n + 1 for j, n in longest.items() if line.types[j] in VALUES
        )
        is_short = 2 * len(line.cells) < len(pattern.lines[0].cells) if pattern.lines else False
        if fit.agreeing > max(len(fit.clashing), 3 * n_longer) and not is_short:
            return line
    return lines[0]


def _first_wide(lines: list[Line], pattern: Pattern) -> Line:
    wide = (line for line in lines if 2 * line.n_filled > pattern.width and not _is_detail(line, pattern))
    return next(wide, lines[0])


def _is_detail(line: Line, pattern: Pattern) -> bool:
    """As `Site:, Kew` or `Samples, 20` is above a wider table."""
    is_pair = line.n_filled <= 2 < pattern.width and line.types[pattern.key] != EMPTY
    return is_pair or line.first.endswith(":")


def _block(lines: list[Line], pattern: Pattern) -> list[Line]:
    """The last of the lines, and those before it that are of the same header."""
    block = lines[-1:]
    for i in range(len(lines) - 2, -1, -1):
        line, before = lines[i], lines[max(0, i - 1)]
        types = [line.types[j] for j in pattern.values]
        has_company = line.place - before.place == 1 and before.n_filled > max(1, pattern.width / 2)
        is_named = any(_n_names(other, pattern.values) > 0.7 * len(pattern.values) for other in block)
        is_apart = block[0].place - line.place > 1 and is_named and not (has_company and len(block) > 2)
        is_title = line.n_filled == 1 and line.types[pattern.key] != EMPTY and not has_company
        is_record = is_named and types.count(WORD) > 1 and types.count(NUMBER) > 1
        if is_apart or is_title or is_record:
            break
        block.insert(0, line)
        # Three rows like those of the body are the end of another table.
        if len(block) > 3 and all(_is_observation(other, pattern) for other in block[:3]):
            return block[3:]
    return block


def _is_observation(line: Line, pattern: Pattern) -> bool:
    fit = pattern.fit(line)
    return 2 * line.n_values >= len(pattern.values) and not fit.clashing and not is_header(line, pattern)


def _n_names(line: Line, columns: Sequence[int], types: str = WORD) -> int:
    return len({line.cells[j] for j in columns if line.types[j] in types})


def _is_units(line: Line, pattern: Pattern) -> bool:
    cells = [line.cells[j] for j in pattern.values[pattern.is_timed :] if line.types[j] == WORD]
    return 2 * sum(bool(re.fullmatch(UNIT, cell)) for cell in cells) > len(cells)


def _best_names(block: list[Line], pattern: Pattern) -> Line:
    """The first of the lines that tell the most columns apart."""
    longest = max(len(line.cells) for line in pattern.lines)
    series = [j for j in pattern.values if j != pattern.key]
    # Offices list what each series is, and then its unit, its dates and its ID.
    for line in block if len(block) > 2 < len(pattern.used) and pattern.is_timed else ():
        is_full = all(line.types[j] == WORD for j in series) and _n_names(line, series) > (len(series) > 1)
        if is_full and line.n_filled <= longest and not line.is_comment and not _is_detail(line, pattern):
            return line

    def rank(line: Line) -> tuple[float, int, bool]:
        n = max(_n_names(line, pattern.values), 0.9 * _n_names(line, pattern.values, WORD + YEAR + DATE))
        n -= max(0, line.n_filled - longest - line.is_comment)
        is_last = line == block[-1]
        is_poor = _is_units(line, pattern) or line.first.endswith(":") or (line.is_comment and not is_last)
        n_labels = 0 if "?" in "".join(line.cells) else _n_names(line, pattern.labels)
        # Details above a table of two columns look just like its names.
        return n / (1 + 2 * is_poor), n_labels, is_last and len(pattern.values) == pattern.width == 2

    return max(block, key=rank)


def _describes(line: Line, pattern: Pattern) -> bool:
    """False of an observation with no values, which has a label and at most one word, such as absent."""
    fit = pattern.fit(line)
    has_label = any(line.types[j] == WORD for j in pattern.labels) and not fit.is_labelled
    if not has_label or line.n_values or line.is_comment or 2 * line.n_filled < pattern.width + 1:
        return True
    is_varied = len(set(fit.clashing)) > 1 or "?" in "".join(line.cells)
    return not fit.agreeing and (is_varied or _is_units(line, pattern))
