"""The ways to read a cell as a date, worked out from its shape, in which every digit is a 1.

The time of day is taken out, and the rest is split into numbers and words. A reading gives each of those a
role, such as year or quarter. Where there are several, the column chooses.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from .vocabulary import DATE_FILLERS, ENGLISH_MONTHS, FOOTNOTE_MARKS, MONTH_NUMBERS, PERIOD_WORDS, WEEKDAYS

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_DAY_ROLES = {"d": "day", "m": "month"}
# The reading of a season such as 2008-09, of a day with no year, and of a code such as PRO-12.
UNDATED = "undated"
_LONGEST = 70
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii")
# The fewest and most digits of each role, and its lowest and highest value.
_ROLES = {
    "year": (4, 4, 1000, 2999),
    # Where less says that the cell is a date, the year must say more.
    "near_year": (4, 4, 1600, 2100),
    "short_year": (2, 2, 0, 99),
    "next_year": (2, 2, 0, 99),
    "whole_year": (2, 2, 0, 0),
    "half": (1, 2, 1, 2),
    "quarter": (1, 2, 1, 4),
    "month": (1, 2, 1, 12),
    "week": (1, 2, 1, 53),
    "day": (1, 2, 1, 31),
}
_CLOCK_MOST = {"hour": 24, "minute": 59, "second": 60, "fraction": 10**30, "zone_h": 14, "zone_m": 59}
# What stands before a time of day. Only a whole time may follow a dash, a slash or a colon.
_BEFORE_CLOCK = (
    r"(?<=[1.)日일])(?:T|_|,(?=11:)|,? +(?:[^\W\d]+ |- )?|[-/](?=11.11.11))|(?<=1111|[^\W\d]{2}11):(?=11:?11)"
    r"|(?<=^1{8})|^(?=11?:)"
)
# The name of a zone, such as CST, does not say which offset is meant, so it moves nothing.
_CLOCK = re.compile(
    f"(?:{_BEFORE_CLOCK})"
    r"(?P<hour>11?)(?:(?P<gap>[-:.h]?)(?P<minute>11|(?<=:)1(?=:))(?:(?P=gap)(?P<second>11|(?<=:)1)(?:[.,](?P<fraction>1+))?)?)?"
    r"\s*(?i:(?P<am>a\.?\s?m\.?)|(?P<pm>p\.?\s?m\.?)|uhr|h)?\s*(?:Z|UTC|[A-Z]{2,3}T)?"
    r"(?:\s?(?:[+]|(?P<west>-))(?P<zone_h>11?):?(?P<zone_m>11)?)?(?: UTC| \(.*\))?(?=$|,? )"
)
_MARKS = re.compile(f"{FOOTNOTE_MARKS}$")
_BETWEEN_DAYS = re.compile(r"(?<=1) (?:[-–~]|[a-z]{1,5}(?: [a-z]{1,5})?) ")
# The last of 2020 1/4 is a word for quarter, and Q42010 holds two numbers.
_TOKEN = re.compile(r"(?<=^1111[. ]1)/1$|(?<=^[qQ])1(?=1111$)|1+|[^\W\d_]+")
_SPELLING = re.compile(r"\w[-\w–/.,'’°() ]*|1111:\w+")
# Figures alone, unless they are a version (1.2.10), a time (10:11:12) or a list.
_FIGURES = re.compile(
    r"1+|1111(?:[-–/.:_ ] ?11?){1,2}\.?|11?[-/._](?: ?11?[-/._] ?)?1111\.?"
    r"|11?[-/] ?11?[-/] ?11|11_11_11|11\. ?11\. ?11\.?"
)
# Where a run of digits may be cut.
_CUTS = {"1" * 6: ((0, 4, 6), (0, 2, 4, 6)), "1" * 8: ((0, 4, 6, 8), (0, 2, 4, 8))}


class Part(NamedTuple):
    """Where a number stands in the cell, and its limits. A word has no digits, and `low` is its value."""

    start: int
    length: int
    low: int
    high: int

    @classmethod
    def worth(cls, value: int) -> "Part":
        return cls(0, 0, value, value)


class Reading(NamedTuple):
    # One of ORDERS where the shape allows several, otherwise "day", a longer period, or UNDATED.
    name: str
    parts: dict[str, Part]

    def fits(self, cell: str) -> bool:
        return all(
            p.low <= int(cell[p.start :][: p.length]) <= p.high for p in self.parts.values() if p.length
        )


class _Token(NamedTuple):
    text: str
    start: int

    def as_role(self, role: str) -> Part | None:
        fewest, most, low, high = _ROLES[role]
        if self.text.isdecimal():
            return Part(self.start, len(self.text), low, high) if fewest <= len(self.text) <= most else None
        if role == "month" and self.text in MONTH_NUMBERS:
            return Part.worth(MONTH_NUMBERS[self.text])
        is_roman = role in ("month", "quarter", "half") and self.text in _ROMAN[:high]
        return Part.worth(_ROMAN.index(self.text) + 1) if is_roman else None


@lru_cache(maxsize=1 << 12)
def readings(shape: str) -> tuple[Reading, ...]:
    """Of a trimmed shape, with the likeliest first."""
    if len(shape) > _LONGEST or "1" not in shape:
        return ()
    if mark := _MARKS.search(shape):
        return _of_date(shape) or readings(shape[: mark.start()])
    return _of_date(shape) or next(filter(None, _with_each_clock(shape)), ())


def first_of_two_days(shape: str) -> tuple[Reading, ...]:
    """Among other dates, a span of days counts as its first, and so does a day “as of” another."""
    parts = [_whole_days(readings(part)) for part in _BETWEEN_DAYS.split(shape, 1)]
    return parts[0] if all(parts) else ()


def _whole_days(found: tuple[Reading, ...]) -> tuple[Reading, ...]:
    return tuple(reading for reading in found if reading.name in ("day", *ORDERS))


def _with_each_clock(shape: str) -> Iterator[tuple[Reading, ...]]:
    """For each stretch that could be a time of day, the readings of the rest as a day."""
    for clock in filter(None, (_CLOCK.match(shape, i) for i in reversed(range(len(shape))))):
        time = {
            r: Part(clock.start(r), len(clock[r]), 0, most) for r, most in _CLOCK_MOST.items() if clock[r]
        }
        time |= {sign: Part.worth(1) for sign in ("am", "pm", "west") if clock[sign]}
        days = _of_date(shape[: clock.start()].ljust(clock.end()) + shape[clock.end() :])
        yield tuple(Reading(name, parts | time) for name, parts in _whole_days(days))


def _of_date(shape: str) -> tuple[Reading, ...]:
    bare = shape.strip(" ,")
    if not (_SPELLING if re.search(r"[^\W\d_]", bare) else _FIGURES).fullmatch(bare):
        return ()
    # The letters of 2022M02D04 only stand between its parts.
    tokens = _tokens(shape.replace("1M11D1", "1-11-1"))
    if len(tokens) > 2:
        return tuple(_days(tokens) or _named_periods(tokens, bare))
    return tuple(_of_pair(tokens, bare) if len(tokens) == 2 else _of_run(bare, shape.find(bare)))


def _of_run(digits: str, offset: int) -> Iterator[Reading]:
    for cuts in _CUTS.get(digits, ()):
        tokens = [_Token(digits[start:end], offset + start) for start, end in pairwise(cuts)]
        yield from _days(tokens, "near_year") or _periods(tokens, ["month"])


def _tokens(shape: str) -> list[_Token]:
    """The numbers and words, but for those such as “of”, and a weekday beside a whole date."""
    found = (_Token(token[0].lower(), token.start()) for token in _TOKEN.finditer(shape))
    tokens = [token for token in found if token.text not in DATE_FILLERS]
    weekdays = [token for token in tokens if token.text in WEEKDAYS and len(tokens) == 4]
    return [token for token in tokens if token not in weekdays[:1]]


def _of_pair(tokens: list[_Token], shape: str) -> list[Reading]:
    if any(token.text in MONTH_NUMBERS for token in tokens):
        return _of_month_name(tokens, shape)
    if re.search(r"1\W*[a-z]+\W*1", shape):
        return []
    if re.search(r"(?<!:)\b11\b|[月월]", shape):
        season = _assigned(UNDATED, tokens, ("year", "next_year")) if re.match("1111[-–/]", shape) else []
        return _periods(tokens, ["month"]) + season
    # A number after a colon, or with no zero before it, may count quarters or halves.
    likeliest = ("quarter", "month") if re.search(":1$|[IVX]", shape) else ("month", "quarter")
    return _periods(tokens, (*likeliest, "half"))


def _of_month_name(tokens: list[_Token], shape: str) -> list[Reading]:
    months = _periods(tokens, ["month"], "year", "short_year")
    # PRO-12 is December only in Czech.
    if (
        re.fullmatch("[A-Z]{3}-?1+|[A-Za-z]{3} 11", shape)
        and shape[:3].lower() not in ENGLISH_MONTHS
        and months
    ):
        return [*months, Reading(UNDATED, months[0].parts)]
    # Jan-24 is how a spreadsheet writes a month, but Jan 24 and 24-Jan may be days.
    is_month = re.fullmatch(r"\D+[-/'’]11", shape)
    return months if is_month else months + _assigned(UNDATED, tokens, ("month", "day"), ("day", "month"))


def _days(tokens: list[_Token], year: str = "year") -> list[Reading]:
    found = []
    for order in ORDERS:
        ways = ([_DAY_ROLES.get(letter, role) for letter in order] for role in (year, "short_year"))
        found += _assigned(order, tokens, *ways)
    if any(token.text.isalpha() for token in tokens):
        # Before a month's name, two digits are the day. Before a day, V is a version.
        found = [] if tokens[0].text in _ROMAN else found[:1]
    return [Reading("day", found[0].parts)] if len(found) == 1 else found


def _named_periods(tokens: list[_Token], shape: str) -> list[Reading]:
    """A word says what the periods may be: KW is a Dutch quarter or a German week."""
    word = next((t for t in tokens if not (t.text.isdecimal() or t.text in _ROMAN[:4])), _Token("", 0))
    periods = [period for period, words in PERIOD_WORDS.items() if re.fullmatch(words, word.text)]
    # With a short year, T1-20 and Q1_20 are more likely a sample and a question.
    year = "short_year" if re.fullmatch("(?i)q1[-/ ']+11|1q ?'?11|11[- ]?q1", shape) else "near_year"
    return _periods([token for token in tokens if token is not word], periods, year)


def _periods(tokens: list[_Token], periods: Sequence[str], *years: str) -> list[Reading]:
    """A year, before or after the number of a period within it."""
    ways = {p: [way for year in years or ["near_year"] for way in ((year, p), (p, year))] for p in periods}
    return [reading for period in periods for reading in _assigned(period, tokens, *ways[period])]


def _assigned(name: str, tokens: list[_Token], *ways: Sequence[str]) -> list[Reading]:
    """The first of the ways in which every token can take its role, if there is one."""
    for roles in (roles for roles in ways if len(roles) == len(tokens)):
        parts = zip(roles, map(_Token.as_role, tokens, roles), strict=True)
        if len(found := {role.removeprefix("near_"): part for role, part in parts if part}) == len(roles):
            return [Reading(name, found)]
    return []
