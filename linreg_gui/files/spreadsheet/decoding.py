"""Turns a text file's bytes into UTF-8 with one kind of line end."""

import codecs
import locale
from collections.abc import Iterator

from ...model.progress import Progress
from ...model.refusal import Refusal
from ...source import Ambiguity, Choice

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
LIKELY = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Work on a large file goes block by block, so that other threads get their turn.
BLOCK = 1 << 22
WINDOW = 1 << 16


def blocks(data: bytes, size: int = BLOCK) -> Iterator[bytes]:
    return (data[start : start + size] for start in range(0, len(data), size))


def detect_encoding(data: bytes, name: str) -> str:
    if data.isascii() and data[:WINDOW].translate(None, b"\t\r\n").decode().isprintable():
        return "utf-8"
    import chardet

    # The first accent may come late, so the detector sees the line that starts it and what follows.
    late = next((i for i, block in enumerate(blocks(data, WINDOW)) if not block.isascii()), 0)
    start = data.rfind(b"\n", 0, late * WINDOW) + 1 if b"\0" not in data[:WINDOW] else 0
    sample = data[start : start + 3 * WINDOW].removesuffix(b"\x1a")
    local = codecs.lookup(locale.getencoding()).name
    classic_mac = ["mac-roman"] if b"\r" in sample and b"\n" not in sample else []
    candidates = [*LIKELY, *classic_mac, *([local] if local in ENCODINGS else [])]
    found = chardet.detect(sample, include_encodings=candidates, max_bytes=2 * WINDOW)["encoding"]
    if found is None:
        message = f"{name} is neither text nor a workbook. Save the data as CSV, .xlsx or .ods and open that."
        raise Refusal(message, code="binary_file")
    return codecs.lookup(found).name.removesuffix("-sig")


def to_utf8(data: bytes, encoding: str, progress: Progress) -> bytes:
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, ValueError) as error:
        raise Refusal(f"There is no text encoding called {encoding}.", code="unknown_encoding") from error
    if encoding != "utf-8" or not data.isascii():
        data = _transcode(data, encoding, progress)
    if b"\0" in data:
        data = data.replace(b"\0", b"")
    if b"\r" in data:
        data = b"".join(_with_line_feeds(data))
    return data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")


def _transcode(data: bytes, encoding: str, progress: Progress) -> bytes:
    decoder = codecs.getincrementaldecoder(encoding)()
    parts: list[bytes] = []
    try:
        for block in blocks(data):
            progress(0)
            text = decoder.decode(block)
            parts.append(block if encoding == "utf-8" else text.encode())
    except UnicodeError as error:
        before = block[: getattr(error, "start", 0)]
        line = 1 + sum(part.count(b"\n") for part in (*parts, before))
        message = f"Line {line} is not {ENCODINGS.get(encoding, encoding)} text."
        others = [Choice(ENCODINGS[e], "encoding", e) for e in ("utf-8", "cp1252", "cp932") if e != encoding]
        raise Ambiguity(message, code="wrong_encoding", choices=tuple(others)) from error
    if decoder.getstate()[0]:
        raise Refusal("The file is cut off in the middle of a character.", code="truncated_file")
    return data if encoding == "utf-8" else b"".join(parts)


def _with_line_feeds(data: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(data):
        stop = data.find(b"\n", start + BLOCK) + 1 or len(data)
        block = data[start:stop]
        bare = block.translate(None, b"\r")
        if len(block) - len(bare) != block.count(b"\r\n"):
            bare = block.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        yield bare
        start = stop
