"""Numbers with thousands marks, decimal commas, currency, percent and accounting signs."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cell_types import OTHER_MARK, Shape, parse_shape
from linreg_gui.files.spreadsheet.cells import SHORT, matches
from linreg_gui.files.spreadsheet.receipt import quoted
from linreg_gui.files.spreadsheet.vocabulary import CURRENCY, GROUPERS, MEASURE
from linreg_gui.model.wording import counted, listed

from .column_draft import ColumnDraft, FileStyle, first_of_each, floats, shapes_of
from .number_suffixes import RULES, credits

MARKS = {".": "point", ",": "comma"}


@dataclass
class Numerals:
    """A column's cells by their shapes, before the decimal mark is known."""

    text: pl.Series
    shapes: list[Shape]
    codes: np.ndarray

    @classmethod
    def of(cls, draft: ColumnDraft) -> Numerals:
        text, shapes, codes = shapes_of(draft.cells.text)
        # A first digit of 0 makes another shape, as it shows a code or a decimal mark.
        codes = codes + len(shapes) * matches(text, "^[^0-9]*0")
        shapes += [shape.replace("1", "0", 1) for shape in shapes]
        is_used = np.bincount(codes, minlength=len(shapes)) > 0
        found = cls(
            text, list(map(parse_shape, compress(shapes, is_used))), (is_used.cumsum() - 1).take(codes)
        )
        for code in RULES if any(shape.digits and not shape.is_number for shape in found.shapes) else ():
            found._read_suffixes(draft, code)
        for unit in sorted({shape.unit for shape in found.numbers if re.fullmatch(MEASURE, shape.unit)}):
            found._drop_other_measure(unit, draft)
        return found

    def _read_suffixes(self, draft: ColumnDraft, code: str) -> None:
        how, rule = RULES[code]
        # The cells that came as numbers are bare ones.
        shapes = [*self.shapes, parse_shape("1")] if draft.n_stored else self.shapes
        changes = credits(shapes, draft.setting(code)) if rule is credits else rule(shapes)
        # A lone “3 or more” is not the number that it starts with.
        if not changes or (code == "shared_word" and self.text.drop_nulls().n_unique() < 3):
            return
        read = np.flatnonzero(self.where(changes.__contains__))
        old = self.shapes[self.codes[read[0]]]
        example = f"{counted(len(read), 'cell')} such as {quoted(self.text[int(read[0])])}"
        is_flipped = rule is credits and changes[old].negative != old.negative
        note = draft.note(
            "negative_credits" if is_flipped else code, f": {example} read as a number, {how}.", read
        )
        if draft.receipt.decide(note, "Keep as words", f"{code.replace('credits', 'debits')}:{draft.name}"):
            self.shapes = [changes.get(shape, shape) for shape in self.shapes]

    def _drop_other_measure(self, unit: str, draft: ColumnDraft) -> None:
        """A measure among bare numbers is theirs if several amid them have it, and the name no other."""
        if not draft.n_stored and all(shape.unit for shape in self.numbers):
            return
        values, is_bare = self.values(min(self.proven(), default=".")), self.where(lambda s: not s.unit)
        bare = np.append(values[is_bare], () if draft.cells.numbers is None else draft.cells.numbers)
        bare, own = bare[~np.isnan(bare)], values[self.where(lambda s: s.unit == unit)]
        is_gainsaid = set(re.findall(rf"(?<![^\W_])(?:{MEASURE})(?![^\W_])", draft.name)) - {unit}
        if len(own) < len(bare) and (is_gainsaid or len(own) < 3 or not _lie_amid(own, bare)):
            self.shapes = [s._replace(suffix=s.suffix or unit) if s.unit == unit else s for s in self.shapes]

    def where(self, test: Callable[[Shape], object]) -> np.ndarray:
        return np.array([bool(test(shape)) for shape in self.shapes]).take(self.codes)

    @property
    def numbers(self) -> list[Shape]:
        return [shape for shape in self.shapes if shape.is_number]

    def proven(self) -> set[str]:
        """The decimal marks without which some cell is no number."""
        return {shape.marks for shape in self.numbers if len(shape.marks) == 1}

    def values(self, mark: str) -> np.ndarray:
        if mark == "either":
            is_comma = self.where(lambda s: s.marks == "," or ("," in s.marks and "," in s.digits))
            return np.where(is_comma, self.values(","), self.values("."))
        spans = [(s.start, len(s.digits) if s.is_number and mark in s.marks else 0) for s in self.shapes]
        plain = self._with_plain_signs(_sliced(self.text, *np.array(spans).T.take(self.codes, axis=1)), mark)
        if any(exponents := [shape.exponent for shape in self.shapes]):
            plain += pl.Series(exponents).gather(self.codes)
        values = floats(plain)
        values[np.isinf(values)] = np.nan
        return np.negative(values, out=values, where=self.where(lambda s: s.negative))

    def _with_plain_signs(self, digits: pl.Series, mark: str) -> pl.Series:
        """Without thousands marks, and with a decimal point."""
        signs = set("".join(shape.digits for shape in self.numbers)) - set(f"01eE+-{mark}")
        for sign in [*signs, *{mark} - {"."}]:
            digits = digits.str.replace_all(sign, {mark: ".", "−": "-"}.get(sign, ""), literal=True)
        return digits


def _lie_amid(some: np.ndarray, others: np.ndarray) -> bool:
    return bool(0.1 < np.mean(others < np.median(some)) < 0.9)


def _sliced(text: pl.Series, starts: np.ndarray, lengths: np.ndarray) -> pl.Series:
    """A part of each cell. Setting polars to work takes longer than a short column does."""
    if len(text) > SHORT:
        return text.str.slice(pl.lit(pl.Series(starts)), pl.lit(pl.Series(lengths)))
    spans = zip(text.to_list(), starts.tolist(), (starts + lengths).tolist(), strict=True)
    return pl.Series([cell and cell[start:end] for cell, start, end in spans], dtype=pl.String)


def read_numbers(
    draft: ColumnDraft, numerals: Numerals, style: FileStyle
) -> tuple[np.ndarray, str, str, str]:
    """The values, their unit, the decimal mark that mattered, and any doubt."""
    mark, doubt = _decimal_mark(draft, numerals, style)
    values = numerals.values(mark or ".")
    if len(dashes := np.flatnonzero(numerals.where(lambda s: s.is_number and not s.digits))):
        message = f": {counted(len(dashes), 'cell')} with an accounting dash read as zero."
        if draft.receipt.decide(draft.note("zero_dash", message, dashes), "Read as missing"):
            values[dashes] = 0
    unit, unit_doubt = _unit(draft, numerals, values)
    if not doubt and not unit_doubt:
        _note_format(draft, numerals, values, mark, unit)
    return values, unit, "" if doubt else mark, doubt or unit_doubt


def _decimal_mark(draft: ColumnDraft, numerals: Numerals, style: FileStyle) -> tuple[str, str]:
    """Decided by the column if it can be, then by the rest of the file. Empty if no cell has a mark."""
    if chosen := draft.setting("decimal"):
        return chosen, ""
    proven = numerals.proven()
    if len(proven) == 2:
        return "either", _ask_of_mixed_marks(draft, numerals)
    # Such as 1,234, which is another number under each mark.
    two_way = {shape: mark for shape in numerals.numbers for mark in MARKS if mark in shape.digits}
    if proven or not two_way:
        return min(proven, default=""), ""
    mark = _usual_mark(set(two_way.values()), {shape.unit for shape in numerals.shapes}, style)
    return (mark, "") if mark else _ask_of_marks(draft, numerals, two_way)


def _usual_mark(seen: set[str], units: set[str], style: FileStyle) -> str:
    """The mark that the other columns prove, or that goes with the separator or the currency."""
    if len(style.decimal_marks) == 1:
        return min(style.decimal_marks)
    if style.decimal_marks or len(seen) > 1:
        return "." if (seen, style.separator) == ({"."}, ",") else ""
    if style.separator == ";":
        return "," if seen == {","} else ""
    return "." if seen == {"."} or style.separator == "," or units & {"$", "£", "¥"} else ""


def _ask_of_mixed_marks(draft: ColumnDraft, numerals: Numerals) -> str:
    points = numerals.where(lambda s: s.is_number and s.marks == ".")
    commas = numerals.where(lambda s: s.is_number and s.marks == ",")
    examples = f"{draft.example(commas.argmax())}, {draft.example(points.argmax())}"
    choices = [draft.choice("Both are decimal", "decimal", "either")]
    choices += [draft.choice(f"Decimal {word}", "decimal", m) for m, word in MARKS.items()]
    message = f" mixes decimal commas and decimal points ({examples})."
    return draft.doubt("mixed_decimals", message, first_of_each(points, commas), *choices)


def _ask_of_marks(draft: ColumnDraft, numerals: Numerals, two_way: dict[Shape, str]) -> tuple[str, str]:
    cells = np.flatnonzero(numerals.where(two_way.__contains__))
    shape = numerals.shapes[numerals.codes[cells[0]]]
    shown, digits = two_way[shape], numerals.text[int(cells[0])][shape.start :][: len(shape.digits)]
    message = f": the {MARKS[shown]} in {draft.example(cells[0])} could be a decimal or a thousands mark."
    choices = [
        draft.choice(f"Decimal: {digits.replace(',', '.').rstrip('0').rstrip('.')}", "decimal", shown),
        draft.choice(f"Thousands: {digits.replace(shown, '')}", "decimal", OTHER_MARK[shown]),
    ]
    return shown, draft.doubt("ambiguous_decimal", message, cells, *choices)


def _unit(draft: ColumnDraft, numerals: Numerals, values: np.ndarray) -> tuple[str, str]:
    unit_of = np.array([shape.unit if shape.is_number else "" for shape in numerals.shapes])
    units = {unit: (unit_of == unit)[numerals.codes] for unit in sorted(set(unit_of.tolist()) - {""})}
    # Beside 12%, a bare 0.15 may be 15% or 0.15%.
    if "%" in units and (bare := (unit_of == "")[numerals.codes] & (np.abs(values) > 0)).any():
        units["bare"] = bare
    if len(units) < 2 or draft.setting("units") == "ignore":
        return min(units) if len(units) == 1 else "", ""
    return "", _ask_of_units(draft, units)


def _ask_of_units(draft: ColumnDraft, units: dict[str, np.ndarray]) -> str:
    money = all(re.fullmatch(CURRENCY, unit) for unit in units)
    what = "currencies" if money else "percents and other numbers" if "%" in units else "units"
    examples = listed([draft.example(has.argmax()) for has in units.values()])
    choices = draft.choice("Ignore the signs", "units", "ignore"), draft.as_labels
    shown = first_of_each(*list(units.values())[:5])
    return draft.doubt("mixed_units", f" mixes {what} ({examples}).", shown, *choices)


def _note_format(draft: ColumnDraft, numerals: Numerals, values: np.ndarray, mark: str, unit: str) -> None:
    groupers, read = set(GROUPERS + OTHER_MARK.get(mark, "")), ~np.isnan(values)
    traits: dict[str, Callable[[Shape], object]] = {
        "thousands marks": lambda s: groupers & set(s.digits),
        "brackets for negatives": lambda s: s.negative and "(" in s.text[: s.start],
        "percent signs" if unit == "%" else f"the sign {unit}": lambda s: s.unit == unit != "",
    }
    found = {name: has for name, test in traits.items() if (has := numerals.where(test) & read).any()}
    if not found:
        return
    best = int(np.sum(list(found.values()), axis=0, dtype=np.int8).argmax())
    choices = [draft.as_labels]
    if mark in MARKS and not numerals.proven() and "thousands marks" in found:
        other = OTHER_MARK[mark]
        choices.insert(0, draft.choice(f"Read the {MARKS[other]} as decimal", "decimal", other))
    message = f": numbers with {listed(list(found))} ({numerals.text[best].strip()} is {values[best]:.15g})."
    draft.receipt.add(draft.note("number_format", message, first_of_each(*found.values()), *choices))
