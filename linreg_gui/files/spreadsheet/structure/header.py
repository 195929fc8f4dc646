"""Scores each line above the body as the row of names, and finds the other rows of the same header."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from linreg_gui.files.spreadsheet.cell_types import EMPTY, VALUES, WORD
from linreg_gui.files.spreadsheet.lines import Line
from linreg_gui.files.spreadsheet.patterns import IS_MEASURED, Pattern, longest_run
from linreg_gui.files.spreadsheet.vocabulary import DATE_NAME, UNIT

MOST_DESCRIPTIONS = 12
# Perfect names score 1, and having no names scores this.
UNNAMED = 0.15
# Added for each line between the names and the body. A description that has a label is plainly one.
OBSERVATION, DESCRIPTION, LABELLED, OTHER_LINE = 1, 0.01, 0.04, -0.08


class SheetHeader(NamedTuple):
    pattern: Pattern
    # The line of names, if there is one, and the lines on either side that also describe the columns.
    names: Line | None
    above: Sequence[Line] = ()
    below: Sequence[Line] = ()


def find_header(lines: list[Line], chosen: Line | None = None) -> SheetHeader:
    """`chosen` is the user's line of names."""
    pattern = _body_of(lines if chosen is None else lines[lines.index(chosen) + 1 :])
    if not pattern.values:
        return SheetHeader(pattern, chosen or _first_wide(lines, pattern))
    top = lines[: lines.index(pattern.lines[0])]
    if (names := chosen or _best_names(top, pattern)) is None:
        return SheetHeader(pattern, None)
    at = top.index(names)
    above = [] if chosen else _headings(top[: at + 1], pattern)
    return SheetHeader(pattern, names, above, _descriptions(top[at:], pattern))


def _body_of(lines: list[Line]) -> Pattern:
    """Years or IDs over the columns pass for values, so the pattern is taken from further down the run."""
    run = longest_run(lines)
    return Pattern(run[min(4, len(run) // 2) :] or lines)


def _first_wide(lines: list[Line], pattern: Pattern) -> Line:
    wide = (line for line in lines if 2 * line.n_filled > pattern.width and not pattern.is_detail(line))
    return next(wide, lines[0])


def _best_names(top: list[Line], pattern: Pattern) -> Line | None:
    """The line that names the columns best and leaves the least unexplained between itself and the body."""
    first = _first_wide(top or [*pattern.lines], pattern)
    best, most, between = None, UNNAMED, 0.0
    for line, under in reversed(list(pairwise([*top, pattern.lines[0]]))):
        quality = naming(line, pattern) * _may_be_names(line, pattern, line is first)
        if not quality and pattern.is_observation(line):
            # Other names in the midst of the body would be unexplained.
            between += OBSERVATION * (0.1 if under is best and under.cells != first.cells else 1)
            best, most = (None, between + UNNAMED) if between + UNNAMED > most else (best, most)
            continue
        between += OTHER_LINE * (under.place - line.place > 1)
        # Details above a table of two columns look just like its names.
        quality *= 1.2 if pattern.width == len(pattern.values) == 2 and pattern.is_observation(under) else 1
        best, most = (line, between + quality) if quality and between + quality >= most else (best, most)
        is_about = _is_about_columns(line, pattern)
        between += DESCRIPTION + LABELLED * pattern.is_labelled(line) if is_about else OTHER_LINE
    return best


def _may_be_names(line: Line, pattern: Pattern, is_first: bool) -> bool:
    """Most files start with their names, so there one word over values will do, unless beside decimals."""
    if WORD not in line.types:
        return pattern.fit(line) <= -line.n_values / 2 or pattern.fit(line) < 0 < pattern.n_ordinals(line)
    bar = IS_MEASURED if is_first and min(pattern.weights(line)) < 0 else 0
    return pattern.fit(line) < bar or (is_first and not line.n_values)


def naming(line: Line, pattern: Pattern) -> float:
    """From 0 to about 1, how many of the columns the line covers, and how many it tells apart."""
    if _is_title(line, pattern) and len(pattern.used) > 1:
        return 0
    # Over a column of dates stands its name, or else a label for the line, such as Unit.
    columns = pattern.used[pattern.is_timed :] or pattern.used
    words, values = line.under(columns, WORD), line.under(columns, VALUES)
    n_names = (len(words) + len(set(words)) + 0.6 * (len(values) + len(set(values)))) / 2
    share = max(0, n_names - max(0, line.n_filled - pattern.length - line.is_comment)) / len(columns)
    share += 0.2 * bool(pattern.is_timed and re.search(DATE_NAME, "".join(line.under([pattern.key], WORD))))
    doubts = (line.cells[0].endswith(":"), pattern.is_detail(line), _reads_on(line, pattern), _asks(line))
    return share / 2 ** sum(doubts) / (3 if _is_units(line, pattern) else 1)


def _is_title(line: Line, pattern: Pattern) -> bool:
    return line.n_filled == 1 and line.types[pattern.key] != EMPTY


def _asks(line: Line) -> bool:
    return "?" in "".join(line.cells)


def _reads_on(line: Line, pattern: Pattern) -> bool:
    """Whether it is a sentence that happens to hold the separator."""
    return line.is_spaced and not pattern.lines[0].is_spaced


def _is_units(line: Line, pattern: Pattern) -> bool:
    cells = line.under(pattern.values[pattern.is_timed :], WORD)
    return 2 * sum(bool(re.fullmatch(UNIT, cell)) for cell in cells) > len(cells)


def _is_about_columns(line: Line, pattern: Pattern) -> bool:
    return not (_is_title(line, pattern) or line.is_comment or _reads_on(line, pattern))


def _headings(top: list[Line], pattern: Pattern) -> list[Line]:
    """The lines straight above the last that are of the same header, or a row apart from poor names."""
    reach = 1 + (naming(top[-1], pattern) < 0.6)
    near = takewhile(lambda two: two[0].place - two[1].place <= reach, pairwise(reversed(top)))
    lines = takewhile(lambda line: _is_about_columns(line, pattern), (line for _, line in near))
    return [
        line for line in lines if ":" not in line.first and not (pattern.is_detail(line) and line.n_values)
    ][::-1]


def _descriptions(top: list[Line], pattern: Pattern) -> list[Line]:
    """The lines under the first that say more about the columns. A group's heading may follow them."""
    below = list(takewhile(lambda line: _describes(line, top[0], pattern), top[1:]))
    while below and not (_is_about_columns(below[-1], pattern) or below[-1].is_comment):
        below.pop()
    return below if len(below) <= MOST_DESCRIPTIONS else []


def _describes(line: Line, names: Line, pattern: Pattern) -> bool:
    """False of an observation with no values, which has a label and at most one word, such as absent."""
    if line.n_values or pattern.is_labelled(line) or line.is_comment:
        # A word such as Pending may stand for the date of an observation, whose labels tell it.
        has_label = any(pattern.types[j] == line.types[j] == WORD for j in pattern.used)
        return pattern.fit(line) < 0 and not (has_label and IS_MEASURED in pattern.weights(line))
    words = line.under(pattern.values, WORD)
    labels = [j for j in pattern.used if pattern.types[j] == line.types[j] == WORD]
    # The names of the columns of labels may stand lower than those of the values.
    if all(j >= len(names.cells) or names.cells[j][-1:] in ":" for j in labels):
        return bool(words or labels or "-" in line.cells)
    is_varied = len(set(words)) > 1 or _asks(line) or 0 < 2 * len(words) < len(pattern.values) - 1
    return max(pattern.weights(line)) <= 0 and (is_varied or _is_units(line, pattern))


def first_observation(lines: list[Line], pattern: Pattern) -> Line:
    """In a table with no names, which may still have a line of figures about it, such as a station's."""
    fitting = (line for line in lines if pattern.fit(line) > 0 and 2 * len(line.cells) >= pattern.length)
    return next(fitting, lines[0])
