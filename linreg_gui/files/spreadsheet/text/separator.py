"""Finds what separates the cells of a text file."""

import re
from collections import Counter

from linreg_gui.files.spreadsheet.cells import WIDEST, Row
from linreg_gui.files.spreadsheet.patterns import COMMENT, HEAD, consistency, lines_of, longest_run

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces", "": "None (one column)"}
SAMPLE_BYTES = 1 << 18
_STATED = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*\r?\n', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"(?![^\s,;|])')


def split_stated(data: bytes) -> tuple[str | None, bytes]:
    """The separator named by a first line such as `sep=;`, and the rest. Excel does not count that line."""
    stated = _STATED.match(data)
    return (stated[1].decode(errors="replace"), data[stated.end() :]) if stated else (None, data)


def sample_lines(data: bytes) -> list[str]:
    """Lines from the start, with quoted cells blanked out."""
    text = data[:SAMPLE_BYTES].decode(errors="ignore")
    text = text[: max(20_000, 8 * text.find("\n"))]
    lines = _QUOTED.sub(lambda cell: "1" if cell[0][1].isdigit() else "q", text).split("\n")
    lines = [line for line in lines if line.strip()]
    return [line for line in lines if not (line[0] == "#" or (len(line) > 1 and COMMENT.match(line)))][
        :HEAD
    ] or lines


def find_separator(data: bytes) -> str:
    """The one that makes the most consistent table, or empty text if none makes one."""
    lines = sample_lines(data)
    if lines and all(line.rstrip().endswith(";") for line in lines):
        return ";"
    rivals = {mark: re.escape(mark) for mark in "\t;,|" if mark in "".join(lines)}
    even = [mark for mark in rivals if len({line.count(mark) for line in lines}) == 1]
    if len(rivals) == len(even) == 1:
        return even[0]
    if 2 * sum("\t" in line for line in lines) < len(lines) and any(" " in line for line in lines):
        rivals[" "] = r"\s{2,}" if needs_wide_gaps(data) else r"\s+"
    scores = {"": 0.0}
    for mark, gap in rivals.items():
        split = (re.split(gap, line.strip() if mark == " " else line, maxsplit=WIDEST) for line in lines)
        rows = [[cell.strip() for cell in row] for row in split]
        if _is_lined_up(rows) if mark == " " else sum(len(row) > 1 for row in rows) >= min(2, len(rows) / 2):
            scores[mark] = 1 + consistency(rows, 0.4) * (0.95 if mark == " " else 1)
    return max(scores, key=scores.__getitem__)


def _is_lined_up(rows: list[Row]) -> bool:
    """Spaces split prose, dates and 1 200 too, so they must split most lines alike, or a run of values."""
    length, n_alike = Counter(map(len, rows)).most_common(1)[0]
    is_named = any(len(line.cells) >= length - 1 > 0 and not line.n_values for line in lines_of(rows[1:]))
    are_values = 2 * sum(line.n_values for line in lines_of([" ".join(row)] for row in rows)) > len(rows)
    if are_values and len(rows[0]) < length and not is_named:
        return False
    run = longest_run(lines_of(rows))
    return (length > 1 and n_alike > 0.6 * len(rows)) or sum(line.n_values > 1 for line in run) > 2


def is_lined_up_with_tabs(data: bytes) -> bool:
    """Whether short cells are followed by extra tabs, so that only runs of tabs split all lines alike."""
    lines = sample_lines(data)
    return len({line.count("\t") for line in lines}) > 1 and _agreement(lines, "\t+") == 1


def needs_wide_gaps(data: bytes) -> bool:
    """Whether single spaces belong to the cells of a file lined up with spaces, as in `New York`."""
    lines = sample_lines(data)
    # Rules and remarks have no wide gap, and may split into the right number of words by chance.
    gapped = [line for line in lines if "  " in line.strip()]
    lines = gapped if 2 * len(gapped) > len(lines) else lines
    return _agreement(lines, "  +") > _agreement(lines, " +")


def _agreement(lines: list[str], gap: str) -> float:
    """The share of lines that the gap splits into the same number of cells, and more than one."""
    counts = Counter(len(re.split(gap, line.strip())) for line in lines)
    return max((n for cells, n in counts.items() if cells > 1), default=0) / max(len(lines), 1)
