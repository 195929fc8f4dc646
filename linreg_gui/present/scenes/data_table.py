"""A table's columns, and the model's beside them, as the Data view shows them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.numerics.sorting import stable_order
from linreg_gui.model.predicting.gaps import gaps
from linreg_gui.model.predicting.predictor import Predictor, rows_without_target
from linreg_gui.model.progress import Progress
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import KIND_WORDS, Column, Kind, estimates
from linreg_gui.present.formatting.numbers import MINUS, interval, number, percent
from linreg_gui.present.formatting.quantities import estimated_date
from linreg_gui.present.predicting.new_cases import predict_missing_targets
from linreg_gui.present.predicting.scale import Scale

N_BARS = 14
FURTHEST = "Furthest"
_MOST_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class Predicted:
    """What a model's column shows on the rows that have no target."""

    rows: np.ndarray
    # Each row's position among the predictions, which `spell` and `explain` take.
    cases: np.ndarray
    spell: Callable[[int], str]
    explain: Callable[[int], str]


@dataclass(frozen=True, eq=False)
class ShownColumn:
    column: Column
    # The line under the name, for a column that is worked out rather than data.
    about: str = ""
    also: str = ""
    predicted: Predicted | None = None
    # The column of dates whose fitted values these are, if they are.
    dates: Column | None = None
    # Whether a recipe made it, so that it cannot be typed in.
    made: bool = False
    # The thousands mark. Data has none, as its numbers may be codes.
    mark: str = ""
    # Whether it only keeps a column of the data in sight, so that a copy leaves it out.
    repeats: bool = False

    def case(self, row: int) -> int | None:
        """The row's position among the predictions, if it has one."""
        if self.predicted is None:
            return None
        rows = self.predicted.rows
        i = min(int(np.searchsorted(rows, row)), len(rows) - 1)
        return int(self.predicted.cases[i]) if rows[i] == row else None

    def in_full(self, row: int) -> str:
        case = self.case(row)
        return (
            self.column.text(row) if self.predicted is None or case is None else self.predicted.explain(case)
        )

    @property
    def kind_line(self) -> str:
        column = self.column
        return self.about or (
            "Unclear" if column.doubt else f"{KIND_WORDS[column.kind].title} {column.unit}".strip()
        )

    @property
    def missing_line(self) -> str:
        return self.also if self.about else f"{self.column.n_missing:,} missing"

    @cached_property
    def _some_values(self) -> np.ndarray:
        values = self.column.values[subsample(len(self.column.values))]
        return values[values >= 0 if self.column.is_category else np.isfinite(values)]

    @cached_property
    def bars(self) -> np.ndarray:
        """Heights from 0 to 1: a histogram, or the commonest labels in turn."""
        values = self._some_values
        if not len(values):
            return np.zeros(0)
        if self.column.ordered and len(self.column.levels) <= N_BARS:
            counts = np.bincount(values, minlength=len(self.column.levels))
        elif self.column.is_category:
            counts = np.sort(np.unique(values, return_counts=True)[1])[::-1][:N_BARS]
        else:
            # Halved, so that the widest range of floats does not overflow.
            above = values / 2 - values.min() / 2
            span = above.max()
            whole = span < N_BARS / 2 and (values == values.round()).all()
            counts = np.bincount((2 * above if whole else above / (span or 1) * (N_BARS - 1e-9)).astype(int))
        return counts / counts.max()

    @cached_property
    def _decimals(self) -> tuple[int, bool]:
        """How many decimals line the numbers up, and whether that many show them in full."""
        values = self._some_values[:2_000]
        values = values[np.abs(values) < 1e15]
        for places in range(0 if self.about else _MOST_DECIMALS + 1):
            if (values.round(places) == values).all():
                return places, True
        size = np.quantile(np.abs(values), 0.75) if len(values) else 0
        return int(np.clip((3 if self.about else 4) - np.floor(np.log10(size or 1)), 0, 99)), False

    def text(self, row: int) -> str:
        column = self.column
        if self.predicted is not None and (case := self.case(row)) is not None:
            return self.predicted.spell(case)
        value = float(column.values[row])
        if self.dates and np.isfinite(value):
            return estimated_date(value, self.dates)
        if not column.is_number or not np.isfinite(value):
            return column.text(row)
        places, exact = self._decimals
        if places > _MOST_DECIMALS + 2 or abs(value) >= 1e15 or (exact and round(value, places) != value):
            return number(value, _MOST_DECIMALS)
        # Among populations, a growth of 1.66 must not read as 2.
        if (
            (self.repeats or not self.about)
            and round(value, places) != value
            and abs(value) < 100 / 10**places
        ):
            return number(value, 3)
        return f"{value:z{self.mark}.{places}f}".replace("-", MINUS)


@dataclass(frozen=True, eq=False)
class ModelColumns:
    shown: Sequence[ShownColumn] = ()
    # Not shown, but the rows can be sorted by it.
    distance: Column | None = None
    # The target again, for a table so wide that it can scroll out of sight.
    actual: ShownColumn | None = None

    @property
    def every(self) -> Sequence[ShownColumn]:
        return [self.actual, *self.shown] if self.actual else self.shown


def model_columns(result: Result, progress: Progress) -> ModelColumns:
    """Each row's fitted value and its residual, and a prediction for the rows that have no target."""

    def spread(column: Column) -> Column:
        full = np.full(result.n_total, np.nan)
        full[result.points.rows] = column.values
        return replace(column, values=full)

    found = gaps(result)
    expected, gap, *share = map(spread, found.columns())
    dates = found.column if expected.is_date else None
    mark = "" if found.column and found.column.is_years else ","
    fitted = ShownColumn(expected, Scale.of(Predictor(result)).label, dates=dates, mark=mark)
    actual = replace(fitted, column=spread(estimates("Actual", found.actual, found.column)), repeats=True)
    shown = [fitted, ShownColumn(gap, "days" if dates else "actual − fitted", mark=",")]
    if len(rows_without_target(result)):
        shown = _with_predictions(result, shown, progress)
    shown += [ShownColumn(column, "of fitted", mark=",") for column in share]
    return ModelColumns(shown, spread(Column(FURTHEST, Kind.NUMBER, found.distance)), actual)


def _with_predictions(result: Result, shown: list[ShownColumn], progress: Progress) -> list[ShownColumn]:
    """A row with no target shows its prediction as the fitted value, and the interval as the residual."""
    (expected, gap), level = shown, percent(result.spec.level)
    rows, cases = rows_without_target(result), predict_missing_targets(result, progress)
    value, *_, notes = cases.added
    known, dates = np.flatnonzero(~value.missing), expected.dates
    if not len(known):
        return shown

    def centre(i: int) -> str:
        return Scale("", dates).text(value.values[i]) if dates else number(value.values[i])

    def ends(i: int) -> str:
        pair = cases.found.widest[:, i].tolist()
        if not np.isfinite(pair[0]):
            return ""
        return Scale("", dates).interval(*pair) if dates else interval(*pair)

    def explain(i: int) -> str:
        lines = [
            f"{value.name}: {centre(i)}",
            ends(i) and f"{level} interval: {ends(i)}",
            notes.text(i),
        ]
        return "\n".join(filter(None, lines))

    values = Predicted(rows[known], known, centre, explain)
    return [
        replace(expected, also="or predicted", predicted=values),
        replace(gap, also=f"or {level} interval", predicted=replace(values, spell=ends)),
    ]


def sorted_rows(column: Column, descending: bool) -> np.ndarray:
    """Row positions in the column's order. Missing cells come last, and ties keep the file's order."""
    return stable_order(np.where(column.missing, np.inf, -column.values if descending else column.values))
