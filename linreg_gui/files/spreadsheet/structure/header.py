"""Scores each line above the body as the row of names, and finds the headings over it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile
from math import inf
from statistics import median_high
from typing import NamedTuple

from linreg_gui.files.spreadsheet.cell_types import DATE, EMPTY, GAP, NUMBER, VALUES, WORD
from linreg_gui.files.spreadsheet.cells import Row
from linreg_gui.files.spreadsheet.lines import Line, padded
from linreg_gui.files.spreadsheet.ordinals import count_up
from linreg_gui.files.spreadsheet.patterns import AGREES, CLASHES, IS_MEASURED, Pattern, longest_run

from .descriptions import descriptions, is_units

MOST_HEADINGS = 4
# Perfect names score 1, and having no names scores this.
UNNAMED = 0.15
# What a year or a number is worth as a name, and what a name such as Date adds over dates.
VALUE_AS_NAME, NAMES_DATES = 0.6, 0.2
# Added for each line between the names and the body. Over dates, a description may have a label.
OBSERVATION, DESCRIPTION, LABELLED, OTHER_LINE = 1, 0.01, 0.05, -0.08
# An observation counts for less if it leaves other names unexplained in the midst of the body.
ABOVE_OTHER_NAMES = 0.1
# What multiplies the score of names: each sign that they are a sentence, being units, and `_nearness`.
AS_SENTENCE, AS_UNITS, STANDS_LAST = 1 / 2, 1 / 3, 1.2
# Names that score less may have more of their header a row apart.
POOR_NAMES = 0.6
# A list in one cell must have names for this share of the columns.
MOST_NAMED = 0.8
_ID = re.compile(r"[A-Za-z]*[0-9]{6,}[A-Za-z]*")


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
        first = chosen or _first_wide(lines, pattern)
        return SheetHeader(
            pattern, first, below=descriptions(first, lines[lines.index(first) + 1 :], pattern)
        )
    top = lines[: lines.index(pattern.lines[0])]
    if (names := chosen or _best_names(top, pattern)) is None:
        top = [_unpacked(line, pattern) for line in top]
        if (names := _best_names(top, pattern)) is None:
            return SheetHeader(pattern, None)
    at = top.index(names)
    above = [] if chosen else _headings(top[: at + 1], pattern)
    return SheetHeader(pattern, names, above, descriptions(names, top[at + 1 :], pattern))


def _unpacked(line: Line, pattern: Pattern) -> Line:
    """Names may be listed in one cell, as a quoted comment or with another separator than the rows have."""
    parts = re.split("[,;]", line.first.strip(",;"))
    is_list = line.n_filled == 1 and max(3, MOST_NAMED * pattern.length) <= len(parts) <= pattern.length
    return Line.of(line.place, padded([part.strip() for part in parts], pattern.length)) if is_list else line


def _body_of(lines: list[Line]) -> Pattern:
    """Years or IDs over the columns pass for values, so the pattern is taken from further down the run."""
    run = longest_run(lines)
    # An instrument's settings, one to a line, may run straight into its readings.
    length = median_high(len(line.cells) for line in run) if run else 0
    run = list(dropwhile(lambda line: 2 * len(line.cells) <= length, run))
    return Pattern(_among_strays(run, lines) or run[min(4, len(run) // 2) :] or lines)


def _among_strays(run: list[Line], lines: list[Line]) -> list[Line]:
    """The lines of a table of words, if values only stand here and there in it, or as years over it."""
    width = min((line.n_filled for line in run), default=0)
    if width < 2 or sum(under.place == line.place + 1 for line, under in pairwise(run)) > 1:
        return []
    wordy = [line for line in lines if line.n_filled >= width and not line.n_values]
    n_others = sum(line.n_filled >= width for line in lines) - len(wordy)
    return wordy if len(wordy) > 2 * (n_others + 1) else []


def _first_wide(lines: list[Line], pattern: Pattern) -> Line:
    wide = (line for line in lines if 2 * line.n_filled > pattern.width and not pattern.is_detail(line))
    return next(wide, lines[0])


def _best_names(top: list[Line], pattern: Pattern) -> Line | None:
    """The line that names the columns best and leaves the least unexplained between itself and the body.

    The rivals are scored from the body upwards. Having no names is a rival at each observation.
    """
    first = _first_wide(top or [*pattern.lines], pattern)
    qualities = _qualities(top, first, pattern)
    best, most, between = None, UNNAMED, 0.0
    for line, under in reversed(list(pairwise([*top, pattern.lines[0]]))):
        if not qualities[line.place] and pattern.is_observation(line):
            is_amid_body = under is best and under.cells != first.cells
            between += ABOVE_OTHER_NAMES if is_amid_body else OBSERVATION
            rival, score = None, between + UNNAMED
        else:
            between += OTHER_LINE * min(1, under.place - line.place - 1)
            rival, score = line, between + (qualities[line.place] or -inf) * _nearness(under, pattern)
            between += _as_explained(line, pattern, has_names_under=best is not None)
        if score >= most:
            best, most = rival, score
    return best


def _qualities(top: list[Line], first: Line, pattern: Pattern) -> dict[int, float]:
    """How well each line names the columns, by its place, or 0 if it cannot."""
    # Among many details, the last is one more, and not names for too few columns.
    details = {
        line.place for line in top if pattern.is_detail(line) and line.n_filled < max(4, pattern.width)
    }
    barred = details if len(details) > MOST_HEADINGS else set()
    able = (line for line in top if line.place not in barred and _may_be_names(line, pattern, line is first))
    return defaultdict(float, {line.place: naming(line, pattern) for line in able})


def _nearness(under: Line, pattern: Pattern) -> float:
    """Details above a table of two columns look just like its names, which stand last."""
    return STANDS_LAST if pattern.width == len(pattern.values) == 2 and pattern.is_observation(under) else 1


def _as_explained(line: Line, pattern: Pattern, has_names_under: bool) -> float:
    """What a line adds to names above it, if it can be a row of their header."""
    if pattern.is_title(line) or _is_preamble(line, pattern):
        return OTHER_LINE if has_names_under else 0
    return LABELLED if pattern.is_undated(line) else DESCRIPTION


def _is_preamble(line: Line, pattern: Pattern) -> bool:
    """Details such as `From, 1 May, Balance, 20.5` mix types, where a header has one for every column."""
    is_mixed = line.under(pattern.used[1:], WORD) and line.under(pattern.used[1:], NUMBER + DATE)
    return bool(is_mixed) or line.is_comment or pattern.reads_on(line)


def _may_be_names(line: Line, pattern: Pattern, is_first: bool) -> bool:
    """Most files start with their names, so there one word over values will do, unless beside decimals."""
    if WORD not in line.types:
        return _may_be_numbered(line, pattern, is_first)
    fit, weights = pattern.fit(line), pattern.weights(line)
    n_clashing = weights.count(CLASHES)
    if not is_first:
        return fit < 0 and weights.count(IS_MEASURED) <= n_clashing
    # An observation gives one reason for its gaps, and not a different word for each.
    if not line.n_values or pattern.is_labelled(line) or len(set(line.under(pattern.values, WORD))) > 3:
        return True
    # Words that come nowhere else may stand beside a year, though some counts under it look like years too.
    return fit < (IS_MEASURED if n_clashing else 0 if NUMBER in line.types else AGREES)


def _may_be_numbered(line: Line, pattern: Pattern, is_first: bool) -> bool:
    fit = pattern.fit(line)
    if is_first and pattern.is_timed and pattern.lacks_key(line):
        return fit <= 0 and line.n_values > 1
    return fit <= -line.n_values / 2 or fit < 0 < pattern.n_ordinals(line)


def naming(line: Line, pattern: Pattern) -> float:
    """From 0 to about 1, how many of the columns the line covers, and how many it tells apart."""
    names_dates = pattern.names_dates(line)
    if pattern.is_title(line) and len(pattern.used) > 1:
        return NAMES_DATES if names_dates and line.first.isalpha() else 0
    # Over a column of dates stands its name, or else a label for the line, such as Unit.
    columns = pattern.undated(pattern.used) or pattern.used
    # A column may be called Missing.
    words = line.under(columns, WORD)
    words += filter(str.isalpha, line.under(columns, GAP)) if WORD in line.types else ()
    # A long ID says as little as a number does.
    ids = [word for word in words if _ID.fullmatch(word)]
    values = line.under(columns, VALUES)
    n_names = _n_names(words) + VALUE_AS_NAME * _n_names(values + ids) - _n_names(ids)
    # Numbers that only count the columns say half as much.
    n_names /= 2 if not words and count_up([value.strip("()") for value in values]) else 1
    # A comment's sign may be a cell of its own.
    n_too_many = max(0, line.n_filled - pattern.length - int(line.is_comment))
    share = max(0, n_names - n_too_many) / min(len(columns), max(len(pattern.values), pattern.width))
    share += NAMES_DATES if names_dates else 0
    doubts = (line.cells[0].endswith(":"), pattern.is_detail(line), pattern.reads_on(line), line.asks)
    return share * AS_SENTENCE ** sum(doubts) * (AS_UNITS if is_units(line, pattern) else 1)


def _n_names(cells: Row) -> float:
    """One that repeats another counts half."""
    return (len(cells) + len(set(cells))) / 2


def _headings(top: list[Line], pattern: Pattern) -> list[Line]:
    """The lines straight above the last that are of the same header, or a row apart from poor names."""
    reach = 2 if naming(top[-1], pattern) < POOR_NAMES else 1
    near = takewhile(lambda two: two[0].place - two[1].place <= reach, pairwise(reversed(top)))
    lines = list(takewhile(lambda line: not _is_preamble(line, pattern), (line for _, line in near)))
    # A lone cell under other headings is the name of the first column.
    headings = dropwhile(pattern.is_title, reversed(lines[:MOST_HEADINGS]))
    return [line for line in headings if not _states_something(line, pattern)]


def _states_something(line: Line, pattern: Pattern) -> bool:
    """As `Source: Office` or `Samples, 20` does. Headings that start over the values may have a colon too."""
    is_statement = ":" in line.first and (line.n_filled <= 2 or line.types[pattern.key] != EMPTY)
    return is_statement or (pattern.is_detail(line) and NUMBER in line.types)


def first_observation(lines: list[Line], pattern: Pattern) -> Line:
    """In a table with no names: of the lines that could be the first, the one that leaves the best body."""
    top = lines[: lines.index(pattern.lines[0]) + 1]
    # A line of figures about the table, such as a station's, is shorter.
    worths = [min(pattern.fit(line), 1) if 2 * len(line.cells) > pattern.length else -1 for line in top]
    return top[max(range(len(top)), key=lambda i: (sum(worths[i:]), worths[i] > 0))]
