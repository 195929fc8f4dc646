"""Numbers with thousands marks, decimal commas, currency, percent and accounting signs."""

import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import matches
from linreg_gui.files.spreadsheet.vocabulary import (
    CURRENCY,
    EXPONENT,
    GROUPERS,
    MEASURE,
    MINUSES,
    NUMBER,
    SPACES,
    WIDE_DIGITS,
    ZERO_DASH,
)
from linreg_gui.model.wording import counted, listed

from .column_draft import ColumnDraft, first_of_each, floats

MARKS = {".": "point", ",": "comma"}
OTHER = {".": ",", ",": "."}
_UNIT = re.compile(f"{CURRENCY}|%|(?:{MEASURE})(?=\\)?$)")
_SAME_CURRENCY = {"EUR": "€", "GBP": "£", "USD": "$", "US$": "$", "Fr.": "CHF", "kr.": "kr", "Rs.": "Rs"}


def _written_with(mark: str) -> str:
    group = f"[{OTHER[mark]}{GROUPERS}]"
    # Indian numbers group by two above the thousands.
    whole = f"[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|[1-9][0-9]?(?:,[0-9]{{2}})+{group}[0-9]{{3}}"
    return f"^(?:(?:{whole})(?:[{mark}][0-9]*)?|[{mark}][0-9]+){EXPONENT}$"


@dataclass
class Numerals:
    """A column's cells stripped to digits and marks, before the decimal mark is known."""

    digits: pl.Series
    # Which cells are numbers under each decimal mark.
    valid: dict[str, np.ndarray]
    negative: np.ndarray
    zero_dash: np.ndarray
    units: dict[str, np.ndarray]

    @classmethod
    def of(cls, text: pl.Series, raw: pl.Series) -> "Numerals":
        nothing = np.zeros(len(text), dtype=bool)
        shaped = matches(text, f"^(?:{NUMBER})$")
        others = np.flatnonzero(~shaped)
        if matches(text[others], f"[{WIDE_DIGITS}]").any():
            return cls.of(text.str.normalize("NFKC"), raw)
        zero_dash = nothing.copy()
        zero_dash[others] = matches(raw[others], f"^(?:{ZERO_DASH})$")
        digits, units = text.set(pl.Series(~shaped), None), dict[str, np.ndarray]()
        # Longer signs go first, so that US$ is not taken for $.
        for unit in sorted(_units_in(digits), key=len, reverse=True):
            has = digits.str.contains(unit, literal=True).fill_null(False).to_numpy()
            name = _SAME_CURRENCY.get(unit, unit)
            units[name] = units.get(name, nothing) | has
            digits = digits.str.replace(unit, "", literal=True)
        negative = nothing
        if matches(digits, f"[{MINUSES}(]").any():
            negative = matches(digits, f"^[^0-9]*[{MINUSES}(]|[0-9]-[^0-9]*$")
        digits = digits.str.strip_chars(f"{MINUSES}+()/'{SPACES}")
        valid = {mark: matches(digits, _written_with(mark)) for mark in MARKS}
        for unit in [unit for unit in units if re.fullmatch(MEASURE, unit)]:
            # A measure in a few cells among bare numbers may be another unit than theirs.
            if 2 * np.count_nonzero(units[unit]) < np.count_nonzero(shaped) > _count(units) * 2:
                has = units.pop(unit)
                valid = {mark: ok & ~has for mark, ok in valid.items()}
        return cls(digits, valid, negative, zero_dash, units)

    @property
    def is_number(self) -> np.ndarray:
        return self.valid["."] | self.valid[","] | self.zero_dash

    def proving(self, mark: str) -> np.ndarray:
        """The cells that are numbers only if this is the decimal mark."""
        return self.valid[mark] & ~self.valid[OTHER[mark]]

    def proven(self) -> set[str]:
        return {mark for mark in MARKS if self.proving(mark).any()}

    def two_way(self) -> np.ndarray:
        """The cells such as 1,234 that are a different number under each mark."""
        return self.valid["."] & self.valid[","] & matches(self.digits, "[.,]")

    def values(self, mark: str) -> np.ndarray:
        if mark == "either":
            has_comma_last = matches(self.digits, ",[^.]*$") & self.valid[","]
            return np.where(has_comma_last | self.proving(","), self.values(","), self.values("."))
        digits = self.digits.str.replace_all(OTHER[mark], "", literal=True)
        digits = digits.str.replace(",", ".", literal=True) if mark == "," else digits
        values = floats(digits)
        if np.isnan(values[self.valid[mark]]).any():
            values = floats(digits.str.replace_many({"−": "-"} | dict.fromkeys(GROUPERS, "")))
        values[~self.valid[mark] | np.isinf(values)] = np.nan
        return np.negative(values, out=values, where=self.negative)


def _count(units: dict[str, np.ndarray]) -> int:
    return sum(int(np.count_nonzero(has)) for has in units.values())


def _units_in(numbers: pl.Series) -> list[str]:
    units: list[str] = []
    rest = numbers.drop_nulls()
    while len(rest := rest.filter(matches(rest, f"[^0-9.,/eE(){GROUPERS}+{MINUSES[1:]}-]"))):
        found = _UNIT.search(rest[0])
        if found is None or found[0] in units:
            break
        units.append(found[0])
        # The cells with C$ or kr. are still to be seen after those with $ or kr.
        longer = "A-Za-z./²³" if found[0].isalpha() else "A-Za-z"
        rest = rest.filter(~matches(rest, f"(?:^|[^A-Za-z]){re.escape(found[0])}(?:[^{longer}]|$)"))
    return units


def read_numbers(
    draft: ColumnDraft, numerals: Numerals, file_marks: set[str], separator: str | None
) -> tuple[np.ndarray, str, str, str]:
    """The values, their unit, the decimal mark that mattered, and any doubt."""
    mark, doubt = _decimal_mark(draft, numerals, file_marks, separator)
    values = numerals.values(mark or ".")
    if numerals.zero_dash.any():
        dashes = np.flatnonzero(numerals.zero_dash)
        message = f": {counted(len(dashes), 'cell')} with an accounting dash read as zero."
        if draft.receipt.decide(draft.note("zero_dash", message, dashes), "Read as missing"):
            values[dashes] = 0
    unit, unit_doubt = _unit(draft, numerals, values)
    if not doubt and not unit_doubt:
        _note_format(draft, numerals, values, mark, unit)
    return values, unit, "" if doubt else mark, doubt or unit_doubt


def _decimal_mark(
    draft: ColumnDraft, numerals: Numerals, file_marks: set[str], separator: str | None
) -> tuple[str, str]:
    """Decided by the column if it can be, then by the rest of the file. Empty if no cell has a mark."""
    if chosen := draft.setting("decimal"):
        return chosen, ""
    proven = numerals.proven()
    choices = [draft.choice(f"Decimal {word}", "decimal", m) for m, word in MARKS.items()]
    if len(proven) == 2:
        points, commas = numerals.proving("."), numerals.proving(",")
        examples = f"{draft.example(commas.argmax())}, {draft.example(points.argmax())}"
        message = f" mixes decimal commas and decimal points ({examples})."
        either = draft.choice("Both are decimal", "decimal", "either")
        return "either", draft.doubt(
            "mixed_decimals", message, first_of_each(points, commas), either, *choices
        )
    if proven:
        return proven.pop(), ""
    two_way = np.flatnonzero(numerals.two_way())
    if not len(two_way):
        return "", ""
    seen = {mark for mark in MARKS if numerals.digits.str.contains(mark, literal=True).any()}
    if len(file_marks) == 1:
        return next(iter(file_marks)), ""
    if seen == {"."} and (separator == "," or (separator != ";" and not file_marks)):
        return ".", ""
    if seen == {","} and not file_marks:
        if separator == ";":
            return ",", ""
        if separator == "," or numerals.units.keys() & {"$", "£", "¥"}:
            return ".", ""
    shown = "," if "," in numerals.digits[int(two_way[0])] else "."
    message = f": the {MARKS[shown]} in {draft.example(two_way[0])} could be a decimal or a thousands mark."
    text = numerals.digits[int(two_way[0])]
    choices = [
        draft.choice(f"Decimal: {float(text.replace(',', '.')):g}", "decimal", shown),
        draft.choice(f"Thousands: {text.replace(shown, '')}", "decimal", OTHER[shown]),
    ]
    return shown, draft.doubt("ambiguous_decimal", message, two_way, *choices)


def _unit(draft: ColumnDraft, numerals: Numerals, values: np.ndarray) -> tuple[str, str]:
    units = {unit: has for unit, has in numerals.units.items() if has.any()}
    if "%" in units:
        # Beside 12%, a bare 0.15 may be 15% or 0.15%.
        bare = np.isfinite(values) & (values != 0) & ~np.logical_or.reduce(list(units.values()))
        units |= {"bare": bare} if bare.any() else {}
    if len(units) < 2:
        return next(iter(units), ""), ""
    if draft.setting("units") == "ignore":
        return "", ""
    money = all(re.fullmatch(CURRENCY, unit) for unit in units)
    what = "currencies" if money else "percents and other numbers" if "%" in units else "units"
    examples = listed([draft.example(has.argmax()) for has in units.values()])
    choices = (
        draft.choice("Ignore the signs", "units", "ignore"),
        draft.choice("Read as labels", "kind", "category"),
    )
    shown = first_of_each(*list(units.values())[:5])
    return "", draft.doubt("mixed_units", f" mixes {what} ({examples}).", shown, *choices)


def _note_format(draft: ColumnDraft, numerals: Numerals, values: np.ndarray, mark: str, unit: str) -> None:
    marks = GROUPERS + OTHER.get(mark, "")
    traits = {
        "thousands marks": matches(numerals.digits, f"[{marks}]"),
        "brackets for negatives": matches(draft.cells.text, r"^[^0-9]*\(")
        if numerals.negative.any()
        else None,
        "percent signs" if unit == "%" else f"the sign {unit}": numerals.units.get(unit),
    }
    found = {
        name: has
        for name, mask in traits.items()
        if mask is not None and (has := mask & ~np.isnan(values)).any()
    }
    if not found:
        return
    best = int(np.sum(list(found.values()), axis=0, dtype=np.int8).argmax())
    example = f"{draft.cells.text[best].strip()} is {values[best]:.15g}"
    choices = [draft.choice("Read as labels", "kind", "category")]
    if mark in MARKS and not numerals.proven() and "thousands marks" in found:
        choices.insert(0, draft.choice(f"Read the {MARKS[OTHER[mark]]} as decimal", "decimal", OTHER[mark]))
    message = f": numbers with {listed(list(found))} ({example})."
    draft.receipt.add(draft.note("number_format", message, first_of_each(*found.values()), *choices))
