"""Which encoding a text file is in, and the others that are offered, each with a preview."""

import codecs
import locale
import re
from collections.abc import Iterable

from linreg_gui.files.spreadsheet.receipt import quoted
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import Ambiguity, Choice, ImportNote

LATIN = {
    "cp1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1257": "Baltic (Windows-1257)",
}
OTHER_SCRIPTS = {
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (Windows-949)",
    "cp950": "Traditional Chinese (Big5)",
    "cp1253": "Greek (Windows-1253)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
}
CODE_PAGES = LATIN | OTHER_SCRIPTS
ENCODINGS = {"utf-8": "UTF-8", "utf-16": "UTF-16"} | CODE_PAGES
# Offered any more than these and the computer's own, the detector misreads files whose only accent is a °C.
LIKELY = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
SAMPLE_BYTES = 1 << 17
PREVIEW_LETTERS = 8
_ACCENTED = re.compile(rb"(?<![A-Za-z])[A-Za-z]*+[\x80-\xff][@-~\x80-\xff]*")
_NEVER_IN_TEXT = re.compile("[\x80-\x9f\ue000-\uf8ff]")


def detect_encoding(sample: bytes, name: str) -> str:
    # This spares most files the time that the detector takes to load.
    if sample.isascii() and sample[: SAMPLE_BYTES // 2].translate(None, b"\t\r\n").decode().isprintable():
        return "utf-8"
    import chardet

    local = {codecs.lookup(locale.getencoding()).name} & ENCODINGS.keys()
    found = chardet.detect(sample, include_encodings=[*LIKELY, *local], max_bytes=SAMPLE_BYTES)["encoding"]
    if found is None:
        message = f"{name} is neither text nor a workbook. Save the data as CSV, .xlsx or .ods and open that."
        raise Refusal(message, code="binary_file")
    return codecs.lookup(found).name.removesuffix("-sig")


def encoding_note(sample: bytes, encoding: str) -> ImportNote:
    """For text in a code page. Raises the question if it came out as runs of accents and signs."""
    words = _accented_words(sample)
    shown = " and ".join(quoted(word.decode(encoding, "replace"), 2 * PREVIEW_LETTERS) for word in words[:2])
    # Alone, a sign such as £ or the ° of °C says nothing.
    long = b"".join(word for word in words if len(word) > 3)
    if encoding == "cp1252" and sum(byte > 127 for byte in long) > max(3, 0.6 * len(long)):
        message = f"The text does not look Western ({shown}). Choose the encoding that reads right."
        raise Ambiguity(message, code="wrong_encoding", choices=previews(sample, [*OTHER_SCRIPTS, encoding]))
    message = f"The text was read as {ENCODINGS.get(encoding, encoding)}{shown and f', as in {shown}'}."
    return ImportNote("encoding", message, choices=previews(sample, CODE_PAGES, unlike=encoding))


def previews(sample: bytes, encodings: Iterable[str], unlike: str = "ascii") -> tuple[Choice, ...]:
    """Each encoding that reads the sample in a way of its own, with the first words that it changes."""
    words, seen, choices = _accented_words(sample), {sample.decode(unlike, "replace")}, []
    for encoding in encodings:
        try:
            text = decoder_for(encoding).decode(sample)
        except UnicodeError:
            continue
        changed = [w for w in words if w.decode(encoding, "replace") != w.decode(unlike, "replace")]
        shown = b" ".join(changed or words).decode(encoding, "replace")[:PREVIEW_LETTERS].strip()
        if text not in seen and not _NEVER_IN_TEXT.search(shown):
            choices.append(Choice(f"{shown} ({_short_name(encoding)})", "encoding", encoding))
        seen.add(text)
    return tuple(choices)


def _short_name(encoding: str) -> str:
    script, _, kind = ENCODINGS[encoding].removesuffix(")").partition(" (")
    return kind if script == "Western" else script


def _accented_words(sample: bytes) -> list[bytes]:
    return [*dict.fromkeys(_ACCENTED.findall(sample))][:200]


def decoder_for(encoding: str) -> codecs.IncrementalDecoder:
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, ValueError) as error:
        raise Refusal(f"There is no text encoding called {encoding}.", code="unknown_encoding") from error
    # Windows itself passes over the five bytes that its Western code page leaves unused.
    return codecs.getincrementaldecoder(encoding)("replace" if encoding == "cp1252" else "strict")
