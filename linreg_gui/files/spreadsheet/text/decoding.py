"""Turns a text file's bytes into UTF-8 whose lines end in a line feed."""

import codecs
import io
import locale
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import Ambiguity, Choice, ImportNote

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp950": "Traditional Chinese (Big5)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1250": "Central European (Windows-1250)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1257": "Baltic (Windows-1257)",
}
LATIN = ("cp1252", "mac-roman", "cp850", "cp1250", "cp1254")
LIKELY = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
# Work on a large file goes block by block, so that other threads get their turn.
BLOCK = 1 << 22
WINDOW = 1 << 16
_ACCENTED = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][@-~\x80-\xff]*")


def blocks(data: bytes, size: int = BLOCK) -> Iterator[bytes]:
    return (data[start : start + size] for start in range(0, len(data), size))


def detect_encoding(data: bytes, name: str) -> str:
    if data.isascii() and data[:WINDOW].translate(None, b"\t\r\n").decode().isprintable():
        return "utf-8"
    import chardet

    # The first accent may come late, so the detector sees the line that starts it and what follows.
    start = _first_accent(data) if b"\0" not in data[:WINDOW] else 0
    sample = data[start : start + 3 * WINDOW].removesuffix(b"\x1a")
    local = codecs.lookup(locale.getencoding()).name
    candidates = [*LIKELY, *([local] if local in ENCODINGS else [])]
    found = chardet.detect(sample, include_encodings=candidates, max_bytes=2 * WINDOW)["encoding"]
    if found is None:
        message = f"{name} is neither text nor a workbook. Save the data as CSV, .xlsx or .ods and open that."
        raise Refusal(message, code="binary_file")
    return codecs.lookup(found).name.removesuffix("-sig")


def encoding_note(data: bytes, encoding: str) -> ImportNote:
    """For text in a code page. Raises the question if it came out as runs of accents and signs."""
    words = _accented_words(data)
    # Alone, a sign such as £ or the ° of °C says nothing.
    long = b"".join(word for word in words.split() if len(word) > 3)
    if encoding == "cp1252" and sum(byte > 127 for byte in long) > max(3, 0.6 * len(long)):
        shown = words.decode(encoding, "replace")[:8]
        message = f"The text does not look Western (“{shown}”). Choose the encoding that reads right."
        choices = (*_previews(words, tuple(ENCODINGS)[5:]), *_previews(words, [encoding]))
        raise Ambiguity(message, code="wrong_encoding", choices=choices)
    # Other Latin code pages give letters too, so only their unlikely order tells.
    telling = b" ".join(
        w for w in words.split() if len(w) > 3 and w.decode(encoding, "replace")[-1].isalpha()
    )
    leader, *others = _previews(telling or words, list(dict.fromkeys([encoding, *LATIN])))
    is_doubtful = telling.decode(str(leader.value), "replace") != telling.decode(encoding, "replace")
    choices = tuple(choice for choice in (leader, *others) if is_doubtful or choice.value != encoding)
    message = f"The text was read as {ENCODINGS.get(encoding, encoding)}."
    message += " Its accents look wrong: choose the encoding that reads right." if is_doubtful else ""
    return ImportNote("encoding", message, choices=choices, doubtful=is_doubtful)


def _accented_words(data: bytes) -> bytes:
    start = _first_accent(data)
    return b" ".join([*dict.fromkeys(_ACCENTED.findall(data, start, start + 2 * WINDOW))][:200])


def _previews(words: bytes, encodings: Sequence[str]) -> tuple[Choice, ...]:
    """Each encoding that can read the words, with the first of them as it reads them. The likeliest leads."""
    import chardet

    likeliest = (
        chardet.detect(words, include_encodings=encodings)["encoding"] if words and encodings[1:] else None
    )
    choices = []
    for encoding in sorted(encodings, key=lambda name: name != codecs.lookup(likeliest or "ascii").name):
        script, _, kind = ENCODINGS[encoding].partition(" (")
        with suppress(UnicodeError):
            label = f"{words.decode(encoding)[:8].strip()} ({kind[:-1] if script == 'Western' else script})"
            # No real text uses the private part of Unicode.
            choices += [] if re.search("[\ue000-\uf8ff]", label) else [Choice(label, "encoding", encoding)]
    return tuple(choices)


def _first_accent(data: bytes) -> int:
    """The start of a line a little before it."""
    late = next((i for i, block in enumerate(blocks(data, WINDOW)) if not block.isascii()), 0)
    return data.rfind(b"\n", 0, late * WINDOW) + 1


def to_utf8(data: bytes, encoding: str, progress: Progress) -> bytes:
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, ValueError) as error:
        raise Refusal(f"There is no text encoding called {encoding}.", code="unknown_encoding") from error
    if encoding != "utf-8" or not data.isascii():
        data = _transcode(data, encoding, progress)
    if b"\0" in data:
        data = data.replace(b"\0", b"")
    if b"\r" in data and _has_lone_returns(data):
        data = with_line_feeds(data)
    return data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")


def _transcode(data: bytes, encoding: str, progress: Progress) -> bytes:
    # Windows itself passes over the five bytes that its Western code page leaves unused.
    errors = "replace" if encoding == "cp1252" else "strict"
    decoder, utf8, n_lines = codecs.getincrementaldecoder(encoding)(errors), io.BytesIO(), 0
    try:
        # Small blocks stay in the processor's cache, which nearly halves the time.
        for block in blocks(data, WINDOW):
            progress(0)
            text = decoder.decode(block)
            if encoding != "utf-8":
                utf8.write(text.encode())
            n_lines += count(block, b"\n")
    except UnicodeError as error:
        line = 1 + n_lines + block.count(b"\n", 0, getattr(error, "start", 0))
        message = f"Line {line} is not {ENCODINGS.get(encoding, encoding)} text."
        raise Ambiguity(
            message, code="wrong_encoding", choices=_previews(_accented_words(data), tuple(ENCODINGS)[2:])
        ) from error
    if decoder.getstate()[0]:
        raise Refusal("The file is cut off in the middle of a character.", code="truncated_file")
    return data if encoding == "utf-8" else utf8.getvalue()


def count(data: bytes, byte: bytes) -> int:
    """Several times quicker than `bytes.count`."""
    text = np.frombuffer(data, np.uint8)
    return sum(int(np.count_nonzero(text[i : i + BLOCK] == ord(byte))) for i in range(0, len(text), BLOCK))


def _has_lone_returns(data: bytes) -> bool:
    text = np.frombuffer(data, np.uint8)
    parts = (text[i : i + BLOCK + 1] for i in range(0, len(text), BLOCK))
    return data.endswith(b"\r") or any((p[1:][p[:-1] == ord("\r")] != ord("\n")).any() for p in parts)


def with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
