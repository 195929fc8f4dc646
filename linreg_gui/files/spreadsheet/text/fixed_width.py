"""Text whose columns are lined up with spaces, rewritten with tabs."""

import re
from collections import Counter

import numpy as np

from .decoding import with_line_feeds
from .quoting import LINE_END, QUOTE, whole_rows
from .separator import needs_wide_gaps

SPACE, TAB = b" \t"
_SAMPLE_BYTES = 20_000
_WORD, _PHRASE = re.compile(r'"[^"]*"|\S+', re.ASCII), re.compile(r'"[^"]*"|\S+(?: \S+)*', re.ASCII)
_LAST_COMMENTS = re.compile(rb"(?:#.*\n|\r?\n)*?((?:#  +\S.*\n){2,3})(?!#)")


def with_tabs(data: bytes) -> bytes:
    wide_only = needs_wide_gaps(data)
    cell = _PHRASE if wide_only else _WORD
    cuts = _cuts(data[:_SAMPLE_BYTES].decode(errors="ignore").splitlines(), cell)
    data = _with_placed_names(data, cuts)
    parts = []
    for start, stop in whole_rows(data):
        block = with_line_feeds(data[start:stop])
        text = _gaps_to_tabs(block, wide_only)
        ends = np.append(np.flatnonzero(text == LINE_END), len(text))
        n_tabs = np.diff(np.searchsorted(np.flatnonzero(text == TAB), ends), prepend=0)
        # Where a cell is blank, only their positions on the line say which column the others are in.
        short = np.flatnonzero((n_tabs < len(cuts)) & (np.diff(ends, prepend=-1) > 1))
        lines, written = (
            (text.tobytes().split(b"\n"), block.split(b"\n")) if len(short) else ([text.tobytes()], [])
        )
        for i in short.tolist():
            lines[i] = _by_position(written[i].decode(), cell, cuts) or lines[i]
        parts.append(b"\n".join(lines))
    return b"".join(parts)


def _with_placed_names(data: bytes, cuts: list[int]) -> bytes:
    """The last comments above the figures are rows of a header if each phrase stands over its own column."""
    if not (found := _LAST_COMMENTS.match(data, 0, _SAMPLE_BYTES)):
        return data
    lines = [" " + line[1:] for line in found[1].decode().splitlines()]
    if not all(_by_position(line, _PHRASE, cuts) for line in lines) or not any(
        len(_PHRASE.findall(line)) > len(cuts) / 2 + 1 for line in lines
    ):
        return data
    # Spaces that do not break keep a phrase in one cell, and the line as long as it was.
    joined = "".join(re.sub(r"(?<=\S) (?=\S)", "\u00a0", line) + "\n" for line in lines)
    return data[: found.start(1)] + joined.encode() + data[found.end() :]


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


def _cuts(lines: list[str], cell: re.Pattern[str]) -> list[int]:
    """Where each column but the last ends, if the lines of figures leave a clear gap after each."""
    spans = [
        [found.span() for found in cell.finditer(line)] for line in lines if re.match("(?!#).*[0-9]", line)
    ]
    usual = Counter(map(len, spans)).most_common(1)
    if not usual:
        return []
    full = np.array([line for line in spans if len(line) == usual[0][0]])
    starts, ends = full[:, 1:, 0].min(axis=0), full[:, :-1, 1].max(axis=0)
    return ends.tolist() if (ends < starts).all() else []


def _by_position(line: str, cell: re.Pattern[str], cuts: list[int]) -> bytes:
    """The line with each cell in the column that its middle is under. Empty if it is not lined up."""
    if "  " not in f" {line}":
        return b""
    cells = [""] * (len(cuts) + 1)
    for found in cell.finditer(line):
        column = int(np.searchsorted(cuts, sum(found.span()) / 2))
        if cells[column]:
            return b""
        cells[column] = found[0]
    return "\t".join(cells).encode()
