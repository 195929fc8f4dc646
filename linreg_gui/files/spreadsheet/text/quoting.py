"""Rewrites what people type (inch marks, padded quotes) as the strict CSV polars needs."""

import re
from collections.abc import Iterator

import numpy as np

from .decoding import BLOCK, with_line_feeds

QUOTE, LINE_END = b'"\n'


def whole_rows(data: bytes, start: int = 0, size: int = BLOCK) -> Iterator[tuple[int, int]]:
    """Spans of about the given size that each end with a row. The quotes must be strict."""
    while start < len(data):
        stop, n_quotes = start, 0
        target = start + size
        while stop == start or (n_quotes % 2 and stop < len(data)):
            end = data.find(b"\n", target) + 1 or len(data)
            if data.find(b'"', stop, end) >= 0:
                n_quotes += int(np.count_nonzero(np.frombuffer(data, np.uint8, end - stop, stop) == QUOTE))
            stop = end
            target = max(stop, data.find(b'"', stop)) if n_quotes % 2 else stop
        yield start, stop
        start = stop


def outside_quotes(text: np.ndarray) -> np.ndarray:
    return ~np.logical_xor.accumulate(text == QUOTE)


def cells_per_row(rows: bytes, separator: str) -> tuple[np.ndarray, np.ndarray]:
    """How many cells each row has, and the offset just after each row."""
    text = np.frombuffer(rows if rows.endswith(b"\n") else rows + b"\n", np.uint8)
    outside = outside_quotes(text)
    ends = np.flatnonzero((text == LINE_END) & outside)
    separators = np.flatnonzero((text == ord(separator)) & outside)
    return np.diff(np.searchsorted(separators, ends), prepend=0) + 1, ends + 1


def with_strict_quotes(data: bytes, separator: str) -> bytes:
    """The same cells, quoted as the standard says. A quote that does not enclose a cell is part of it."""
    if b'"' not in data or _is_strict(data, separator):
        return data
    mark = re.escape(separator.encode())
    enclosed, bare, end = rb'"(?:[^"]++|"")*+"', rb'[^"\n%s]*+' % mark, rb"(?:[\n%s]|\Z)" % mark
    pad = b" *+" if separator == "\t" else b"[ \t]*+"
    pattern = rb"((?:(?:%s|%s)[\n%s]){0,5000}+)(?:%s(%s)%s(?=%s)|([^\n%s]*+))(%s)"
    cells = re.compile(pattern % (enclosed, bare, mark, pad, enclosed, pad, end, mark, end))

    def repair(found: re.Match[bytes]) -> bytes:
        sound, unpadded, loose, ending = found.groups(b"")
        return sound + unpadded + (b'"%s"' % loose.replace(b'"', b'""') if b'"' in loose else loose) + ending

    return cells.sub(repair, with_line_feeds(data))


def _is_strict(data: bytes, separator: str) -> bool:
    """Whether every opening quote starts a cell and every closing quote ends one."""
    text = np.frombuffer(data, np.uint8)
    is_edge = np.zeros(256, dtype=bool)
    is_edge[[QUOTE, LINE_END, ord("\r"), ord(separator)]] = True
    seen = 0
    for start in range(0, len(text), BLOCK):
        quotes = start + np.flatnonzero(text[start : start + BLOCK] == QUOTE)
        neighbours = np.concatenate([quotes[seen % 2 :: 2] - 1, quotes[1 - seen % 2 :: 2] + 1])
        if not is_edge[text.take(neighbours, mode="clip")].all():
            return False
        seen += len(quotes)
    return seen % 2 == 0
