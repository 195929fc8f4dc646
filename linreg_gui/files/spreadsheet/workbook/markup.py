"""What a sheet says about its cells beyond their values. Rows and columns count from 0."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import timedelta

from linreg_gui.model.refusal import Refusal
from linreg_gui.source import column_letters

PERCENT = "%"
# Excel's own numbers for the formats 0% and 0.00%.
BUILT_IN_FORMATS = {9: PERCENT, 10: PERCENT}
# The library that reads the values takes memory for the whole rectangle, and aborts if there is too little.
_MOST_EMPTY_CELLS, _MOST_EMPTY_TO_A_FILLED = 5_000_000, 20


def format_meaning(code: str) -> str:
    """The percent sign or the run of zeros that a number format amounts to. Empty for any other format."""
    code = re.sub(r'".*?"|[\\_].', "", code)
    return PERCENT if "%" in code else code if re.fullmatch("00+", code) else ""


@dataclass
class Markup:
    # By column, the rows of the numbers that are shown as percents, and of the formulas that have no result.
    percents: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    uncalculated: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    # By column and row, the number of digits that zeros pad a code to.
    padded: defaultdict[int, dict[int, int]] = field(default_factory=lambda: defaultdict(dict))
    # By column and row. The library would take those of an .ods file for times of day.
    durations: defaultdict[int, dict[int, timedelta]] = field(default_factory=lambda: defaultdict(dict))
    # The column, first row and last row of each cell that is merged downwards.
    merged: list[tuple[int, int, int]] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)
    has_filter: bool = False
    n_filled: int = 0
    last_row: int = -1
    last_column: int = -1

    def fill(self, row: int, column: int, count: int = 1) -> None:
        """Count filled cells, the last of which is at this place."""
        self.n_filled += count
        if row > self.last_row:
            self.last_row = row
        if column > self.last_column:
            self.last_column = column

    def format(self, row: int, column: int, meaning: str) -> None:
        if meaning == PERCENT:
            self.percents[column].append(row)
        elif meaning:
            self.padded[column][row] = len(meaning)

    def check_area(self, sheet: str) -> None:
        area = (self.last_row + 1) * (self.last_column + 1)
        if area > _MOST_EMPTY_CELLS + _MOST_EMPTY_TO_A_FILLED * self.n_filled:
            raise Refusal(
                f"The sheet {sheet} is too large: its {self.n_filled:,} filled cells reach as far as "
                f"{column_letters(self.last_column)}{self.last_row + 1}. Delete the cells that lie far from "
                "the table, and save it again.",
                code="too_large",
            )
