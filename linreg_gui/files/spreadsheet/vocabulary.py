"""Every word and spelling that the reader knows. The patterns suit both `re` and polars."""

from string import ascii_lowercase

from linreg_gui.shipped import RESOURCES

ERRORS = (
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"),
    *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#N/D", "#¡VALOR!", "#¡DIV/0!"),
    *("#VALORE!", "#VALOR!", "#N/B", "#WAARDE!", "#DEEL/0!", "#N/A N/A", "Err:502", "Err:503"),
    *("#¡REF!", "#¡NUM!", "#RIF!", "#VERW!", "#SAKNAS!", "#DIVISION/0!", "#VÄRDEFEL!", "#I/T", "#VÆRDI!"),
    *("#N/D!", "#DZIEL/0!", "#ARG!", "#Н/Д", "#ДЕЛ/0!", "#ЗНАЧ!", "Err:504", "Err:522"),
)
PLACEHOLDERS = ("-", "--", "---", "–", "—", "−", ".", "..", "...", "…", "?", ":")
# Among values, a cell of nothing but these is missing.
GAP_SIGNS = "-–—−.…?:#*/_() "
# Spellings that are missing even among labels. Case counts there: Na is sodium and Nan is a name.
MISSING_LABELS = (*ERRORS, "NA", "N/A", "n/a", "N/a", "n.a.", "NaN", "nan", "NULL", "null", "<NA>", r"\N")
NOTHING_WORDS = ("none", "nil")
# Spellings that are missing only among values: words, the signs of statistics offices, and Stata's .a to .z.
_GAPS = (
    *(*NOTHING_WORDS, "missing", "nat", "n.a", "k.a.", "k. a.", "n.d.", "(blank)"),
    *("suppressed", "withheld", "no data", "[x]", "[c]", "[z]", "[u]", "(x)", "(na)", ": c", ": u", ": z"),
    *(f".{letter}" for letter in ascii_lowercase),
)
# In a line round the table, they say that a number beside them is a code.
MISSING_WORDS = (
    r"(?i)missing|no.?data|not available|fehl(?:end|wert)|manquant|faltante|ausente|欠[測損]|缺[失测]"
)
# The first and last days that databases can store, which they write for no date.
NO_DATES = ("0000-00-00", "0001-01-01", "9999-12-31")
MISSING_VALUES = frozenset(word.lower() for word in (*MISSING_LABELS, *_GAPS))
# The apostrophe put before text that a spreadsheet would otherwise run as a formula.
DEFUSED = r"^'(['\s]*[=+\-@])"
_TRUE = (
    *("true", "wahr", "vrai", "verdadero", "vero", "verdadeiro", "waar"),
    *("sant", "sann", "tosi", "prawda", "pravda", "igaz", "истина"),
)
_FALSE = (
    *("false", "falsch", "faux", "falso", "onwaar"),
    *("falskt", "usann", "epätosi", "fałsz", "nepravda", "hamis", "ложь"),
)
TRUTHS = dict.fromkeys(_TRUE, 1.0) | dict.fromkeys(_FALSE, 0.0)
# Also true and false, in a column that the user says is such.
ANSWERS = TRUTHS | dict.fromkeys(("yes", "y", "t", "1"), 1.0) | dict.fromkeys(("no", "n", "f", "0"), 0.0)
# Sets of one-letter answers, whose case is only typing.
ANSWER_LETTERS = ("mfxuod", "ynu", "tf")
# Company that makes NA North America or Namibia. None of the country codes is also a state of the US.
NA_COMPANY = r"(?i)^(?:emea|apac|apjc?|latam|men?a|anz|eu|europe|asia(?:[- ]pacific)?|africa|oceania)$"
PLACE_CODES = r"^(?:AF|OC|US|GB|UK|FR|ES|IT|NL|CH|JP|CN|BR|AU|MX|ZA|BW|ZM|ZW|AO|NG|KE)$"
NORTH_AMERICA = "(?i)^north(?:ern)? america$"

CURRENCY = (
    r"(?:US|AU|CA|NZ|HK|MX|NT|[ACRS])?\$|[€£¥₹₩₽₺₪₫₱₦฿₴￥円元]|zł|Kč|Ft|lei|[kK]r\.?|S?Fr\.|Rs\.?|Rp|RM|TL"
    r"|руб\.?|р\.|грн|лв\."
    r"|USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|SGD|HKD|KRW|RUB|TRY|AED"
)
SAME_CURRENCY = {"EUR": "€", "GBP": "£", "USD": "$", "US$": "$", "Fr.": "CHF", "kr.": "kr", "Rs.": "Rs"}
SCALES = {"[kK]": "e3", r"M|mn?|Mio\.?|million": "e6", r"B|[bB]n|Mrd\.?|billion": "e9"}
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
# Eurostat's, such as b for a break and ep for estimated and provisional.
FLAGS = "[bcdefpru]{1,3}"
# Stars, daggers, (p), [2] and flags. A raised digit alone may be a power.
FOOTNOTE_MARKS = (
    rf"(?:{GAP}(?:[*†‡#]|[ᵃᵇᶜᵈᵉᵖʳ]|[¹²³]⁾|[¹²³]\)|\[(?:[a-fpruA-F]|(?:note )?[0-9]{{1,3}})\]"
    rf"|\((?:[1-9a-fprEPR]|(?:est|prov|rev)\.?)\))|[{SPACES}]{FLAGS})+"
)
# Accounting formats write zero as a dash beside the currency sign, or as a dash with their own padding.
ZERO_DASH = f"\\s*(?:(?:{CURRENCY}){GAP}[-–—]|[-–—]{GAP}(?:{CURRENCY}))\\s*| - {{1,3}}"

_LOCALES = (RESOURCES / "calendar_names.tsv").read_text(encoding="utf-8").splitlines()[1:]
# In each language, the number of each name of a month, and of each name of a day from Monday.
MONTHS, WEEKS = (
    [
        {name: i for i, names in enumerate(row.split("\t")[at], 1) for name in names.split()}
        for row in _LOCALES
    ]
    for at in (slice(1, 13), slice(13, 20))
)
ENGLISH_MONTHS = MONTHS[0]
MONTH_NUMBERS = {name: number for language in reversed(MONTHS) for name, number in language.items()}
WEEKDAYS = frozenset().union(*WEEKS, "月火水木金土월화수목금토")
DATE_FILLERS = frozenset(
    "st nd rd th of the de del feira er e ème º ª den r г года 年 月 日 年第 년 월 일".split()  # noqa: SIM905
)
PERIOD_WORDS = {
    "quarter": r"[qkt]|kw|kv|qtr|quar\w+|k[vw]ar\w+|trim\w*|кв\w*|季度|분기|/1",
    "half": r"[hs]|h[jy]|hal[bfv]\w*|sem(?:estr?e\w?)?|/1",
    "month": r"mm?|month|monat|mes|mois",
    "week": r"[ws]|[kc]w|wk|week|woche|sem(?:ana|aine)?|u[gk]e|vecka",
    "whole_year": "jj",
}
CLOCK = r"([0-9]{1,3}):([0-5][0-9])(?::([0-5][0-9](?:[.,][0-9]+)?))?(?:\s?([AaPp])[Mm])?"
UNIT = (
    rf"[(\[].*[)\]]|(?:in )?(?:{CURRENCY}|{MEASURE}|%|[µμnkM]?(?:m|g|s|l|L|V|A|W|N|J|Pa|Hz|mol)"
    r"|ms|min|sec|h|t|hrs?|hours|days|years|yrs?|ha|K|ppm|bar|psi|ft|in|pcs|units?|count|deg ?[CF]?"
    r"|ST|[Nn]umber|[Pp]er ?cent|Anzahl|Prozent|'?000s|1[., ]?000|[*x×] ?1[., ]?000.*)[²³23]?(?:/\S+)?"
)

# Names of columns and sheets that add to what their cells show.
DATE_NAME = (
    r"Date|(?i:(?:\b|_)(?:date|dato(?:\b|_)|data[ _]d[aeio]|pvm|tarih|tanggal|дата|timestamp)"
    r"|päivämäärä|ημερομηνία|d[aá]tum|fecha|日期|日付|年月|날짜|일자"
    r"|^(?:day|tag|dag|jour|d[ií]a|giorno|month|monat|maand|mois|m[eê]s|mese|week|woche|p[eé]r[ií]od[eo]?)$)"
)
# A date in Italian, Polish and Portuguese, but not in English.
DOUBTFUL_DATE_NAME = r"(?i)^data"
SERIES_NAME = r"(?i)series|indicator|variable|measure|\bitem|descript|kennzahl"
CODE_NAME = r"(?i)code|(?:\b|_)(?:id|zip|naics|sic|nace|isic|código)(?:\b|_)|\bn[or]\.?$"
CONTENTS_NAME = r"(?i)contents|^index$|inhalt|sommaire|índice|\bnotes|cover\b|read ?me|metadat|^info|^about"

_TOTAL = (
    "(?:grand|sub|sous|zwischen|end|gesamt)?[- ]?(?:total[est]{0,2}|totaal|totaux|sum|summ?a|summe|somme|soma"
    "|gesamt|ergebnis|insgesamt|i alt|razem|celkem|yhteensä|toplam|итого|всего|[合小总總総][计計]|[합소]계)"
)
_STATISTIC = r"mean|average|avg|median|min(?:imum)?|max(?:imum)?|count|sd|st(?:d|andard)?\.? ?dev\w*|ø|σ"
BALANCE_LABEL = r"(?i)^(?:\w+ )?(?:balance|kontostand|\w*saldo|solde)(?: [^0-9]*)?$"
TOTAL_LABEL = rf"(?i)^\W*{_TOTAL}(?:\W*$|:| for )"
NAMED_TOTAL = rf"(?i)^\W*{_TOTAL}\W|\W{_TOTAL}\W*$"
UNION_LABEL = r"(?i:world|welt|monde|mundo|european union|euro ?(?:area|zone)|eu\W?[12][0-9]|oecd)"
_REGION = (
    rf"{UNION_LABEL}|africa|(?:south(?:.?east)?\W+)?asia|europe|oceania|americas|caribbean|pacific"
    r"|(?:north(?:ern)?|south|latin|central) america|middle east|(?:arab|small) states|ida|ibrd"
    r"|(?:low|lower|middle|upper|high).income|develop(?:ed|ing)|human development|demographic dividend"
    r"|heavily indebted|conflict affected situations"
)
_QUALIFIER = (
    r"north(?:ern)?|southern|(?:east|west)(?:ern)?|central|sub.saharan|arab|and|the|other|least|less|more"
    r"|very|high|upper|medium|low|lower|early|late|pre|post|fragile|poor|small|island|baltics"
    r"|countries|economies|regions|states|members|only|total|blend"
)
REGION_LABEL = (
    rf"(?i)^(?:(?:{_QUALIFIER})\W+)*(?:{_REGION})(?:\W+(?:{_REGION}|{_QUALIFIER}))*(?: \(.*| - .*|: .*)?$"
)
# How strongly a label suggests that its row is no observation, in the units of `structure.evidence`.
ROW_WORDS = {
    rf"(?i)(?:^|\W)(?:{_TOTAL}|{_STATISTIC})(?:$|\W)|(?:total|summe|合计)\W*$|^(?:gesamt|all\b|overall)": 1,
    BALANCE_LABEL: 1,
    REGION_LABEL: 1,
    rf"(?i)^\W*(?:{_TOTAL}(?::.*)?|(?:overall |class )?(?:{_STATISTIC}))\W*$": 2,
    r"(?i)^(?:points possible|max(?:imum|\.)? (?:points|marks?|score)|out of|full marks)\W*$": 3,
}
PART_LABEL = (
    r"(?i)^\W*(?:(?:of which|of whom|thereof|darunter|(?-i:davon|dont)|waarvan|di cui|varav|heraf"
    r"|de l[oa]s cuales|herav|w tym|z toho|в том числе|из них)\b|其中|うち)"
)
AVERAGE_LABEL = r"(?i)^\W*(?:mean|average|median)\W*$"
