"""Which lines under the names say more about the columns, as units, IDs and questions do."""

import re
from itertools import takewhile

from linreg_gui.files.spreadsheet.cell_types import DATE, EMPTY, GAP, NUMBER, VALUES, WORD
from linreg_gui.files.spreadsheet.cells import WIDEST
from linreg_gui.files.spreadsheet.lines import Line, padded
from linreg_gui.files.spreadsheet.patterns import CLASHES, IS_MEASURED, Pattern
from linreg_gui.files.spreadsheet.vocabulary import UNIT

MOST_DESCRIPTIONS = 12
# In a table of words, lines share at least this many, and this many times as many as a description.
FEWEST_SHARED, MANY_TIMES = 5, 10


def descriptions(names: Line, under: list[Line], pattern: Pattern) -> list[Line]:
    """The first of the lines under the names. A group's heading may follow them."""
    if not pattern.values:
        return [line for line in under[:1] if _shares_no_words(line, pattern)]
    found = list(takewhile(lambda line: _describes(line, names, pattern), under))
    while found and _heads_group(found[-1], pattern):
        found.pop()
    return found if len(found) <= MOST_DESCRIPTIONS else []


def _heads_group(line: Line, pattern: Pattern) -> bool:
    """As a label alone does, or a line that starts left of the observations and has a balance."""
    is_outdented = line.types[: pattern.indent].strip() and line.types[pattern.indent] == EMPTY
    if is_outdented and len(line.under(pattern.values, NUMBER)) == 1:
        return True
    return pattern.is_title(line) and not (line.is_comment or pattern.names_dates(line))


def is_units(line: Line, pattern: Pattern) -> bool:
    cells = line.under(pattern.undated(pattern.values), WORD)
    return 2 * sum(bool(re.fullmatch(UNIT, cell)) for cell in cells) > len(cells)


def _shares_no_words(line: Line, pattern: Pattern) -> bool:
    usual = sorted(map(pattern.fit, pattern.lines))[len(pattern.lines) // 2]
    is_full = 2 * line.n_filled > pattern.width
    return is_full and usual >= FEWEST_SHARED and MANY_TIMES * pattern.fit(line) < usual


def _describes(line: Line, names: Line, pattern: Pattern) -> bool:
    unnamed = [j for j in pattern.used if padded(names.cells, WIDEST)[j][-1:] in ":"]
    labels = [j for j in pattern.columns_of(WORD) if line.types[j] == WORD]
    # A name that spans the rows of a header may be written in each.
    repeats_name = line.under([pattern.key], WORD) == [padded(names.cells, WIDEST)[pattern.key]]
    if (repeats_name and pattern.fit(line) < 0) or (pattern.lacks_key(line) and _names_all(line, unnamed)):
        return True
    if line.is_comment or pattern.is_undated(line):
        # A word such as Pending may stand for the date of an observation.
        return not (labels and IS_MEASURED in pattern.weights(line))
    if line.n_values:
        return _are_figures_about_columns(line, pattern)
    return _are_words_about_columns(line, labels, unnamed, pattern)


def _names_all(line: Line, unnamed: list[int]) -> bool:
    """As a survey's answers do, which stand under its questions and again in the rows."""
    are_filled = all(line.types[j] != EMPTY for j in unnamed)
    return are_filled and 2 * len(line.under(unnamed, WORD)) > len(unnamed)


def _are_figures_about_columns(line: Line, pattern: Pattern) -> bool:
    """One stray word, or a number that happens to be a year, is not enough to lose an observation."""
    lacks_key = line.types[pattern.key] == EMPTY
    if lacks_key and _needs_its_key(line, pattern):
        return True
    # Units such as (1,000) pass for numbers.
    are_units = {bool(re.fullmatch(UNIT, cell)) for cell in line.under(pattern.values, WORD + VALUES)}
    if are_units == {True} and (lacks_key or line.under(pattern.values, WORD)):
        return True
    if pattern.n_ordinals(line):
        return pattern.fit(line) < 0
    return sum(pattern.weights(line)) <= CLASHES * min(2, line.n_filled)


def _needs_its_key(line: Line, pattern: Pattern) -> bool:
    """Whether too little else shows the line to be an observation."""
    if pattern.is_timed and pattern.has_key_gaps:
        return NUMBER not in line.types
    if 2 * line.n_filled < pattern.width:
        is_dated = line.under(pattern.columns_of(DATE), DATE)
        return not is_dated and (pattern.is_timed or NUMBER not in line.types)
    return pattern.is_timed and (pattern.fit(line) < 0 or line.n_values > max(1, 2 * pattern.fit(line)))


def _are_words_about_columns(line: Line, labels: list[int], unnamed: list[int], pattern: Pattern) -> bool:
    # The names of the columns of labels may stand lower than those of the values.
    if set(labels) <= set(unnamed):
        # Dashes are the units of plain numbers, or beside a label the gaps of an observation.
        is_header = not line.under(pattern.values, GAP) if labels else "-" in line.cells
        return is_header or bool(line.under(pattern.values, WORD))
    is_new = max(pattern.weights(line)) <= 0
    return is_new and (pattern.lacks_key(line) or not _says_why_missing(line, pattern))


def _says_why_missing(line: Line, pattern: Pattern) -> bool:
    """Whether an observation has no values, and at most one word, such as absent, in most of their places."""
    words = line.under(pattern.values, WORD)
    is_sparse = 0 < 2 * len(words) < len(pattern.values) - 1
    return len(set(words)) < 2 and not (is_sparse or line.asks or is_units(line, pattern))
