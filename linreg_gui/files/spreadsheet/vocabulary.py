"""Every word and spelling that the reader knows. The patterns suit both `re` and polars."""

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
    *("suppressed", "withheld", "no data", "[x]", "[c]", "[z]", "[u]", "(x)", "(na)", ": c", ": u", ": z"),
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
_SIGN = f"[{MINUSES}+]"
EXPONENT = "(?:[eE][-−+]?[0-9]+)?"
DIGITS = f"(?:[0-9]+(?:[.,{GROUPERS}][0-9]+)*[.,]?|[.,][0-9]+){EXPONENT}"
GAP = f"[{SPACES}]*"
# After a digit a dash is a minus. After a mark, as in 45.- or 1,500/-, it says that there are no cents.
_DASH = "(?:[.,/]?[-–]{1,2})?"
_BEFORE = f"(?:{_SIGN}{GAP})?(?:(?:{CURRENCY}|%){GAP})?"
_AFTER = f"(?:{GAP}(?:{CURRENCY}|%|{MEASURE}))?"
# Digits with whatever signs and marks any locale puts round them. Whether the marks agree is settled later.
NUMBER = (
    f"'?{_BEFORE}(?:(?:{_SIGN}{GAP})?{DIGITS}{_DASH}{_AFTER}"
    f"|\\({GAP}(?:(?:{CURRENCY}){GAP})?{DIGITS}{_AFTER}{GAP}\\){_AFTER})"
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
MONTH = "|".join(" ".join(MONTHS).split())
_YEAR = "[12][0-9]{3}"
# A digit beside a word such as Q, Qtr, Quartal, kwartaal or trimestre, or a Roman numeral.
_QUARTER_WORD = r"(?:q|k|t|qtr|quar[a-z]+|k[vw]ar[a-zł]+|trim[a-z]*)\.?"
NTH_QUARTER = f"(?i:{_QUARTER_WORD} ?0?[1-4]|[1-4](?:[.º°]|[a-z]{{1,3}})? ?{_QUARTER_WORD}|i{{1,3}}|iv)"
QUARTER = (
    f"{_YEAR}[-:/. _]?{NTH_QUARTER}|{NTH_QUARTER}[-/ ]?{_YEAR}"
    "|Q[1-4][-/ ']+[0-9]{2}|[1-4]Q[0-9]{2}|[0-9]{2}Q[1-4]"
)
# What a date or a period looks like. Whether it is one is settled for its column.
DATE_HINT = (
    rf"[0-9]{{1,4}}[-/.年년] ?[0-9]{{1,2}}[-/.月월] ?[0-9]{{1,4}}(?:\.|[ T,日일].*)?|[01]?[0-9][-/]{_YEAR}"
    rf"|{QUARTER}|{_YEAR}(?:(?:[-/–_ ]|\. )[0-9]{{2}}|(?::|[-_ ]?(?:[MmW]|MM))[0-9][0-9]?"
    rf"|[年년] ?[0-9]+[月월]|[01][0-9]{{3}}(?:[T:][0-9]{{4,6}}Z?| [0-9]+:.*))"
    rf"|(?i:(?:[a-z]+,? )?(?:(?:{MONTH})(?:[-.,/ ']+\d.*|{_YEAR})"
    rf"|\d+[a-z]{{0,2}}[-./ ]*(?:{MONTH})(?:[-.,/ ]*\d.*)?))"
)
CLOCK = r"([0-9]{1,3}):([0-5][0-9])(?::([0-5][0-9](?:\.[0-9]+)?))?"
UNIT = (
    rf"[(\[].*[)\]]|(?:in )?(?:{CURRENCY}|{MEASURE}|%|[µμnkM]?(?:m|g|s|l|L|V|A|W|N|J|Pa|Hz|mol)"
    r"|ms|min|sec|h|t|hrs?|hours|days|years|yrs?|ha|K|ppm|bar|psi|ft|in|pcs|units?|count|deg ?[CF]?"
    r"|ST|[Nn]umber|[Pp]er ?cent|Anzahl|Prozent|'?000s|[*x×] ?1[., ]?000.*)[²³23]?(?:/\S+)?"
)

# Names of columns and sheets that add to what their cells show.
DATE_NAME = r"Date|(?i:(?:\b|_)date|datum|fecha|日期|日付|^(?:day|tag|jour|month|monat|mois|week|period)$)"
SERIES_NAME = r"(?i)series|indicator|variable|measure|item|description|kennzahl|^Column A$"
CODE_NAME = r"(?i)code|(?:\b|_)(?:id|zip|naics|sic|nace|isic|código)(?:\b|_)|\bn[or]\.?$"
CONTENTS_NAME = r"(?i)contents|^index$|inhalt|sommaire|índice|notes|cover|read ?me|meta|^info|^about"

_TOTAL = (
    "(?:grand|sub|sous|zwischen|end|gesamt)?[- ]?(?:total[est]{0,2}|totaal|totaux|sum|summ?a|summe|somme|soma"
    "|gesamt|ergebnis|insgesamt|i alt|razem|celkem|yhteensä|toplam|итого|всего|[合小总][计計]|[합소]계)"
)
_STATISTIC = r"mean|average|avg|median|min(?:imum)?|max(?:imum)?|count|sd|st(?:d|andard)?\.? ?dev\w*|ø|σ"
# How strongly a label suggests that its row is no observation, in the units of `derived_rows`.
ROW_WORDS = {
    rf"(?i)(?:^|\W)(?:{_TOTAL}|{_STATISTIC})(?:$|\W)|(?:total|summe|合计)\W*$|^(?:gesamt|all\b|overall)": 1,
    r"(?i)^(?:\w+ )?(?:balance|kontostand|\w*saldo|solde)(?: [^0-9]*)?$": 1,
    rf"(?i)^\W*(?:{_TOTAL}|{_STATISTIC})\W*$": 2,
    r"(?i)^(?:points possible|max(?:imum|\.)? (?:points|marks?|score)|out of|full marks)\W*$": 3,
}
PART_LABEL = (
    r"(?i)^\W*(?:(?:of which|of whom|thereof|dont|darunter|davon|waarvan|di cui|de l[oa]s cuales|varav|heraf"
    r"|herav|w tym|z toho|в том числе|из них)\b|其中|うち)"
)
TOTAL_LABEL = rf"(?i)^\W*{_TOTAL}(?:\W*$|:| for )"
AVERAGE_LABEL = r"(?i)^\W*(?:mean|average|median)\W*$"
