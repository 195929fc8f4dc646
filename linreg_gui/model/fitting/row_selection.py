"""Which rows a model is fitted on, which it is tested on, and why the rest are left out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.model.formulas.row_filter import passes
from linreg_gui.model.formulas.spec import Condition, Spec, Split, WeightKind
from linreg_gui.model.notices import Notice, notice
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Table
from linreg_gui.model.time.order import sort_keys

# Past this many cases, each is drawn by chance, where fewer are shuffled.
_MOST_SHUFFLED = 1_000_000


@dataclass(frozen=True, eq=False)
class RowSelection:
    """Masks over the table's rows. A row is in at most one of them."""

    train: np.ndarray
    test: np.ndarray
    # Rows that would be used if the user had not excluded them.
    excluded: np.ndarray
    notices: tuple[Notice, ...]
    # Rows that a logistic fit left out, because the features foretell their outcome without fail.
    separated: np.ndarray | None = None
    # Under counts, how many of each row's cases are held out. Only a row that gives all is in `test`.
    held: np.ndarray | None = None
    # Other rows that count in placing knots: separated ones and, without a split, those that lack a value.
    incomplete: np.ndarray | None = None

    @property
    def tested(self) -> np.ndarray:
        """The rows that have any case held out."""
        return self.test if self.held is None else self.held > 0

    @property
    def judged(self) -> np.ndarray:
        """The rows that the deviance counts."""
        return self.train if self.separated is None else self.train | self.separated

    def weights(self, table: Table, spec: Spec, rows: np.ndarray | slice, test: bool) -> np.ndarray | None:
        """Of those rows, in the test or else in the fit. Survey weights are brought to an average of 1."""
        if spec.weights is None:
            return None
        weights = table[spec.weights].values[rows]
        if self.held is not None:
            return self.held[rows] if test else weights - self.held[rows]
        if spec.weight_kind is not WeightKind.SURVEY:
            return weights
        every = weights if test or self.separated is None else table[spec.weights].values[self.judged]
        # The sum of huge weights would overflow.
        largest = every.max(initial=0)
        return weights / largest / (every / largest).mean()

    @cached_property
    def fitted(self) -> np.ndarray | slice:
        """`train` as an index. A slice keeps the columns as views when every row is used."""
        return slice(None) if self.train.all() else np.flatnonzero(self.train)


def choose_rows(table: Table, spec: Spec) -> RowSelection:
    if table.n_rows == 0:
        raise Refusal("There are no rows to fit.")
    notices: list[Notice] = []
    wanted = np.ones(table.n_rows, dtype=bool)
    for condition in spec.conditions:
        wanted &= meets(settled(table[condition.column]), condition)
    if left_out := table.n_rows - int(np.count_nonzero(wanted)):
        notices.append(notice("filtered", rows=left_out, conditions=[c.label for c in spec.conditions]))
    usable = _complete_rows(_columns_as_used(table, spec), wanted, notices)
    excluded = spec.excluded(table.n_rows)
    incomplete = None if spec.split or usable is wanted else wanted & ~usable & ~excluded
    if spec.weights is not None:
        usable = _weighted_rows(table, table[spec.weights], spec.weight_kind, usable, notices)
    excluded &= usable
    test, held = _split(table, spec, usable, excluded)
    if excluded.any():
        notices.append(notice("excluded", rows=int(np.count_nonzero(excluded))))
    train = usable & ~(test | excluded)
    if not train.any():
        reasons = [found.message for found in notices if found.code != "lost_level"]
        reasons += ["The test share takes the rest."] if (test & ~excluded).any() else []
        raise Refusal(" ".join(["There are no rows left to fit.", *reasons]))
    return RowSelection(train, test & ~excluded, excluded, tuple(notices), held=held, incomplete=incomplete)


def _split(
    table: Table, spec: Spec, usable: np.ndarray, excluded: np.ndarray
) -> tuple[np.ndarray, np.ndarray | None]:
    """A mask of the test rows and, under counts, the cases that each row holds out.

    It is drawn among the excluded rows too, so that excluding a row does not reshuffle the others.
    """
    test, split = np.zeros(table.n_rows, dtype=bool), spec.split
    if split is None:
        return test, None
    if spec.weight_kind is WeightKind.COUNT and not split.time:
        counts = np.where(usable, table[str(spec.weights)].values, 0.0)
        held = draw_cases(counts, split.test_share, np.random.RandomState(split.seed))
        held[excluded] = 0.0
        return usable & (held == counts), held
    test[_held_out(table, split, np.flatnonzero(usable))] = True
    return test, None


def draw_cases(counts: np.ndarray, share: float, random: np.random.RandomState) -> np.ndarray:
    """How many of each row's cases fall in a random share of them all.

    To take a counted row whole would be to take all of one outcome from its group.
    """
    if (total := counts.sum()) > _MOST_SHUFFLED:
        return random.binomial(counts.clip(max=2**53).astype(np.int64), share).astype(float)
    drawn = random.permutation(int(total))[: math.ceil(share * total)]
    rows = np.repeat(np.arange(len(counts)), counts.astype(np.intp))[drawn]
    return np.bincount(rows, minlength=len(counts)).astype(float)


def _held_out(table: Table, split: Split, rows: np.ndarray) -> np.ndarray:
    count = math.ceil(split.test_share * len(rows))
    if not (split.time and count):
        return rows[np.random.RandomState(split.seed).permutation(len(rows))[:count]]
    when = sort_keys([table[name] for name in split.time], rows)
    # A period is held out whole, or its other rows would give it away.
    return rows[when >= np.partition(when, -count)[-count]]


def settled(column: Column) -> Column:
    if column.doubt:
        raise Refusal(column.doubt, code="doubtful_column", column=column.name)
    return column


def meets(column: Column, condition: Condition) -> np.ndarray:
    """A mask of the rows that pass. A level that the column lacks is refused, as it is likely a slip."""
    passing = passes(column, condition)
    for level in condition.values if column.is_category else ():
        level_position(column, level)
    return passing


def level_position(category: Column, level: str) -> int:
    if level not in category.levels:
        raise Refusal(f"{category.name} has no level called {level}.")
    return category.levels.index(level)


def _columns_as_used(table: Table, spec: Spec) -> list[Column]:
    """A number column's stray words are missing, unless it serves only as a category."""
    variables = (spec.formula.target, *spec.formula.variables)
    measured = {
        spec.weights,
        *spec.errors.time,
        *(name for v in variables if not v.is_factor for name in v.columns),
    }
    columns = [settled(table[name]) for name in spec.columns]
    return [c.as_category if c.unparsed and c.name not in measured else c for c in columns]


def _complete_rows(columns: list[Column], wanted: np.ndarray, notices: list[Notice]) -> np.ndarray:
    counts = {c: int(np.count_nonzero(c.missing & wanted)) for c in columns if c.n_missing}
    gappy = [column for column, count in counts.items() if count]
    if not gappy:
        return wanted
    complete = wanted.copy()
    for column in gappy:
        complete &= ~column.missing
    lost = int(np.count_nonzero(wanted) - np.count_nonzero(complete))
    notices.append(notice("missing", rows=lost, by_column={c.name: counts[c] for c in gappy}))
    for category in (column for column in columns if column.is_category):
        gone = np.zeros(len(category.levels), dtype=bool)
        gone[category.values[wanted & ~complete & ~category.missing]] = True
        gone[category.values[complete]] = False
        if levels := [category.levels[code] for code in np.flatnonzero(gone).tolist()]:
            rows = wanted & ~category.missing & gone[category.values]
            lacking = [column.name for column in gappy if column.missing[rows].any()]
            notices.append(notice("lost_level", column=category.name, levels=levels, lacking=lacking))
    return complete


def _weighted_rows(
    table: Table, weights: Column, kind: WeightKind, usable: np.ndarray, notices: list[Notice]
) -> np.ndarray:
    if weights.is_category:
        raise Refusal(f"Weights must be numbers, and {weights.name} is text.")
    faults = {f"Weights cannot be negative, but {weights.name} is": weights.values < 0}
    if kind is WeightKind.COUNT:
        faults[f"Counts must be whole numbers, but {weights.name} is not"] = weights.values % 1 > 0
    for fault, rows in faults.items():
        if (rows & usable).any():
            raise Refusal(f"{fault} on row {table.sheet_row(int((rows & usable).argmax()))}.")
    weightless = usable & (weights.values == 0)
    if weightless.any():
        notices.append(notice("zero_weight", rows=int(np.count_nonzero(weightless)), column=weights.name))
    return usable & ~weightless
