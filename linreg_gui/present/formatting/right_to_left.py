"""Keeping names that read from right to left in their places within a line that does not."""

import unicodedata

_MARK = "\N{LEFT-TO-RIGHT MARK}"


def in_place(name: str) -> str:
    """A Hebrew or Arabic name would draw the numbers and names after it into its own direction."""
    if name.isascii() or not any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in name):
        return name
    return f"{_MARK}{name}{_MARK}"
