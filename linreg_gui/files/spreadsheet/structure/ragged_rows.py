"""Rows of a text file with more cells than there are names, and a last row that stops short."""

import re

import numpy as np

from linreg_gui.files.spreadsheet.cell_types import EMPTY, GAP, WORD
from linreg_gui.files.spreadsheet.cells import FILLED, Row, SheetGrid, matches
from linreg_gui.files.spreadsheet.lines import Line
from linreg_gui.files.spreadsheet.patterns import Pattern
from linreg_gui.files.spreadsheet.receipt import Receipt, rows_phrase
from linreg_gui.files.spreadsheet.vocabulary import CODE_NAME
from linreg_gui.source import Ambiguity, Choice, ImportNote

from .body import MOST_EXAMINED, lines_at

_WAYS = {
    "skip": ("Leave those rows out", "set aside"),
    "keep": ("Keep as extra columns", "kept in extra columns"),
    "labelled": ("The first cell is a row label", "the first being a label"),
}
_COMMAS = (
    "Commas may be both the separator and a decimal or thousands mark. "
    "If so, save the file again with semicolons between the cells."
)


def fit_long_rows(
    grid: SheetGrid, names: Row, pattern: Pattern, separator: str, receipt: Receipt
) -> tuple[SheetGrid, Row]:
    """The cells of such rows may have slid, so the user is asked unless they plainly have not."""
    width = len(names) or max((len(line.cells) for line in pattern.lines[:20]), default=1)
    if width >= len(grid.columns) or not (names or separator == ","):
        return grid, names
    fitting = grid.lacking(FILLED, range(width, len(grid.columns)))
    if not len(long := np.delete(np.arange(len(grid)), fitting)):
        return grid, names
    way = receipt.options.long_rows or _plain_way(
        grid, long, width, pattern, _may_be_labelled(grid, names, separator)
    )
    receipt.add(_long_rows_note(grid, long, width, way, separator))
    return grid.take(fitting) if way == "skip" else grid, ["", *names] if way == "labelled" else names


def _long_rows_note(grid: SheetGrid, long: np.ndarray, width: int, way: str, separator: str) -> ImportNote:
    """Raises the question if there is no way to read them."""
    choices = {key: Choice(label, "long_rows", key) for key, (label, _) in _WAYS.items()}
    if len(long) == len(grid):
        del choices["skip"]
    place = rows_phrase(grid.sheet_rows[long]).capitalize()
    cause = f"{place} {'has' if len(long) == 1 else 'have'} more fields than the header's {width}"
    if choices.pop(way, None):
        return grid.note("long_rows", f"{cause}: {_WAYS[way][1]}.", long, *choices.values())
    hint = _COMMAS if separator == "," else "A separator may stand inside a cell without quotes."
    whole = [Choice("It is all one column", "separator", "")] if width == 1 else []
    raise Ambiguity(f"{cause}. {hint}", code="long_rows", choices=(*whole, *choices.values()))


def _plain_way(grid: SheetGrid, long: np.ndarray, width: int, pattern: Pattern, may_be_labelled: bool) -> str:
    lines, are_most = lines_at(grid, long[:MOST_EXAMINED]).values(), 2 * len(long) > len(grid)
    # Under a first column of words, mostly long rows may instead each start with a label.
    has_slid = are_most and 0 not in pattern.values
    if (
        width - 1 in pattern.values
        and not has_slid
        and all(_ends_in_remark(line, width, pattern) for line in lines)
    ):
        return "keep"
    has_one_more = are_most and not any(any(line.cells[width + 1 :]) for line in lines)
    return "labelled" if has_one_more and may_be_labelled else ""


def _ends_in_remark(line: Line, width: int, pattern: Pattern) -> bool:
    return line.types[width:].lstrip(EMPTY + GAP)[:1] in WORD and min(pattern.weights(line)) >= 0


def _may_be_labelled(grid: SheetGrid, names: Row, separator: str) -> bool:
    """As R labels rows: all different, words or whole numbers, and with no name such as No. over them."""
    if separator == "," or re.search(CODE_NAME, names[0]):
        return False
    labels = grid.columns[0].spelt()
    return labels.n_unique() == len(labels) and not matches(labels, "^[-0-9]*[.,][0-9]+$").any()


def check_not_cut_off(grid: SheetGrid, receipt: Receipt) -> SheetGrid:
    last, row, keep = np.array([len(grid) - 1]), grid.sheet_rows[-1], Choice("Keep it", "cut_row", "keep")
    if receipt.options.cut_row is None:
        message = f"The file seems to be cut off: it ends in the middle of row {row}."
        raise Ambiguity(
            message, code="truncated_file", choices=(Choice("Leave that row out", "cut_row", "skip"), keep)
        )
    if receipt.options.cut_row == "keep":
        return grid
    receipt.add(grid.note("cut_row", f"Row {row} is cut off, and was set aside.", last, keep))
    return grid.without(last)
