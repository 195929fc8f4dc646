"""The rows that a model is fitted to, with their target and weights: what is known before solving."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linreg_gui.model.design.coding import Coding
from linreg_gui.model.design.matrix import Design, evaluate
from linreg_gui.model.design.planning import plan_coding
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import Spec, WeightKind
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Table
from linreg_gui.model.wording import counted

from .event import Event
from .row_selection import RowSelection


@dataclass(frozen=True, eq=False)
class FittedRows:
    """Per-row arrays, such as `y` and `weights`, run parallel to `rows`."""

    table: Table
    spec: Spec
    row_selection: RowSelection
    design: Design
    y: np.ndarray
    weights: np.ndarray | None
    # Set if `y` is 1 where this happened and 0 where it did not.
    event: Event | None

    @property
    def coding(self) -> Coding:
        return self.design.coding

    @property
    def target(self) -> Expr:
        return self.spec.formula.target

    @property
    def feature_names(self) -> tuple[str, ...]:
        return self.spec.formula.features

    @property
    def has_intercept(self) -> bool:
        return self.spec.formula.intercept

    @property
    def n_total(self) -> int:
        return self.table.n_rows

    @property
    def n_used(self) -> int:
        return self.design.n

    @property
    def precisions(self) -> np.ndarray | None:
        return self.weights if self.spec.weight_kind is WeightKind.PRECISION else None

    @property
    def counts(self) -> np.ndarray | None:
        return self.weights if self.spec.weight_kind is WeightKind.COUNT else None

    @property
    def frequencies(self) -> np.ndarray | None:
        """The weights, if they say how many cases a row stands for: survey weights or counts."""
        return self.weights if self.precisions is None else None

    @property
    def n_cases(self) -> int:
        return self.n_used if self.counts is None else round(self.total_weight)

    @property
    def n_events(self) -> int:
        return round(float(self.y.sum() if self.counts is None else self.y @ self.counts))

    @cached_property
    def total_weight(self) -> float:
        return self.n_used if self.weights is None else float(self.weights.sum())

    @cached_property
    def rows(self) -> np.ndarray:
        """The positions in the table of the rows that were fitted."""
        return np.flatnonzero(self.row_selection.train)

    def by_table_row(self, values: np.ndarray) -> np.ndarray:
        """The fitted rows' values in their places in the table, with NaN on the other rows."""
        if self.n_used == self.n_total:
            return values
        placed = np.full(self.n_total, np.nan)
        placed[self.rows] = values
        return placed

    def design_among(self, positions: np.ndarray | slice) -> Design:
        """For some positions among the fitted rows. A slice stands for them all."""
        if isinstance(positions, slice):
            return self.design
        return Design(self.coding, self.table, self.rows[positions], complete=True)

    def design_of(self, table: Table, rows: np.ndarray | slice = slice(None)) -> Design:
        """For any table that has the features."""
        return Design(self.coding, table, rows)

    def plain_column(self, variable: Expr) -> Column | None:
        """The column, if the variable is simply one."""
        return self.table[variable.name] if variable.is_column else None

    @property
    def target_column(self) -> Column | None:
        """The column in whose units the fitted values are, if there is one."""
        column = self.plain_column(self.target)
        return None if column is None or (self.event and self.event.numbers != (1, 0)) else column

    @property
    def target_label(self) -> str:
        return (self.event or self.target).label

    def target_values(self, table: Table, rows: np.ndarray | slice) -> np.ndarray:
        return self.event.indicator(table, rows) if self.event else evaluate(self.target, table, rows)

    @property
    def yes_no_target(self) -> bool:
        return bool(self.event or (self.target_column and self.target_column.is_yes_no))


def coded(
    table: Table, spec: Spec, chosen: RowSelection, event: Event | None, absorb: bool
) -> tuple[Design, np.ndarray, np.ndarray | None]:
    """The design, the target and the weights of the fitted rows."""
    rows = chosen.fitted
    design = Design(plan_coding(table, spec, rows, chosen.incomplete, absorb), table, rows, complete=True)
    y = event.indicator(table, rows) if event else evaluate(spec.formula.target, table, rows)
    _check_computed(design, y, chosen)
    return design, y, chosen.weights(table, spec, rows, test=False)


def _check_computed(design: Design, y: np.ndarray, chosen: RowSelection) -> None:
    table, formula = design.table, design.coding.formula
    for variable, values in ((formula.target, y), *design.values.items()):
        if variable.is_computed:
            _check_defined(variable, values, table, chosen.train)
    if (others := chosen.test if chosen.separated is None else chosen.test | chosen.separated).any():
        for variable in (formula.target, *formula.variables):
            if variable.is_computed:
                _check_defined(variable, evaluate(variable, table, others), table, others)


def _check_defined(variable: Expr, values: np.ndarray, table: Table, used: np.ndarray) -> None:
    """Dropping these rows quietly would bias the fit, since they are the extreme ones."""
    undefined = ~np.isfinite(values)
    if not undefined.any():
        return
    row = int(np.flatnonzero(used)[undefined.argmax()])
    cells = " and ".join(f"{name} is {table[name].text(row)}" for name in variable.columns)
    need = variable.operator.domain
    is_mendable = variable.log_base and variable.unlogged.is_column and not undefined.all()
    raise Refusal(
        f"{variable.label} is undefined on {counted(int(undefined.sum()), 'row')}, such as row "
        f"{table.sheet_row(row)}, where {cells}. {f'It needs values {need}. ' if need else ''}"
        "Filter those rows out, or choose another form.",
        code="not_positive" if is_mendable else "refused",
        column=variable.columns[0] if is_mendable else None,
    )
