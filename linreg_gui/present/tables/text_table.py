"""Results as tables of text."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import ErrorKind
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.numbers import percent


class LazyRows(Sequence[tuple[str, ...]]):
    """Rows that are spelt only when they are looked at, since a category may have a million levels."""

    def __init__(self, order: Sequence[int], spell: Callable[[int], tuple[str, ...]]) -> None:
        self._order, self._spell = order, spell

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, at: Any) -> Any:
        return (
            LazyRows(self._order[at], self._spell) if isinstance(at, slice) else self._spell(self._order[at])
        )


@dataclass(frozen=True)
class TextTable:
    title: str
    header: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    # How many columns on the left hold names. The rest hold figures and align right.
    name_columns: int = 1

    @property
    def untitled(self) -> TextTable:
        """For under a heading of its own."""
        return replace(self, title="")

    def as_text(self) -> str:
        lines = (self.header, *self.rows)
        widths = [max(len(line[i]) for line in lines) for i in range(len(self.header))]
        return "\n".join(
            "  ".join(
                cell.ljust(widths[i]) if i < self.name_columns else cell.rjust(widths[i])
                for i, cell in enumerate(line)
            ).rstrip()
            for line in lines
        )


def rows_used(result: Result) -> str:
    if result.n_used == result.n_total:
        return counted(result.n_used, "row")
    return f"{result.n_used:,} of {result.n_total:,} rows"


def interval_name(result: Result) -> str:
    return f"{percent(result.spec.level)} interval"


def errors_name(result: Result) -> str:
    """The kind of standard errors, as it would end the phrase "standard errors: …"."""
    errors, covariance = result.spec.errors, result.covariance
    if errors.kind is ErrorKind.CLUSTER:
        return f"clustered by {errors.cluster}" + (
            f" ({counted(covariance.groups, 'group')})" if covariance.groups else ""
        )
    if errors.kind is ErrorKind.NEWEY_WEST:
        lag = "" if covariance.lag is None else f", lag {covariance.lag}"
        order = f", in order of {' and '.join(errors.time)}" if errors.time else ""
        return f"Newey-West{lag}{order}" + (f" within {errors.panel}" if errors.panel else "")
    return "classical" if errors.is_classical else f"robust ({errors.kind})"
