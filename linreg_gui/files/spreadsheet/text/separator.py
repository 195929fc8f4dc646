"""Finds what separates the cells of a text file."""

import re
from collections import Counter

from linreg_gui.files.spreadsheet.cell_types import VALUES, cell_type
from linreg_gui.files.spreadsheet.cells import WIDEST, Row
from linreg_gui.files.spreadsheet.lines import COMMENT, HEAD, Line, lines_of
from linreg_gui.files.spreadsheet.patterns import consistency, longest_run

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces", "": "None (one column)"}
SAMPLE_BYTES = 1 << 18
# What a word is worth beside a value. Spaces lose a tie, as they often follow another separator.
WORD_WORTH, SPACES_WORTH = 0.4, 0.95
_STATED = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*\r?\n', re.IGNORECASE)
_QUOTED = re.compile(r'"(?<![^\s,;|]")(?:[^"]|"")*+"(?![^\s,;|])')
_NUMBER_CELL = "  [-0-9.,]+"
_FIGURES = re.compile(r"(?:[^0-9]{0,6}+[0-9]){2,}+[^0-9]{0,12}")


def split_stated(data: bytes) -> tuple[str | None, bytes]:
    """The separator named by a first line such as `sep=;`, and the rest. Excel does not count that line."""
    stated = _STATED.match(data)
    return (stated[1].decode(errors="replace"), data[stated.end() :]) if stated else (None, data)


def start_of_figures(lines: list[str]) -> int:
    """A little before the first lines of mostly digits, if much other text comes first."""
    step = HEAD // 8
    for start in range(0, len(lines), step):
        part = lines[start : start + step]
        if 2 * sum(bool(_FIGURES.fullmatch(" ".join(line[:400].split()))) for line in part) > len(part) > 2:
            return max(0, start - step // 2)
    return 0


def sample_lines(data: bytes) -> list[str]:
    """Lines from the top of the table, with quoted cells blanked out."""
    text = data[:SAMPLE_BYTES].decode(errors="ignore")
    text = _QUOTED.sub(lambda cell: "1" if cell[0][1].isdigit() else "q", text) if '"' in text else text
    lines = list(filter(str.strip, text.split("\n", 8 * HEAD)[: 8 * HEAD]))
    rows = [
        line for line in lines if not (line[0] == "#" or (len(line) > 1 and COMMENT.match(line)))
    ] or lines
    n_rows = min(HEAD // 2, 8 + 20_000 // max(map(len, rows), default=1))
    return rows[start_of_figures(rows) :][:n_rows]


def find_separator(data: bytes) -> str:
    """The one that makes the most consistent table, or empty text if none makes one."""
    lines = sample_lines(data)
    if lines and all(line.rstrip().endswith(";") for line in lines):
        return ";"
    rivals = {mark: re.escape(mark) for mark in "\t;,|" if mark in "".join(lines)}
    if len(rivals) == 1 and agreement(lines, *rivals.values()) == 1:
        return min(rivals)
    if 2 * sum("\t" in line for line in lines) < len(lines):
        rivals[" "] = r"\s{2,}" if needs_wide_gaps(lines) else r"\s+"
    scores = {"": 0.0} | {mark: _score(lines, mark, gap) for mark, gap in rivals.items()}
    return max(scores, key=scores.__getitem__)


def _score(lines: list[str], mark: str, gap: str) -> float:
    split = (re.split(gap, line.strip() if mark == " " else line, maxsplit=WIDEST) for line in lines)
    rows = [[cell.strip() for cell in row] for row in split]
    if mark == " ":
        return 1 + SPACES_WORTH * consistency(rows, WORD_WORTH) if _is_lined_up(rows) else 0
    n_split = sum(len(row) > 1 for row in rows)
    return 1 + consistency(rows, WORD_WORTH) if n_split >= min(2, len(rows) / 2) else 0


def _is_lined_up(rows: list[Row]) -> bool:
    """Spaces split prose, dates and 1 200 too, so they must split most lines alike, or a run of values."""
    lines = lines_of(rows)
    length, n_alike = Counter(map(len, rows)).most_common(1)[0]
    if not any(line.n_values for line in lines):
        return length > 1 and n_alike == len(rows)
    if _is_one_column(lines, length):
        return False
    return (length > 1 and n_alike > 0.6 * len(rows)) or sum(
        line.n_values > 1 for line in longest_run(lines)
    ) > 2


def _is_one_column(lines: list[Line], length: int) -> bool:
    """Whether most lines are one value each, and no line has names for as many parts as those split into."""
    first, *others = lines
    is_named = any(len(line.cells) >= length - 1 > 0 and not line.n_values for line in others)
    n_whole = sum(cell_type(" ".join(line.cells)) in VALUES for line in lines)
    return 2 * n_whole > len(lines) and len(first.cells) < length and not is_named


def needs_wide_gaps(lines: list[str]) -> bool:
    """Whether single spaces belong to the cells of a file lined up with spaces, as in `New York`."""
    # Rules and remarks have no wide gap, and may split into the right number of words by chance.
    gapped = [line for line in lines if "  " in line.strip()]
    lines = gapped if 2 * len(gapped) > len(lines) else lines
    # Words after a last column of numbers are a remark, and no part of its cell.
    if 2 * sum(bool(re.search(f"{_NUMBER_CELL}$", line.rstrip())) for line in lines) > len(lines):
        lines = [re.sub(rf"({_NUMBER_CELL})(?: \S+)+\s*$", r"\1", line) for line in lines]
    return agreement(lines, "  +") > agreement(lines, " +")


def agreement(lines: list[str], gap: str) -> float:
    """The share of lines that the gap splits into the same number of cells, and more than one."""
    counts = Counter(len(re.split(gap, line.strip())) for line in lines)
    return max((n for cells, n in counts.items() if cells > 1), default=0) / max(len(lines), 1)
