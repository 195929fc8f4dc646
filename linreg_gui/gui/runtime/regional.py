"""This computer's regional settings."""

from PySide6.QtCore import QLocale


def spreadsheet_marks() -> tuple[str, str]:
    """The CSV separator and the decimal mark that a spreadsheet on this computer expects."""
    return (";", ",") if QLocale().decimalPoint() == "," else (",", ".")
