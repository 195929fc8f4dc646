"""The receipt's lines on what stands above the first observation."""

from collections.abc import Sequence
from functools import partial

from linreg_gui.files.spreadsheet.cell_types import NUMBER
from linreg_gui.files.spreadsheet.cells import Row
from linreg_gui.files.spreadsheet.lines import HEAD, Line
from linreg_gui.files.spreadsheet.receipt import SHOWN, Receipt, quoted, rows_phrase
from linreg_gui.source import Choice, ImportNote

from .header import UNNAMED, SheetHeader, naming
from .names import joined_names, own_names


def decide_names(
    header: SheetHeader, first: Line, is_guess: bool, receipt: Receipt
) -> tuple[Row, list[Line]]:
    """The names, and the lines that went into them or were set aside under them."""
    if header.names is None:
        choice = Choice("Use it as names", "header_row", first.place + 1)
        receipt.add(_note("no_header", " holds data, so the columns are named by letter.", [first], choice))
        return [], [first]
    if is_guess and NUMBER in first.types:
        choice = Choice("Keep it as data", "header_row", 0)
        receipt.add(_note("number_names", " gives the names, though some are numbers.", [first], choice))
    if header.below:
        message = f", more about the columns ({quoted(header.below[0].first)}), set aside."
        rows = [line.place + 1 for line in header.below]
        if not receipt.sets_aside(_note("header_rows", message, header.below), rows, "Keep as data"):
            header = header._replace(below=())
    names, used = own_names(first, header.pattern), [*header.above, first, *header.below]
    joined, note = joined_names(header, names), _note("group_names", " make the names together.", used)
    if joined != names and receipt.decide(note, f"Use row {first.place + 1} alone"):
        return joined, used
    return names, [first, *header.below]


def note_titles(titles: list[Line], header: SheetHeader, receipt: Receipt) -> None:
    if not titles:
        return
    rival, is_close = _rival_names(titles[-HEAD:], header)
    instead = Choice(f"Take the names from row {rival.place + 1}", "header_row", rival.place + 1)
    note = _note("title_rows", f", above the table ({quoted(titles[0].first)}), set aside.", titles, instead)
    is_open = receipt.options.header_row is None and not receipt.options.table
    receipt.add(receipt.doubted(note, "Leave them aside") if is_close and is_open else note)


def _rival_names(titles: list[Line], header: SheetHeader) -> tuple[Line, bool]:
    """The likeliest other names. They are close if observations follow them, or the table has none."""
    pattern = header.pattern
    alike = [i for i, line in enumerate(titles) if pattern.is_observation(line)]
    has_body = len(alike) > 2 and len(pattern.values) > 1
    wide = [line for line in titles if line.n_filled > 2 and not (line.is_comment or pattern.reads_on(line))]
    if header.names is None and wide:
        best = max(wide, key=partial(naming, pattern=pattern))
        return best, has_body or naming(best, pattern) > UNNAMED
    return titles[max(0, alike[0] - 1) if alike else -1], has_body


def _note(code: str, message: str, lines: Sequence[Line], *choices: Choice) -> ImportNote:
    numbers, cells = [line.place + 1 for line in lines], tuple(tuple(line.cells) for line in lines[:SHOWN])
    message = rows_phrase(numbers).capitalize() + message
    return ImportNote(code, message, None, tuple(numbers[:SHOWN]), cells, choices)
