"""Everything that defines a model apart from the data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

import numpy as np

from linreg_gui.model.refusal import Refusal

from .formula import Formula

MAX_SEED = 2**32 - 1


class ErrorKind(StrEnum):
    CLASSICAL = "classical"
    HC0 = "HC0"
    HC1 = "HC1"
    HC2 = "HC2"
    HC3 = "HC3"
    CLUSTER = "cluster"
    NEWEY_WEST = "newey_west"


class WeightKind(StrEnum):
    # Inverse variances.
    PRECISION = "precisions"
    # How many of the population a sampled row stands for.
    SURVEY = "survey"
    # How many identical cases a row holds.
    COUNT = "counts"


@dataclass(frozen=True)
class Errors:
    """How standard errors are estimated."""

    kind: ErrorKind = ErrorKind.CLASSICAL
    cluster: str | None = None
    # Newey-West's lag. None picks one from the number of rows.
    lag: int | None = None
    # The columns that put Newey-West's rows in order, such as Year and Month. With none it is the file's.
    time: tuple[str, ...] = ()
    # The column whose every level is a series of its own.
    panel: str | None = None

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(name for name in (self.cluster, self.panel, *self.time) if name is not None)

    @property
    def is_classical(self) -> bool:
        return self.kind is ErrorKind.CLASSICAL

    def __post_init__(self) -> None:
        if (self.kind is ErrorKind.CLUSTER) != (self.cluster is not None):
            raise Refusal("Clustered standard errors, and only those, take a column of groups.")
        if self.lag is not None and self.lag < 0:
            raise Refusal("The lag cannot be negative.")
        if len(self.time) > 2:
            raise Refusal("Time can take two columns at most, such as Year and Month.")


@dataclass(frozen=True)
class Split:
    test_share: float = 0.25
    seed: int = 1
    # The columns of time, such as Year and Month, whose last rows are held out. With none it is at random.
    time: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < self.test_share < 1:
            raise Refusal("The test share must lie between 0 and 1, such as 0.25.")
        check_seed(self.seed)

    @property
    def label(self) -> str:
        """Which rows it holds out."""
        return f"the last by {' and '.join(self.time)}" if self.time else f"at random, seed {self.seed}"


@dataclass(frozen=True)
class Condition:
    """Keep the rows where `column` `op` `values` holds. = and != take any number of values, the rest one."""

    column: str
    op: str
    values: tuple[str, ...]

    @property
    def label(self) -> str:
        if self.op in ("=", "!="):
            return f"{self.column} {'is not' if self.op == '!=' else 'is'} {' or '.join(self.values)}"
        return f"{self.column} {self.op.replace('<=', '≤').replace('>=', '≥')} {self.values[0]}"


@dataclass(frozen=True, eq=False)
class Exclusion:
    """Rows that the user left out, as positions in the table."""

    rows: np.ndarray
    reason: str = ""

    def moved(self, places: np.ndarray) -> Exclusion | None:
        """`places` has each row's new position, or -1 if it is gone. None if all of these are."""
        rows = np.sort(places[self.rows])
        if np.array_equal(rows, self.rows):
            return self
        return Exclusion(rows[rows >= 0], self.reason) if rows[-1] >= 0 else None


@dataclass(frozen=True)
class Spec:
    formula: Formula
    weights: str | None = None
    # (column, level) pairs. A category not listed is compared with its first level.
    references: tuple[tuple[str, str], ...] = ()
    errors: Errors = Errors()
    level: float = 0.95
    split: Split | None = None
    conditions: tuple[Condition, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()
    weight_kind: WeightKind = WeightKind.PRECISION
    # None leaves it to the target: text gets a logistic fit, and numbers get least squares.
    logistic: bool | None = None
    # The value of a two-valued target whose chance is modelled. None takes the later of the two.
    event: str | None = None

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise Refusal("The confidence level must lie between 0 and 1, such as 0.95.")
        object.__setattr__(
            self, "weight_kind", WeightKind(self.weight_kind if self.weights else "precisions")
        )
        if self.weight_kind is WeightKind.COUNT and self.errors.kind is ErrorKind.NEWEY_WEST:
            raise Refusal("Newey-West errors need one case a row, so the weights cannot be counts.")
        # Classical errors are too small under survey weights.
        if self.weight_kind is WeightKind.SURVEY and self.errors.is_classical:
            object.__setattr__(self, "errors", Errors(ErrorKind.HC1))

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The columns in which a row needs a value to be used."""
        times = self.split.time if self.split else ()
        extras = (name for name in (self.weights, *self.errors.columns, *times) if name is not None)
        return tuple(dict.fromkeys((*self.formula.target.columns, *self.formula.features, *extras)))

    @property
    def named_columns(self) -> list[str]:
        """`columns`, and any that only a reference level or the filter names."""
        return [*self.columns, *(name for name, _ in self.references), *(c.column for c in self.conditions)]

    @property
    def side_conditions(self) -> tuple[Condition, ...]:
        """The filter's rules on columns that the model does not otherwise use."""
        return tuple(condition for condition in self.conditions if condition.column not in self.columns)

    def renamed(self, names: Mapping[str, str]) -> Spec:
        """The same model, with some columns under other names."""

        def moved(name: str) -> str:
            return names.get(name, name)

        errors = self.errors
        return replace(
            self,
            formula=self.formula.renamed(names),
            weights=self.weights and moved(self.weights),
            references=tuple((moved(name), level) for name, level in self.references),
            errors=replace(
                errors,
                cluster=errors.cluster and moved(errors.cluster),
                time=tuple(map(moved, errors.time)),
                panel=errors.panel and moved(errors.panel),
            ),
            split=self.split and replace(self.split, time=tuple(map(moved, self.split.time))),
            conditions=tuple(replace(rule, column=moved(rule.column)) for rule in self.conditions),
        )

    def excluded(self, n_rows: int) -> np.ndarray:
        """A mask of the excluded rows."""
        mask = np.zeros(n_rows, dtype=bool)
        for exclusion in self.exclusions:
            mask[exclusion.rows] = True
        return mask


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise Refusal(f"The seed must be a whole number from 0 to {MAX_SEED:,}.")
