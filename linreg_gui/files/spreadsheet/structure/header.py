"""Scores each line above the body as the row of names, and finds the other rows of the same header."""

import re
from collections.abc import Sequence
from itertools import dropwhile, pairwise, takewhile
from math import inf
from typing import NamedTuple

from linreg_gui.files.spreadsheet.cell_types import DATE, EMPTY, GAP, NUMBER, VALUES, WORD
from linreg_gui.files.spreadsheet.cells import WIDEST, Row
from linreg_gui.files.spreadsheet.lines import Line, padded
from linreg_gui.files.spreadsheet.patterns import CLASHES, IS_MEASURED, Pattern, longest_run
from linreg_gui.files.spreadsheet.vocabulary import DATE_NAME, UNIT

MOST_HEADINGS, MOST_DESCRIPTIONS = 4, 12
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
        second = lines[lines.index(first) + 1 :][:1]
        return SheetHeader(pattern, first, below=[line for line in second if _has_no_answers(line, pattern)])
    top = lines[: lines.index(pattern.lines[0])]
    if (names := chosen or _best_names(top, pattern)) is None:
        return SheetHeader(pattern, None)
    at = top.index(names)
    above = [] if chosen else _headings(top[: at + 1], pattern)
    return SheetHeader(pattern, names, above, _descriptions(top[at:], pattern))


def _body_of(lines: list[Line]) -> Pattern:
    """Years or IDs over the columns pass for values, so the pattern is taken from further down the run."""
    run = longest_run(lines)
    if len(run) == 1:
        # The only values may be the names, over columns of words.
        under = [line for line in lines if line.place > run[0].place and line.n_filled >= run[0].n_filled]
        return Pattern(under if len(under) > 2 else run)
    return Pattern(run[min(4, len(run) // 2) :] or lines)


def _first_wide(lines: list[Line], pattern: Pattern) -> Line:
    wide = (line for line in lines if 2 * line.n_filled > pattern.width and not pattern.is_detail(line))
    return next(wide, lines[0])


def _has_no_answers(line: Line, pattern: Pattern) -> bool:
    """Whether a line of a table of words has next to none of the many that other lines share."""
    usual = sorted(map(pattern.fit, pattern.lines))[len(pattern.lines) // 2]
    return usual > 4 and 2 * line.n_filled > pattern.width and 10 * pattern.fit(line) < usual


def _best_names(top: list[Line], pattern: Pattern) -> Line | None:
    """The line that names the columns best and leaves the least unexplained between itself and the body.

    The rivals are scored from the body upwards. Having no names is a rival at each observation.
    """
    first = _first_wide(top or [*pattern.lines], pattern)
    # Among many details, the last is one more, and not names for too few columns.
    details = {line.place for line in top if pattern.is_detail(line) and line.n_filled < pattern.width}
    barred = details if len(details) > MOST_HEADINGS else set()
    best, most, between = None, UNNAMED, 0.0
    for line, under in reversed(list(pairwise([*top, pattern.lines[0]]))):
        may_be_names = line.place not in barred and _may_be_names(line, pattern, line is first)
        quality = naming(line, pattern) if may_be_names else 0
        if not quality and pattern.is_observation(line):
            is_amid_body = under is best and under.cells != first.cells
            between += ABOVE_OTHER_NAMES if is_amid_body else OBSERVATION
            rival, score = None, between + UNNAMED
        else:
            between += OTHER_LINE if under.place - line.place > 1 else 0
            rival, score = line, between + quality * _nearness(under, pattern) if quality else -inf
            between += _as_explained(line, pattern) or (OTHER_LINE if best else 0)
        if score >= most:
            best, most = rival, score
    return best


def _nearness(under: Line, pattern: Pattern) -> float:
    """Details above a table of two columns look just like its names, which stand last."""
    return STANDS_LAST if pattern.width == len(pattern.values) == 2 and pattern.is_observation(under) else 1


def _as_explained(line: Line, pattern: Pattern) -> float:
    """What a line adds to names above it, if it can be a row of their header."""
    if pattern.is_title(line) or _is_preamble(line, pattern):
        return 0
    return LABELLED if pattern.is_undated(line) else DESCRIPTION


def _is_preamble(line: Line, pattern: Pattern) -> bool:
    """Details such as `From, 1 May, Balance, 20.5` mix types, where a header has one for every column."""
    is_mixed = line.under(pattern.used[1:], WORD) and line.under(pattern.used[1:], NUMBER + DATE)
    return bool(is_mixed) or line.is_comment or pattern.reads_on(line)


def _may_be_names(line: Line, pattern: Pattern, is_first: bool) -> bool:
    """Most files start with their names, so there one word over values will do, unless beside decimals."""
    fit, weights = pattern.fit(line), pattern.weights(line)
    if WORD not in line.types:
        if is_first and pattern.is_timed and line.types[pattern.key] == EMPTY:
            return fit <= 0 and line.n_values > 1
        return fit <= -line.n_values / 2 or fit < 0 < pattern.n_ordinals(line)
    n_clashing = weights.count(CLASHES)
    if not is_first:
        return fit < 0 and weights.count(IS_MEASURED) <= n_clashing
    return not line.n_values or pattern.is_labelled(line) or fit < (IS_MEASURED if n_clashing else 0)


def naming(line: Line, pattern: Pattern) -> float:
    """From 0 to about 1, how many of the columns the line covers, and how many it tells apart."""
    names_dates = pattern.is_timed and re.search(DATE_NAME, "".join(line.under([pattern.key], WORD)))
    if pattern.is_title(line) and len(pattern.used) > 1:
        return NAMES_DATES if names_dates and line.first.isalpha() else 0
    # Over a column of dates stands its name, or else a label for the line, such as Unit.
    columns = pattern.undated(pattern.used) or pattern.used
    # A column may be called Missing.
    words = [*line.under(columns, WORD), *filter(str.isalpha, line.under(columns, GAP))]
    values = line.under(columns, VALUES)
    n_names = _n_names(words) + VALUE_AS_NAME * _n_names(values)
    n_too_many = max(0, line.n_filled - pattern.length - line.is_comment)
    share = max(0, n_names - n_too_many) / min(len(columns), max(len(pattern.values), pattern.width))
    share += NAMES_DATES if names_dates else 0
    doubts = (line.cells[0].endswith(":"), pattern.is_detail(line), pattern.reads_on(line), _asks(line))
    return share * AS_SENTENCE ** sum(doubts) * (AS_UNITS if _is_units(line, pattern) else 1)


def _n_names(cells: Row) -> float:
    """One that repeats another counts half."""
    return (len(cells) + len(set(cells))) / 2


def _asks(line: Line) -> bool:
    return "?" in "".join(line.cells)


def _is_units(line: Line, pattern: Pattern) -> bool:
    cells = line.under(pattern.undated(pattern.values), WORD)
    return 2 * sum(bool(re.fullmatch(UNIT, cell)) for cell in cells) > len(cells)


def _headings(top: list[Line], pattern: Pattern) -> list[Line]:
    """The lines straight above the last that are of the same header, or a row apart from poor names."""
    reach = 2 if naming(top[-1], pattern) < POOR_NAMES else 1
    near = takewhile(lambda two: two[0].place - two[1].place <= reach, pairwise(reversed(top)))
    lines = list(takewhile(lambda line: not _is_preamble(line, pattern), (line for _, line in near)))
    # A lone cell under other headings is the name of the first column.
    headings = dropwhile(pattern.is_title, reversed(lines[:MOST_HEADINGS]))
    return [
        line
        for line in headings
        if ":" not in line.first and not (pattern.is_detail(line) and NUMBER in line.types)
    ]


def _descriptions(top: list[Line], pattern: Pattern) -> list[Line]:
    """The lines under the first that say more about the columns. A group's heading may follow them."""
    below = list(takewhile(lambda line: _describes(line, top[0], pattern), top[1:]))
    while below and pattern.is_title(below[-1]) and not below[-1].is_comment:
        below.pop()
    return below if len(below) <= MOST_DESCRIPTIONS else []


def _describes(line: Line, names: Line, pattern: Pattern) -> bool:
    unnamed = [j for j in pattern.used if padded(names.cells, WIDEST)[j][-1:] in ":"]
    lacks_key = pattern.key in pattern.values and line.types[pattern.key] == EMPTY
    # A survey's answers stand under its questions, and again in the rows.
    are_filled = all(line.types[j] != EMPTY for j in unnamed)
    if lacks_key and are_filled and 2 * len(line.under(unnamed, WORD)) > len(unnamed):
        return True
    labels = [j for j in pattern.columns_of(WORD) if line.types[j] == WORD]
    if line.n_values or pattern.is_undated(line) or line.is_comment:
        return _are_figures_about_columns(line, bool(labels), pattern)
    words = line.under(pattern.values, WORD)
    # The names of the columns of labels may stand lower than those of the values.
    if set(labels) <= set(unnamed):
        # Dashes are the units of plain numbers, or beside a label the gaps of an observation.
        return bool(words) or bool(labels) != bool(line.under(pattern.values, GAP))
    return max(pattern.weights(line)) <= 0 and (lacks_key or not _say_why_missing(words, line, pattern))


def _are_figures_about_columns(line: Line, has_label: bool, pattern: Pattern) -> bool:
    """One stray word, or a number that happens to be a year, is not enough to lose an observation."""
    weights, fit = pattern.weights(line), pattern.fit(line)
    if line.is_comment or pattern.is_undated(line):
        # A word such as Pending may stand for the date of an observation.
        return not (has_label and IS_MEASURED in weights)
    if line.types[pattern.key] == EMPTY and _needs_its_key(line, pattern):
        return True
    return fit < 0 if pattern.n_ordinals(line) else sum(weights) < CLASHES


def _needs_its_key(line: Line, pattern: Pattern) -> bool:
    """Whether too little else shows the line to be an observation."""
    if pattern.is_timed and pattern.has_key_gaps:
        return NUMBER not in line.types
    if 2 * line.n_filled < pattern.width:
        is_dated = line.under(pattern.columns_of(DATE), DATE)
        return not is_dated and (pattern.is_timed or NUMBER not in line.types)
    return pattern.is_timed and line.n_values > max(1, 2 * pattern.fit(line))


def _say_why_missing(words: Row, line: Line, pattern: Pattern) -> bool:
    """Whether an observation has no values, and at most one word, such as absent, in most of their places."""
    is_sparse = 0 < 2 * len(words) < len(pattern.values) - 1
    return len(set(words)) < 2 and not (is_sparse or _asks(line) or _is_units(line, pattern))


def first_observation(lines: list[Line], pattern: Pattern) -> Line:
    """In a table with no names: of the lines that could be the first, the one that leaves the best body."""
    top = lines[: lines.index(pattern.lines[0]) + 1]
    # A line of figures about the table, such as a station's, is shorter.
    worths = [min(pattern.fit(line), 1) if 2 * len(line.cells) >= pattern.length else -1 for line in top]
    return top[max(range(len(top)), key=lambda i: (sum(worths[i:]), worths[i] > 0))]
