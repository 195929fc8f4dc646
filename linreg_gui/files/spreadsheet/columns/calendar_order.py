"""Labels that are all months or all days of the week take the calendar's order."""

from dataclasses import replace

from linreg_gui.files.spreadsheet.vocabulary import MONTHS
from linreg_gui.model.shaping.values import relabelled
from linreg_gui.model.table import Column

# From Monday. Any start of a name will do, such as Thu, Thur or Thurs.
_WEEKS = (
    "monday tuesday wednesday thursday friday saturday sunday",
    "montag dienstag mittwoch donnerstag freitag samstag sonntag",
    "lundi mardi mercredi jeudi vendredi samedi dimanche",
    "lunes martes miércoles jueves viernes sábado domingo",
    "lunedì martedì mercoledì giovedì venerdì sabato domenica",
    "segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo",
    "maandag dinsdag woensdag donderdag vrijdag zaterdag zondag",
)
_CALENDARS = (
    {name: i for i, names in enumerate(MONTHS) for name in names.split()},
    *(
        {day[:end]: i for i, day in enumerate(week.split()) for end in range(3, len(day) + 1)}
        for week in _WEEKS
    ),
)
_MOST_SPELLINGS = 36


def in_calendar_order(category: Column) -> Column:
    if not 1 < len(category.levels) <= _MOST_SPELLINGS:
        return category
    words = {level: level.casefold().rstrip(".") for level in category.levels}
    for places in _CALENDARS:
        if places.keys() >= set(words.values()):
            levels = tuple(sorted(words, key=lambda level: places[words[level]]))
            return replace(
                category, values=relabelled(category, category.levels, levels), levels=levels, ordered=True
            )
    return category
