"""A text file's bytes as blocks of whole lines in UTF-8."""

import codecs
import re
from collections.abc import Iterable, Iterator

import numpy as np

from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import Ambiguity

from .encodings import CODE_PAGES, ENCODINGS, SAMPLE_BYTES, decoder_for, detect_encoding, previews
from .long_file import Data

LINE_FEED, RETURN = b"\n\r"
# So many bytes stay in the processor's cache while they are looked at several times.
PIECE = 1 << 20
# How far past the size of a piece its last line may run.
_NEARBY = 1 << 15
# How DOS marked the end of a file. Converters also write it for each letter that they lack.
_END_MARK = b"\x1a"
# Loggers fill out their lines, or the rest of their file, with zeros.
_PADDING = re.compile(b"\0\0\0\0+")


class Text:
    """It starts with one quick look over the bytes, to count the lines and to find the first accent."""

    def __init__(
        self, data: Data, encoding: str | None = "utf-8", name: str = "", progress: Progress = unwatched
    ) -> None:
        self._data, self.size = data, len(data)
        self.n_line_ends, accent = _survey(data, progress)
        # UTF-16, which has zero bytes, is known by its start.
        start = 0 if b"\0" in data[:SAMPLE_BYTES] else max(0, accent - SAMPLE_BYTES // 2)
        sample = data[start : start + SAMPLE_BYTES].removesuffix(_END_MARK)
        self.sample = _PADDING.sub(b"", sample) or sample
        self.encoding = encoding or detect_encoding(self.sample.replace(_END_MARK, b"?"), name)
        if self.encoding not in ("utf-8", *CODE_PAGES):
            # Here the byte of a line end may be part of a letter.
            self.n_line_ends = 0
            for block in self.blocks(PIECE):
                progress(0)
                self.n_line_ends += _n_line_ends(block)

    def blocks(self, size: int) -> Iterator[bytes]:
        """Whole lines, about so many bytes at a time. A line ends in a line feed, perhaps after a return."""
        for i, block in enumerate(_whole_lines(self._decoded(size))):
            block = block if i else block.removeprefix(codecs.BOM_UTF8)
            yield with_line_feeds(block) if _n_lone_returns(block) else block

    def _pieces(self, size: int) -> Iterator[bytes]:
        """Each ends with a line if one ends nearby, which spares it from being cut and joined."""
        start = 0
        while start < self.size:
            stop = start + size + self._data[start + size : start + size + _NEARBY].find(b"\n") + 1
            yield self._data[start:stop]
            start = stop

    def _decoded(self, size: int) -> Iterator[tuple[bytes, bool]]:
        """Each piece in UTF-8, and whether it is the last."""
        decoder, place = decoder_for(self.encoding), 0
        for piece in self._pieces(size):
            is_plain = self.encoding == "utf-8" and piece.isascii() and not decoder.getstate()[0]
            try:
                utf8 = piece if is_plain else decoder.decode(piece).encode()
            except UnicodeError as error:
                raise self._wrong_encoding(place + getattr(error, "start", 0)) from error
            place += len(piece)
            utf8 = utf8.replace(b"\0", b"") if b"\0" in utf8 else utf8
            yield (utf8.removesuffix(_END_MARK), True) if place == self.size else (utf8, False)
        if decoder.getstate()[0]:
            raise Refusal("The file is cut off in the middle of a character.", code="truncated_file")

    def _wrong_encoding(self, place: int) -> Ambiguity:
        line = 1 + _n_line_ends(self._data[:place])
        message = f"Line {line} is not {ENCODINGS.get(self.encoding, self.encoding)} text."
        others = [encoding for encoding in ("utf-8", *CODE_PAGES) if encoding != self.encoding]
        return Ambiguity(message, code="wrong_encoding", choices=previews(self.sample, others))


def _survey(data: Data, progress: Progress) -> tuple[int, int]:
    """The number of line ends, and the place of the first byte that is not ASCII, or 0."""
    n_line_ends, accent = 0, None
    for start in range(0, len(data), PIECE):
        progress(0)
        piece = data[start : start + PIECE]
        n_line_ends += _n_line_ends(piece)
        if accent is None and not piece.isascii():
            accent = start + int(np.argmax(np.frombuffer(piece, np.uint8) > 127))
    return n_line_ends, accent or 0


def _whole_lines(pieces: Iterable[tuple[bytes, bool]]) -> Iterator[bytes]:
    held: list[bytes] = []
    for piece, is_last in pieces:
        # Returns at the very end may belong to a line feed that is yet to come.
        end = len(piece) if is_last else piece.rfind(b"\n") + 1 or piece.rstrip(b"\r").rfind(b"\r") + 1
        if end or is_last:
            yield b"".join([*held, piece[:end]])
            held = []
        held += [piece[end:]] if end < len(piece) else []


def _n_line_ends(piece: bytes) -> int:
    # This is several times quicker than `bytes.count`.
    return int(np.count_nonzero(np.frombuffer(piece, np.uint8) == LINE_FEED)) + _n_lone_returns(piece)


def _n_lone_returns(piece: bytes) -> int:
    if b"\r" not in piece:
        return 0
    text = np.frombuffer(piece, np.uint8)
    return int(np.count_nonzero((text[:-1] == RETURN) & (text[1:] != LINE_FEED))) + piece.endswith(b"\r")


def with_line_feeds(block: bytes) -> bytes:
    if b"\r" not in block:
        return block
    return block.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
