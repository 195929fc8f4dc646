"""Writes resources/calendar_names.tsv from the Unicode CLDR data in Qt, which the reader may not import."""

import re
from collections.abc import Callable, Sequence

from product import ROOT
from PySide6.QtCore import QLocale

# Croatian is left out, as its October is November in Czech and Polish.
LOCALES = "en_GB de_DE de_AT fr es it pt nl ca sv da nb fi et lv lt pl cs sk sl hu ro tr el ru uk bg id"
HEADING = "# A locale, its months, and its days from Monday. From Unicode CLDR, under the Unicode licence."
# Excel's own.
_ALSO = {"märz": "mrz"}
Namer = Callable[[int, QLocale.FormatType], str]


def _spellings(namers: Sequence[Namer], number: int, cuts: Sequence[int]) -> set[str]:
    """The long and short names, and the starts that people cut them to."""
    forms = (QLocale.FormatType.LongFormat, QLocale.FormatType.ShortFormat)
    words = [re.findall(r"[^\W\d]+", name(number, form).lower()) for name in namers for form in forms]
    names = {max(found, key=len) if "feira" not in found else found[0] for found in words if found}
    names |= {_ALSO[name] for name in names & _ALSO.keys()}
    return names | {name[:cut] for name in names for cut in cuts}


def _unshared(places: list[set[str]]) -> list[str]:
    """Without starts such as jui, which is both juin and juillet."""
    return [" ".join(sorted(n for n in names if sum(n in p for p in places) == 1)) for names in places]


def line(code: str) -> str:
    locale = QLocale(code)
    months = [_spellings((locale.monthName, locale.standaloneMonthName), i + 1, [3]) for i in range(12)]
    days = [_spellings((locale.dayName, locale.standaloneDayName), i + 1, [3, 4, 5]) for i in range(7)]
    return "\t".join([code, *_unshared(months), *_unshared(days)])


if __name__ == "__main__":
    lines = [HEADING, *map(line, LOCALES.split()), ""]
    (ROOT / "resources" / "calendar_names.tsv").write_text("\n".join(lines), encoding="utf-8", newline="\n")
