"""This computer's regional settings."""

import ctypes
import sys

from PySide6.QtCore import QLocale

_LOCALE_SLIST = 0x0C


def spreadsheet_marks() -> tuple[str, str]:
    """The list separator, for CSV and formulas, and the decimal mark that a spreadsheet here expects."""
    decimal = "," if QLocale().decimalPoint() == "," else "."
    separator = list_separator()
    if len(separator.encode()) == 1 and separator != decimal:
        return separator, decimal
    return ";" if decimal == "," else ",", decimal


def list_separator() -> str:
    """Only Windows has this setting. Elsewhere Excel itself goes by the decimal mark."""
    text = ctypes.create_unicode_buffer(8)
    if sys.platform == "win32":
        ctypes.windll.kernel32.GetLocaleInfoEx(None, _LOCALE_SLIST, text, len(text))
    return text.value
