"""Labels that are all months or all days of the week take the calendar's order."""

from dataclasses import replace

from linreg_gui.files.spreadsheet.vocabulary import MONTHS, WEEKS
from linreg_gui.model.shaping.values import relabelled
from linreg_gui.model.table import Column

_MOST_SPELLINGS = 36
_SHORTEST_NAME = 3


def in_calendar_order(category: Column) -> Column:
    if not 1 < len(category.levels) <= _MOST_SPELLINGS:
        return category
    words = {level: level.lower().rstrip(".").removesuffix("-feira") for level in category.levels}
    # A few short labels, such as N and P, are in some language's week by chance.
    is_telling = len(words) > 4 or min(map(len, words.values())) >= _SHORTEST_NAME
    for places in (*MONTHS, *WEEKS) if is_telling else ():
        if places.keys() >= set(words.values()):
            levels = tuple(sorted(words, key=lambda level: places[words[level]]))
            return replace(
                category, values=relabelled(category, category.levels, levels), levels=levels, ordered=True
            )
    return category
