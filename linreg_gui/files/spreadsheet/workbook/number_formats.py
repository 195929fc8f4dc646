"""The cell formats that change what a cell means: a sheet that shows 12.5% stores 0.125, and 00710 is 710."""

import re
from decimal import Decimal


def format_meaning(code: str) -> str:
    """The percent sign or the run of zeros that a format amounts to. Empty for any other format."""
    code = re.sub(r'".*?"|[\\_].', "", code)
    return "%" if "%" in code else code if re.fullmatch("00+", code) else ""


def shown(stored: float, part: str) -> str:
    """The number as in a CSV export, but unrounded. `part` is the meaning of its format."""
    if part != "%":
        return repr(stored).removesuffix(".0").zfill(len(part))
    text = f"{Decimal(f'{stored:.15g}').scaleb(2):f}"
    # A fourth decimal keeps 1.234% from looking as if it had a thousands mark.
    return f"{text}0%" if len(text.partition(".")[2]) == 3 else f"{text}%"
