"""Text whose columns are lined up with spaces or runs of tabs, rewritten with one tab between cells."""

import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from linreg_gui.files.spreadsheet.lines import COMMENT_SIGN, HEAD, Line, lines_of
from linreg_gui.files.spreadsheet.patterns import longest_run

from .separator import agreement, needs_wide_gaps, sample_lines, start_of_figures

SPACE, TAB, QUOTE, LINE_END = b' \t"\n'
_WORD, _PHRASE = re.compile(r'"[^"]*"|\S+', re.ASCII), re.compile(r'"[^"]*"|\S+(?: \S+)*', re.ASCII)


def tabber(head: bytes, separator: str) -> Callable[[bytes], bytes] | None:
    """What rewrites a block of whole lines of the file that starts with `head`, if it needs that."""
    if separator == " ":
        return _Layout(head).with_tabs
    lines = sample_lines(head) if separator == "\t" else []
    is_lined_up = len({line.count("\t") for line in lines}) > 1 and agreement(lines, "\t+") == 1
    return (lambda block: re.sub(b"\t+", b"\t", block)) if is_lined_up else None


class _Layout:
    """Where the columns stand on the lines of figures, and the text above those."""

    def __init__(self, head: bytes) -> None:
        self._cell = _PHRASE if needs_wide_gaps(sample_lines(head)) else _WORD
        lines = head.decode(errors="ignore").replace("\r", "").split("\n")[:-1]
        start = start_of_figures(lines)
        run = longest_run(lines_of(map(self._cell.findall, lines[start : start + HEAD]), start))
        figures = [lines[line.place] for line in run] or lines[:HEAD] or [""]
        self._n_columns, self._spans = _columns([list(self._cell.finditer(line)) for line in figures])
        top = lines[: run[0].place if run else 0]
        self._top = "".join(f"{line}\n" for line in top).encode()
        self._new_top = "".join(f"{self._above_figures(line)}\n" for line in top).encode()

    def with_tabs(self, block: bytes) -> bytes:
        new_top = self._new_top if block.startswith(self._top) else b""
        block = block.removeprefix(self._top)
        text = _gaps_to_tabs(block, self._cell is _PHRASE)
        ends = np.append(np.flatnonzero(text == LINE_END), len(text))
        n_tabs = np.diff(np.searchsorted(np.flatnonzero(text == TAB), ends), prepend=0)
        # Where a cell is blank, only their positions on the line say which column the others are in.
        short = np.flatnonzero((n_tabs < len(self._spans) - 1) & (np.diff(ends, prepend=-1) > 1))
        if not len(short):
            return new_top + text.tobytes()
        lines, written = text.tobytes().split(b"\n"), block.split(b"\n")
        for i in short.tolist():
            lines[i] = self._by_position(written[i].decode(), self._cell).encode() or lines[i]
        return new_top + b"\n".join(lines)

    def _above_figures(self, written: str) -> str:
        """Words over the columns become cells, even in a comment. A sentence stays whole."""
        line = written
        if (sign := COMMENT_SIGN.match(line)) and len(self._cell.findall(line)) != self._n_columns:
            line = " " * sign.end() + line[sign.end() :]
        cells = [cell.rstrip(",") for cell in self._cell.findall(line)]
        if line is not written and 2 * Line.of(0, cells or [""]).n_values >= len(cells):
            return " ".join(written.split())
        is_lined_up = 3 * len(re.findall("  +|\t", line.strip())) >= max(1, len(cells) - 1)
        may_be_placed = is_lined_up or written.startswith("  ") or len(cells) == self._n_columns + 1
        if may_be_placed and len(cells) != self._n_columns and (placed := self._placed(line)):
            return placed
        if abs(len(cells) - self._n_columns) > (line is written):
            return " ".join(written.split())
        return ("\t" if is_lined_up else "\t ").join(cells)

    def _placed(self, line: str) -> str:
        """Words over every column, or else words or phrases over some. Empty if they do not line up."""
        words = self._over_columns(line, _WORD)
        placed = self._by_position(line, self._cell) or self._by_position(line, _PHRASE)
        if words and all(words) and not all(placed.split("\t")):
            return "\t".join(map(" ".join, words))
        return placed

    def _by_position(self, line: str, cell: re.Pattern[str]) -> str:
        """The line with each cell in its column. Empty if two would share one, as it is not lined up."""
        found = self._over_columns(line, cell)
        return "" if any(len(cells) > 1 for cells in found) else "\t".join(map("".join, found))

    def _over_columns(self, line: str, cell: re.Pattern[str]) -> list[list[str]]:
        """The cells that overlap each column most, or are nearest to it."""
        columns: list[list[str]] = [[] for _ in self._spans if "  " in f" {line}"]
        for found in cell.finditer(line) if columns else ():
            overlaps = [min(end, found.end()) - max(start, found.start()) for start, end in self._spans]
            columns[overlaps.index(max(overlaps))].append(found[0])
        return columns


def _columns(lines: list[list[re.Match[str]]]) -> tuple[int, list[tuple[float, float]]]:
    """How many there are, and where each starts and ends if a clear gap follows each."""
    if not any(lines):
        return 0, []
    n_columns = Counter(map(len, filter(None, lines))).most_common(1)[0][0]
    spans = np.array([[cell.span() for cell in line] for line in lines if len(line) == n_columns])
    # A few lines may have been typed out of line.
    starts, ends = np.quantile(spans[:, :, 0], 0.1, axis=0), np.quantile(spans[:, :, 1], 0.9, axis=0)
    return n_columns, [*zip(starts.tolist(), ends.tolist(), strict=True)] if (
        ends[:-1] < starts[1:]
    ).all() else []


def _gaps_to_tabs(block: bytes, wide_only: bool) -> np.ndarray:
    """Make each run of spaces between cells one tab. With `wide_only`, a single space is part of its cell."""
    text = np.frombuffer(b"\n" + block + b"\n", np.uint8).copy()
    gap = (text == SPACE) | (text == TAB)
    if b'"' in block:
        # An inch mark is closed by the end of its line.
        n_quotes = np.cumsum(text == QUOTE)
        gap &= (n_quotes - np.maximum.accumulate(np.where(text == LINE_END, n_quotes, 0))) % 2 == 0
    if wide_only:
        gap &= np.roll(gap, 1) | np.roll(gap, -1)
    text[gap] = TAB
    text = text[~(gap & np.roll(gap, 1))]
    at_edge = (np.roll(text, 1) == LINE_END) | (np.roll(text, -1) == LINE_END)
    return text[~((text == TAB) & at_edge)][1:-1]
