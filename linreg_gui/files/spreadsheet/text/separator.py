"""Finds what separates the cells of a text file."""

import re
from collections import Counter

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces", "": "None (one column)"}
SAMPLE_LINES = 60
SAMPLE_BYTES = 1 << 18
_STATED = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*\r?\n', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\s,;|])"(?:[^"]|"")*+"(?![^\s,;|])')
_IN_NUMBER = re.compile(r"(?<=[0-9]),(?=[0-9])")


def split_stated(data: bytes) -> tuple[str | None, bytes]:
    """The separator named by a first line such as `sep=;`, and the rest. Excel does not count that line."""
    stated = _STATED.match(data)
    return (stated[1].decode(errors="replace"), data[stated.end() :]) if stated else (None, data)


def sample_lines(data: bytes) -> list[str]:
    """Lines from the start, with quoted cells blanked out."""
    text = data[:SAMPLE_BYTES].decode(errors="ignore")
    lines = _QUOTED.sub("q", text[: max(20_000, 8 * text.find("\n"))]).split("\n")
    lines = [line for line in lines if line.strip()]
    return [line for line in lines if not line.startswith("#")][: 3 * SAMPLE_LINES] or lines


def find_separator(data: bytes) -> str:
    lines = sample_lines(data)
    n_lines = {mark: sum(mark in line for line in lines) for mark in ",;\t|"}
    common = [mark for mark, n in n_lines.items() if n and 2 * n >= max(*n_lines.values(), 1)]
    # Commas belong to the cells if they mostly stand between digits, or another mark splits all lines alike.
    loose_commas = _share_with_loose_commas(lines)
    evenly = any(len({line.count(mark) for line in lines}) == 1 for mark in common if mark != ",")
    if len(common) > 1 and (loose_commas <= 0.5 or evenly):
        common = [mark for mark in common if mark != ","]
    if len(common) > 1:
        from clevercsv import Detector

        sample = "\n".join(line[:600] for line in lines[:SAMPLE_LINES]).replace("'", "").replace('"', "")
        dialect = Detector().detect(sample, delimiters=common)
        return (dialect and dialect.delimiter) or common[0]
    in_most_lines = bool(common) and 2 * n_lines[common[0]] > len(lines)
    if (not in_most_lines or (common == [","] and not loose_commas)) and _is_aligned(lines):
        return " "
    return common[0] if common and (in_most_lines or n_lines[common[0]] > 1 or len(lines) < 3) else ""


def _share_with_loose_commas(lines: list[str]) -> float:
    """Of the lines with the usual number of commas, so not titles, the share with one outside a number."""
    usual = Counter(line.count(",") for line in lines).most_common(1)
    loose = ["," in _IN_NUMBER.sub("", line) for line in lines if line.count(",") == usual[0][0]]
    return sum(loose) / max(len(loose), 1)


def _is_aligned(lines: list[str]) -> bool:
    return max(_agreement(lines, " +"), _agreement(lines, "  +")) > 0.6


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
