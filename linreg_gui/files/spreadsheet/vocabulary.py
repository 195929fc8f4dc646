"""How spreadsheets spell numbers, missing values and booleans. The patterns suit both `re` and polars."""

import re
import unicodedata
from functools import lru_cache
from string import ascii_lowercase

ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"),
    *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#N/D", "#¡VALOR!", "#¡DIV/0!"),
    *("#VALORE!", "#VALOR!", "#N/B", "#WAARDE!", "#DEEL/0!", "#N/A N/A", "Err:502", "Err:503"),
    *("#¡REF!", "#¡NUM!", "#RIF!", "#VERW!", "#SAKNAS!", "#DIVISION/0!", "#VÄRDEFEL!", "#I/T", "#VÆRDI!"),
    *("#N/D!", "#DZIEL/0!", "#ARG!", "#Н/Д", "#ДЕЛ/0!", "#ЗНАЧ!", "Err:504", "Err:522"),
)
PLACEHOLDERS = ("-", "--", "---", "–", "—", "−", ".", "..", "...", "…", "?", ":")
# Spellings that are missing even among labels. Case counts there: Na is sodium and Nan is a name.
MISSING_LABELS = (*ERRORS, "NA", "N/A", "n/a", "N/a", "n.a.", "NaN", "nan", "NULL", "null", "<NA>", r"\N")
# Spellings that are missing only among values: words, the signs of statistics offices, and Stata's .a to .z.
_GAPS = (
    *("none", "nil", "missing", "nat", "n.a", "k.a.", "k. a.", "n.d.", "(blank)"),
    *("suppressed", "withheld", "no data"),
    *("[x]", "[c]", "[z]", "[u]", "(x)", "(na)", ": c", ": u", ": z"),
    *(f".{letter}" for letter in ascii_lowercase),
)
MISSING_VALUES = frozenset(word.lower() for word in (*MISSING_LABELS, *PLACEHOLDERS, *_GAPS))
# The apostrophe put before text that a spreadsheet would otherwise run as a formula.
DEFUSED = r"^'(['\s]*[=+\-@])"
TRUE_WORDS = (
    *("true", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"),
    *("sant", "sann", "tosi", "prawda", "pravda", "igaz", "истина"),
)
FALSE_WORDS = (
    *("false", "falsch", "faux", "falso", "onwaar"),
    *("falskt", "usann", "epätosi", "fałsz", "nepravda", "hamis", "ложь"),
)

CURRENCY = (
    r"(?:US|AU|CA|NZ|HK|MX|NT|[ACRS])?\$|[€£¥₹₩₽₺₪₫₱₦฿₴￥円元]|zł|Kč|Ft|lei|[kK]r\.?|S?Fr\.|Rs\.?|Rp|RM|TL"
    r"|руб\.?|р\.|грн|лв\."
    r"|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD|KRW|RUB|TRY|AED"
)
MEASURE = r"°[CF]?|[mk]?g|[mck]?m[²³]?|m[lL]|lbs?|kWh|km/h|mph"
SPACES = " \u00a0\u202f\u2009"
GROUPERS = SPACES + "'’ʼ"
MINUSES = "-−–‒‐‑－"
WIDE_DIGITS = "０-９"
_SIGN = f"[{MINUSES}+]"
EXPONENT = "(?:[eE][-−+]?[0-9]+)?"
_DIGITS = f"(?:[0-9]+(?:[.,{GROUPERS}][0-9]+)*[.,]?|[.,][0-9]+){EXPONENT}"
GAP = f"[{SPACES}]*"
# After a digit a dash is a minus. After a mark, as in 45.- or 1,500/-, it says that there are no cents.
_DASH = "(?:-|[.,/][-–]{1,2})?"
_BEFORE = f"(?:{_SIGN}{GAP})?(?:(?:{CURRENCY}|%){GAP})?"
_AFTER = f"(?:{GAP}(?:{CURRENCY}|%|{MEASURE}))?"
# Digits with whatever signs and marks any locale puts round them. Whether the marks agree is settled later.
NUMBER = (
    f"'?{_BEFORE}(?:(?:{_SIGN}{GAP})?{_DIGITS}{_DASH}{_AFTER}"
    f"|\\({GAP}(?:(?:{CURRENCY}){GAP})?{_DIGITS}{_AFTER}{GAP}\\){_AFTER})"
)
# Stars, daggers, (p), [2], and Eurostat's flags such as b and ep. A raised digit alone may be a power.
FOOTNOTE_MARKS = (
    rf"(?:{GAP}(?:[*†‡#]|[ᵃᵇᶜᵈᵉᵖʳ]|[¹²³]⁾|[¹²³]\)|\[(?:[a-fpruA-F]|(?:note )?[0-9]{{1,3}})\]"
    rf"|\((?:[1-9a-fprEPR]|(?:est|prov|rev)\.?)\))|[{SPACES}][bcdefpru]{{1,3}})+"
)
# Accounting formats write zero as a dash beside the currency sign, or as a dash with their own padding.
ZERO_DASH = f"\\s*(?:(?:{CURRENCY}){GAP}[-–—]|[-–—]{GAP}(?:{CURRENCY}))\\s*| - {{1,3}}"

MONTHS = (
    "january jan januar jänner janvier janv enero ene gennaio gen janeiro januari",
    "february feb februar février févr fév febrero febbraio fevereiro fev februari",
    "march mar märz mär mrz mars marzo março maart mrt",
    "april apr avril avr abril abr aprile",
    "may mai mayo maggio mag maio mei",
    "june jun juni juin junio giugno giu junho",
    "july jul juli juillet juil julio luglio lug julho",
    "august aug août agosto ago augustus",
    "september sep sept septembre septiembre settembre set setembro",
    "october oct oktober okt octobre octubre ottobre ott outubro out",
    "november nov novembre noviembre novembro",
    "december dec dezember dez décembre déc diciembre dic dicembre dezembro",
)
_MONTH = "|".join(" ".join(MONTHS).split())
# The start of a date in figures, or a month's name beside a figure.
DATE_HINT = (
    r"[0-9]{1,4}[-/.年] ?[0-9]{1,2}[-/.月] ?[0-9]{1,4}(?:[ T,日].*)?|[12][0-9]{3}[-/][01][0-9]"
    r"|[01]?[0-9]/[12][0-9]{3}"
    f"|(?i:(?:[a-z]+,? )?(?:(?:{_MONTH})[-./ ]+[0-9].*|[0-9]+[a-z]{{0,2}}[-./ ]*(?:{_MONTH})[-.,/ ]*[0-9].*))"
)

LONGEST_VALUE = 400
_NUMBER = re.compile(f"{NUMBER}|{ZERO_DASH}")
# Beside a year or a small whole number, a mark may be part of a column's name: 2023*, 1 (a).
_MARKED = re.compile(f"(?![0-9]{{1,2}}[^0-9.,]|[12][0-9]{{3}}[^0-9.,])(?:{NUMBER}){FOOTNOTE_MARKS}")
_WIDE = re.compile(f"[{WIDE_DIGITS}]")
_DATE = re.compile(DATE_HINT)


def is_number(cell: str) -> bool:
    if len(cell) > LONGEST_VALUE:
        return False
    return _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell) if _WIDE.search(cell) else cell) is not None


def is_date(cell: str) -> bool:
    return len(cell) <= LONGEST_VALUE and _DATE.fullmatch(cell) is not None


@lru_cache(maxsize=4096)
def is_value(cell: str) -> bool:
    """Whether a trimmed cell is a number, a date or a boolean."""
    is_marked = len(cell) <= LONGEST_VALUE and _MARKED.fullmatch(cell) is not None
    return is_marked or is_number(cell) or is_date(cell) or cell.lower() in TRUE_WORDS + FALSE_WORDS


@lru_cache(maxsize=4096)
def is_word(cell: str) -> bool:
    """Whether a trimmed cell could be a name: it holds something, and that is neither value nor gap."""
    return bool(cell) and not is_value(cell) and cell.lower() not in MISSING_VALUES
