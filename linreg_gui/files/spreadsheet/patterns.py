"""The pattern of types that the rows of a table share, and the one measure of how well a line fits it."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from statistics import median_low

from .cell_types import DATE, EMPTY, GAP, NUMBER, VALUES, WORD, YEAR
from .cells import WIDEST, Row
from .lines import PROSE, Line, lines_of, padded
from .ordinals import as_headings, count_up, rise, size_of
from .vocabulary import DATE_NAME

# What a cell says for its line being an observation. Names are often whole numbers, but seldom decimals.
CLASHES, AGREES, IS_MEASURED = -1, 1, 2


def _agree(one: str, other: str) -> bool:
    """A year passes for a number or a date."""
    return one in VALUES and other in VALUES and {one, other} != {NUMBER, DATE}


class _Column:
    """What one column of some lines holds."""

    def __init__(self, cells: Sequence[str], types: Sequence[str]) -> None:
        self._seen, self._types = Counter(cells), Counter(types)
        self.usual = _usual_type(self._types)
        self._numbers = [cell for cell, kind in zip(cells, types, strict=True) if kind in NUMBER + YEAR]

    @cached_property
    def sizes(self) -> set[int]:
        # Once it is read as a number, 12.00 shows as 12.
        return {size_of(re.sub(r"\.0+$", "", number)) for number in self._numbers}

    def weigh(self, cell: str, kind: str, n_own: int) -> int:
        """`n_own` is 1 if the cell is one of those that the column was made from."""
        if kind == WORD:
            return AGREES if self._seen[cell] > n_own else CLASHES if self.usual in VALUES else 0
        if kind in EMPTY + GAP or self.usual == WORD or (self.usual, kind) == (EMPTY, NUMBER):
            return 0
        if kind == NUMBER and self.usual != DATE:
            return self._weigh_number(size_of(cell))
        if kind != NUMBER and self.usual in YEAR + DATE:
            return AGREES
        # Few numbers are years by chance.
        return CLASHES if self._types[kind] <= n_own else 0

    def is_headed_by(self, cell: str) -> bool:
        """Whether it is a column's number or letter, far shorter than any label or date under it."""
        is_short = re.fullmatch(r"\(?[0-9]{1,2}[.)]?|[A-ZА-Я]", cell)
        return bool(is_short) and all(len(other) > 2 for other in self._seen if other not in ("", cell))

    def _weigh_number(self, size: int) -> int:
        return IS_MEASURED if not size else AGREES if size in self.sizes else 0


def _usual_type(n: Counter[str]) -> str:
    if n[WORD] > n[NUMBER] + n[YEAR] + n[DATE]:
        return WORD
    if n[DATE] > n[NUMBER] or n[YEAR] > 4 * n[NUMBER]:
        return DATE if n[DATE] else YEAR
    return NUMBER if n[NUMBER] else GAP if n[GAP] else EMPTY


class Pattern:
    """The columns of some lines. The key is the first that is used, and says what or when each row is."""

    def __init__(self, lines: Sequence[Line]) -> None:
        lines = lines or [Line.of(0, [""])]
        self.lines = [line for line in lines if line.n_values] or lines
        self._places = {line.place for line in self.lines}
        rows = [padded(line.cells, WIDEST) for line in self.lines]
        types = zip(*(line.types for line in self.lines), strict=True)
        self._columns = list(map(_Column, zip(*rows, strict=True), types))
        self.types = "".join(column.usual for column in self._columns)
        self.used, self.values = self.columns_of(GAP + WORD + VALUES), self.columns_of(VALUES)
        self.key = min(self.used, default=0)
        self.is_timed = self.key in self.columns_of(YEAR + DATE)
        # How many cells most lines fill, and how many the longest has.
        self.width = sorted(line.n_filled for line in lines)[len(lines) // 2]
        self.length = max(len(line.cells) for line in lines)

    def columns_of(self, types: str) -> list[int]:
        return [j for j, kind in enumerate(self.types) if kind in types]

    @cached_property
    def _most_in_note(self) -> int:
        """The cells that a note fills. In a table of words that is one, unless many rows have no more."""
        if self.values:
            return (self.width + 1) // 2
        return 1 if 20 * sum(line.n_filled == 1 for line in self.lines[1:-1]) < len(self.lines) else 0

    @cached_property
    def has_key_gaps(self) -> bool:
        return any(line.types[self.key] == EMPTY for line in self.lines)

    @cached_property
    def indent(self) -> int:
        """The column in which most of the fuller lines start."""
        starts = [WIDEST - len(line.types.lstrip()) for line in self.lines if line.n_filled >= self.width]
        return median_low(starts or [0])

    @property
    def cases(self) -> int:
        """The column that tells the cases apart: the key, unless a label stands beside a key with gaps."""
        labels = self.columns_of(WORD)[:2]
        return labels[-1] if self.has_key_gaps and labels else self.key

    def undated(self, columns: list[int]) -> list[int]:
        """Those columns, but for a key of dates."""
        return columns[1:] if self.is_timed else columns

    def weights(self, line: Line) -> list[int]:
        n_own = int(line.place in self._places)
        cells = zip(self._columns, line.cells, line.types, strict=False)
        weights = [column.weigh(cell, kind, n_own) for column, cell, kind in cells]
        # Beside more numbers that are no years, one such as 1844 is a number too.
        if 0 < line.types.count(YEAR) < line.types.count(NUMBER):
            return [max(w, 0) if kind == YEAR else w for w, kind in zip(weights, line.types, strict=False)]
        return weights

    def fit(self, line: Line) -> int:
        """Above zero for an observation, and below for a line that says something about the observations."""
        weights, last = self.weights(line), len(line.types.rstrip()) - 1
        fit = sum(weights) - self.n_ordinals(line)
        is_sparse = 0 < line.n_filled <= min(self._most_in_note, self.width - 1)
        # A note may start with its number, but it ends in words.
        if is_sparse and line.types[last] == WORD and weights[last] < bool(PROSE.search(line.cells[last])):
            fit += 2 * CLASHES
        return min(fit, CLASHES) if line.is_comment or self.is_undated(line) else fit

    def lacks_key(self, line: Line) -> bool:
        """Whether the key holds values, such as IDs or dates, and the line has none."""
        return self.key in self.values and line.types[self.key] == EMPTY

    def is_undated(self, line: Line) -> bool:
        return self.is_timed and self.is_labelled(line)

    def names_dates(self, line: Line) -> bool:
        """Whether the key holds dates, and the line has a name such as Date there."""
        return self.is_timed and any(re.search(DATE_NAME, cell) for cell in line.under([self.key], WORD))

    def is_labelled(self, line: Line) -> bool:
        """Whether the key holds values, and the line has a new word there."""
        if self.key not in self.values or line.types[self.key] != WORD or line.cells[self.key][0].isdigit():
            return False
        return self.weights(line)[self.key] < 0

    def is_detail(self, line: Line) -> bool:
        """As a title, `Site:, Kew` or `Samples, 20` is beside a wider table."""
        is_narrow = line.n_filled <= 2 and line.n_filled < self.width and line.types[self.key] != EMPTY
        return is_narrow or line.first.endswith(":")

    def is_title(self, line: Line) -> bool:
        """Whether it is one cell at the left, or among the labels."""
        last = len(line.types.rstrip()) - 1
        return line.n_filled == 1 and (last <= self.key or self.types[last] == WORD)

    def reads_on(self, line: Line) -> bool:
        """Whether it is a sentence that happens to hold the separator."""
        return line.is_spaced and not self.lines[0].is_spaced

    def is_observation(self, line: Line) -> bool:
        """Whether it plainly is one: nothing in it clashes, and it has half of the values."""
        is_full = 2 * line.n_values >= max(1, len(self.values)) and not self.is_detail(line)
        return is_full and CLASHES not in self.weights(line) and self.fit(line) >= 0

    def n_ordinals(self, line: Line) -> int:
        """How strongly its numbers head the columns."""
        columns = [j for j, kind in enumerate(line.types) if kind in NUMBER + YEAR]
        labels = [j for j in self.columns_of(WORD + YEAR + DATE) if line.types[j] != EMPTY]
        heads_labels = {self._columns[j].is_headed_by(line.cells[j]) for j in labels} == {True}
        if heads_labels and line.n_filled >= self.width:
            numbers = [line.cells[j] for j in columns]
            # A letter may be a name, as X is.
            return 3 * len(columns) * (count_up(numbers) if WORD in line.types else rise(numbers))
        longest = max((size for j in columns for size in self._columns[j].sizes), default=0)
        # Beside a label like those of the cases may stand their total, which is longer but no ID.
        longest += 2 * (self.types[self.key] == line.types[self.key] == WORD)
        return as_headings([line.cells[j] for j in columns], NUMBER not in line.types, longest)


def longest_run(lines: Sequence[Line]) -> list[Line]:
    """The lines in a row, each with the types of the one before, that hold the most values."""
    runs: list[list[Line]] = [[]]
    for line in lines:
        if line.is_comment or (line.n_filled > 1 and runs[-1] and _breaks_with(line, runs[-1][-1])):
            runs.append([])
        if line.n_values and not line.is_comment:
            runs[-1].append(line)
    return max(reversed(runs), key=lambda run: sum(map(_worth, run)) * min(len(run), 3))


def _breaks_with(line: Line, above: Line) -> bool:
    if line.types == above.types:
        return False
    pairs = [
        (a, b) for a, b in zip(line.types, above.types, strict=True) if a not in EMPTY + GAP and b in VALUES
    ]
    agreeing = sum(_agree(*pair) for pair in pairs)
    return len(pairs) - agreeing >= max(agreeing, not line.n_values)


def _worth(line: Line) -> float:
    """A number before words may only count the footnotes, and a row of dates may head the columns."""
    if line.types.rstrip().rstrip(WORD) == NUMBER and line.n_filled > 1:
        return 0.1
    return line.n_values - max(0, line.types.count(DATE) - 1) / 2


def consistency(rows: Sequence[Row], word: float) -> float:
    """The score of a sheet or a separator: how many rows' worth of cells make a table.

    A value counts in full under another of its type, unless it only repeats that. A word is worth `word`,
    unless it holds a separator. Rows of an unusual length count for little.
    """
    by_length, above = defaultdict[int, float](float), Line.of(0, [""])
    for line in lines_of(row for row in rows if len(row) > 1):
        for j, kind in enumerate(line.types.rstrip()):
            if kind in VALUES:
                is_new = _agree(kind, above.types[j]) and line.cells[j] != above.cells[j]
                by_length[len(line.cells)] += (1 if is_new else 1.5 * word) / line.n_filled
            elif kind != EMPTY and not re.search(r"[\t;|]|,(?! )", line.cells[j]):
                by_length[len(line.cells)] += word / line.n_filled
        above = line
    return 0.9 * max(by_length.values(), default=0) + 0.1 * sum(by_length.values())
