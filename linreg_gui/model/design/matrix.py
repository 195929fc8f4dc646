"""The design matrix, made a block of rows at a time so that it never has to fit in memory."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import itemgetter

import numpy as np

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import MULTIPLY, POWER
from linreg_gui.model.numerics import double_double as dd
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Table
from linreg_gui.model.wording import places_of

from .coding import MISSING, UNSEEN, CodedTerm, Coding

_BLOCK_ROWS = 8_192
_BLOCK_CELLS = 1 << 20


def evaluate(variable: Expr, table: Table, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
    """A numeric variable's values on some rows."""

    def numbers(name: str) -> np.ndarray:
        if table[name].is_category:
            raise Refusal(f"{name} holds text where the model needs numbers.")
        return table[name].values[rows]

    return variable.evaluate(numbers)


def level_codes(column: Column, levels: tuple[str, ...], rows: np.ndarray | slice) -> np.ndarray:
    """Each row's position in `levels`, or MISSING or UNSEEN."""
    category = column.as_category
    lookup = np.array([*places_of(category.levels, levels, UNSEEN), MISSING], dtype=np.intp)
    return lookup[category.values[rows]]


@dataclass(frozen=True, eq=False)
class Design:
    """Some rows of a table, coded as numbers. Blocks have one row for each coefficient."""

    coding: Coding
    table: Table
    rows: np.ndarray | slice
    # Set where every row is known to be usable, as fitted rows are.
    complete: bool = False

    @cached_property
    def n(self) -> int:
        return len(range(self.table.n_rows)[self.rows] if isinstance(self.rows, slice) else self.rows)

    @cached_property
    def values(self) -> dict[Expr, np.ndarray]:
        """Numbers for a numeric variable, and level codes for a category."""
        levels = self.coding.levels
        made = (variable for piece in self.coding.pieces for variable in piece.term)
        return {
            v: self._codes(v) if v in levels else evaluate(v, self.table, self.rows)
            for v in dict.fromkeys((*self.coding.formula.variables, *made))
        }

    @cached_property
    def usable(self) -> np.ndarray:
        """Whether each row has a value for every variable, and only levels that the model knows."""
        usable = np.ones(self.n, dtype=bool)
        for variable, values in self.values.items():
            usable &= values >= 0 if variable in self.coding.levels else np.isfinite(values)
        return usable

    def under(self, coding: Coding) -> Design:
        """The same rows and variables, coded another way."""
        if coding is self.coding:
            return self
        if coding not in self._recoded:
            self._recoded[coding] = Design(coding, self.table, self.rows, self.complete)
            # This fills its cached property, so the variables are not worked out again.
            vars(self._recoded[coding])["values"] = self.values
        return self._recoded[coding]

    @cached_property
    def _recoded(self) -> dict[Coding, Design]:
        return {}

    def _codes(self, variable: Expr) -> np.ndarray:
        category = self.table[variable.columns[0]].as_category
        source, lookup = self.coding.lookups[variable]
        if category.levels is not source:
            return level_codes(category, self.coding.levels[variable], self.rows)
        codes = category.values[self.rows]
        return codes.astype(np.intp) if lookup is None else lookup.take(codes)

    @staticmethod
    def block_rows(width: int) -> int:
        """How many rows of that many columns to work on at once."""
        return min(_BLOCK_ROWS, _BLOCK_CELLS // max(width, 1)) or 1

    def parts(self, most: int = _BLOCK_ROWS) -> Iterator[slice]:
        step = min(most, self.block_rows(self.coding.width))
        return (slice(start, min(start + step, self.n)) for start in range(0, self.n, step))

    def blocks(
        self, shift: np.ndarray, spare: int = 0, most: int = _BLOCK_ROWS
    ) -> Iterator[tuple[slice, np.ndarray]]:
        """Each block less `shift`, with `spare` extra rows for the caller. The buffer is reused."""
        buffer = np.empty((0, 0))
        for part in self.parts(most):
            if buffer.shape[1] != part.stop - part.start:
                buffer = np.empty((self.coding.width + spare, part.stop - part.start))
            self._fill(buffer, part, shift)
            yield part, buffer

    def block(self, part: slice) -> np.ndarray:
        """The unshifted block for any slice of the rows."""
        out = np.empty((self.coding.width, len(range(self.n)[part])))
        self._fill(out, part, np.zeros(len(out)))
        return out

    def exact_block(self, part: slice, shift: np.ndarray) -> dd.Pair:
        """A block less `shift` in double-double, keeping the digits that powers and products round off."""
        high = self.block(part)
        low = np.zeros_like(high)
        for entry in self.coding.pieces:
            numeric = [variable for variable in entry.term if variable not in entry.skipped]
            if not entry.width or (
                len(numeric) < 2 and not any(v.operator in (POWER, MULTIPLY) for v in numeric)
            ):
                continue
            product = reduce(dd.multiply, (self._exact(variable, part) for variable in numeric))
            coded = high[entry.positions] != 0 if entry.skipped else True
            high[entry.positions], low[entry.positions] = product[0] * coded, product[1] * coded
        return dd.add((high, low), dd.exact(-shift[:, None]))

    @cached_property
    def typical_row(self) -> np.ndarray:
        """A middling value of each numeric column, and 0 for the rest, to measure the data from.

        These are real data values, so a constant column or a run of timestamps shifts without rounding.
        """
        shift = np.zeros(self.coding.width)
        if self.coding.formula.intercept:
            some = slice(None, None, self.n // 32 + 1)
            for j, factors in self._numeric_terms:
                shift[j] = middling(reduce(np.multiply, [values[some] for values in factors]))
        return shift

    def slots(self, entry: CodedTerm, part: slice) -> tuple[np.ndarray, np.ndarray | None]:
        """For a term with a category, the one column in which each row can be non-zero, and its value.

        Slot `entry.spare` is the term's first column, and those below it are none. A value of None is 1.
        """
        if len(entry.term) == 1:
            return self.values[entry.variable][part], None
        slot, coded, stride = np.array([1], np.intp), np.array([True]), 1
        for category, skip in entry.skipped.items():
            codes = self.values[category][part]
            coded = coded & (codes >= skip)
            slot = slot + (codes - skip) * stride
            stride *= len(self.coding.levels[category]) - skip
        numeric = [self.values[v][part] for v in entry.term if v not in entry.skipped]
        return slot * coded, reduce(np.multiply, numeric) if numeric else None

    def cells(self, entry: CodedTerm, part: slice) -> tuple[np.ndarray, np.ndarray]:
        """The same as positions among all the columns, with a value of 0 on a row that has none."""
        slot, value = self.slots(entry, part)
        cell = np.maximum(slot, entry.spare) + (entry.positions.start - entry.spare)
        return cell, np.where(slot >= entry.spare, 1.0 if value is None else value, 0.0)

    @cached_property
    def _numeric_terms(self) -> list[tuple[int, list[np.ndarray]]]:
        """The column of each term without a category, and the values whose product it is."""
        entries = (entry for entry in self.coding.pieces if not entry.skipped)
        return [(entry.positions.start, [self.values[v] for v in entry.term]) for entry in entries]

    def _fill(self, out: np.ndarray, part: slice, shift: np.ndarray) -> None:
        if self.coding.formula.intercept:
            out[0] = 1.0
        cut = itemgetter(part)
        for j, factors in self._numeric_terms:
            np.subtract(reduce(np.multiply, map(cut, factors)), shift[j], out=out[j])
        for entry in self.coding.pieces:
            if entry.skipped and entry.width:
                cell, value = self.cells(entry, part)
                out[entry.positions] = 0.0
                out[cell, np.arange(len(cell))] = value

    def _exact(self, variable: Expr, part: slice) -> dd.Pair:
        if variable.whole_power:
            return reduce(dd.multiply, [self._exact(variable.args[0], part)] * variable.whole_power)
        if variable.operator is MULTIPLY:
            return dd.multiply(*(self._exact(arg, part) for arg in variable.args))
        rows = self.rows[part] if isinstance(self.rows, np.ndarray) else _within(self.rows, part)
        return dd.exact(evaluate(variable, self.table, rows))


def middling(values: np.ndarray) -> np.ndarray:
    """The middle value along the last axis, never an average of two."""
    return np.sort(values)[..., values.shape[-1] // 2]


def _within(rows: slice, part: slice) -> slice:
    start = rows.start or 0
    return slice(start + part.start, start + part.stop)
