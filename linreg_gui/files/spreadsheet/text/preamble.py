"""Comments and sentences at the top of a text file, which must be known before they are split into cells."""

import re

from linreg_gui.files.spreadsheet.cell_types import GAP
from linreg_gui.files.spreadsheet.patterns import COMMENT, Line
from linreg_gui.files.spreadsheet.vocabulary import UNIT

_SAMPLE_BYTES = 40_000
_SIGNED_LINES = re.compile(rb"\s*(?=([^\w\s\"#\x80-\xff])\1*\s)(?:\1+(?:[ \r].*)?\n\s*){2,}")
_SPACED_LINES = re.compile(rb'(?:(?:[^,"\n]|, |,(?=\r?\n)|"[^"\n]*")*+\n)*+')
_SENTENCE = re.compile(rb"(?m)^(?=.*, ).*?(?: [^\s,]+){3}")


def with_plain_comments(data: bytes, separator: str) -> bytes:
    """Opening lines that all start with one sign, some before a sentence, get the usual sign instead."""
    block = _SIGNED_LINES.match(data, 0, _SAMPLE_BYTES)
    if not block or block[1] == separator.encode():
        return data
    if not any(map(COMMENT.match, block[0].decode().splitlines())):
        return data
    return re.sub(rb"(?m)^ *%s+" % re.escape(block[1]), b"#", block[0]) + data[block.end() :]


def n_prose_lines(data: bytes) -> int:
    """Sentences have a space after each comma, which tells them from a row of names that has none."""
    block = _SPACED_LINES.match(data, 0, _SAMPLE_BYTES)
    if not block or not _SENTENCE.search(block[0]):
        return 0
    rest = data[block.end() : _SAMPLE_BYTES].decode(errors="ignore").split("\n", 4)[:4]
    names, *under = (Line.of(0, [cell.strip('"\r ') for cell in line.split(",")]) for line in rest)
    is_named = not names.n_values and any(0 < line.n_values <= names.n_filled for line in under)
    # Names may be typed with spaces too, over a row of units or a first row with no values.
    is_under_names = GAP in names.types or any(re.fullmatch(UNIT, cell) for cell in names.cells[1:])
    reads_on = re.search(rb", [a-z]", block[0]) and not is_under_names
    is_finished = re.search(rb"(?:\.|\n\r?\n)\s*\Z", block[0])
    is_prose = reads_on or is_finished or block[0].count(b",") != len(names.cells) - 1
    return block[0].count(b"\n") if is_named and is_prose else 0
