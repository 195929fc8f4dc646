"""Rewrites what people type (inch marks, padded quotes) as the strict CSV polars needs."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from .decoding import LINE_FEED, RETURN, with_line_feeds

QUOTE = ord('"')
# A quote that is still open after so many bytes of further lines is a stray one.
LONGEST_CELL = 1 << 22


def whole_rows(blocks: Iterable[bytes], separator: str) -> Iterator[bytes]:
    """Blocks of lines as blocks of rows, quoted as the standard says. A cell may hold line ends."""
    held = b""
    for block in blocks:
        if len(held) > LONGEST_CELL:
            yield _never_closed(held, separator)
            held = b""
        rows, held = _closed_rows(held + block, separator)
        yield rows
    yield _never_closed(held, separator)


def _never_closed(rows: bytes, separator: str) -> bytes:
    end = rows.find(b"\n", max(0, rows.rfind(b'"'))) + 1 or len(rows)
    return _repaired(rows[:end], separator, is_end=True) + rows[end:]


def _closed_rows(block: bytes, separator: str) -> tuple[bytes, bytes]:
    """The rows that end within the block, and the start of one that has a quote still open."""
    if b'"' not in block:
        return block, b""
    quotes = _quotes(block)
    if not _are_at_edges(block, quotes, separator):
        block = _repaired(block, separator, is_end=False)
        quotes = _quotes(block)
    end = int(np.append(0, row_ends(block))[-1]) if len(quotes) % 2 else len(block)
    return block[:end], block[end:]


def _quotes(block: bytes) -> np.ndarray:
    return np.flatnonzero(np.frombuffer(block, np.uint8) == QUOTE)


def _are_at_edges(block: bytes, quotes: np.ndarray, separator: str) -> bool:
    """Whether every opening quote starts a cell and every closing quote ends one."""
    is_edge = np.zeros(256, dtype=bool)
    is_edge[[QUOTE, LINE_FEED, RETURN, ord(separator)]] = True
    neighbours = np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])
    return bool(is_edge[np.frombuffer(block, np.uint8).take(neighbours, mode="clip")].all())


def _repaired(block: bytes, separator: str, is_end: bool) -> bytes:
    """A quote that does not enclose a cell is part of it. One may be closed later, unless this is the end."""
    mark = re.escape(separator.encode())
    opened, bare, end = rb'"(?:[^"]++|"")*+', rb'[^"\n%s]*+' % mark, rb"(?:[\n%s]|\Z)" % mark
    enclosed, pad = opened + b'"', b" *+" if separator == "\t" else b"[ \t]*+"
    sound = rb"((?:(?:%s|%s)[\n%s]){0,5000}+)" % (enclosed, bare, mark)
    unclosed = b"(?!)" if is_end else opened + rb"\Z"
    other = rb"(?:(%s%s)|%s(%s)%s(?=%s)|([^\n%s]*+))" % (pad, unclosed, pad, enclosed, pad, end, mark)

    def repair(found: re.Match[bytes]) -> bytes:
        before, still_open, unpadded, loose, ending = found.groups(b"")
        loose = b'"%s"' % loose.replace(b'"', b'""') if b'"' in loose else loose
        return before + still_open + unpadded + loose + ending

    return re.sub(b"%s%s(%s)" % (sound, other, end), repair, with_line_feeds(block))


def ends_in_open_quote(line: bytes, separator: str) -> bool:
    """Whether the line's last quote starts a cell, and more follows it."""
    return bool(re.search(rb'(?:^|%s)"[^"]+\Z' % re.escape(separator.encode()), line))


def _outside_quotes(rows: bytes, byte: int) -> np.ndarray:
    places = np.flatnonzero(np.frombuffer(rows, np.uint8) == byte)
    return places[np.searchsorted(_quotes(rows), places) % 2 == 0]


def row_ends(rows: bytes) -> np.ndarray:
    """The offset just after each line feed that ends a row."""
    return _outside_quotes(rows, LINE_FEED) + 1


def cells_per_row(rows: bytes, separator: str) -> np.ndarray:
    ends = row_ends(rows.removesuffix(b"\n") + b"\n")
    return np.diff(np.searchsorted(_outside_quotes(rows, ord(separator)), ends), prepend=0) + 1
