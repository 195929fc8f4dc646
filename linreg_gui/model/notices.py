"""Expected trouble in a fit, worded once for the window, the report and the command line."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from .wording import counted, listed


def _missing(rows: int, by_column: dict[str, int]) -> str:
    differ = any(count != rows for count in by_column.values())
    columns = [f"{name} ({count:,})" if differ else name for name, count in by_column.items()]
    return f"{counted(rows, 'row')} left out for a missing value in {listed(columns)}."


def _lost_level(column: str, levels: Sequence[str], lacking: Sequence[str]) -> str:
    verb, row = ("is", f"{levels[0]} row") if len(levels) == 1 else ("are", "row of theirs")
    return f"{column} {listed(levels, 3)} {verb} not in the model: every {row} lacks {' or '.join(lacking)}."


def _redundant(name: str, parts: Sequence[tuple[float, str]]) -> str:
    if len(parts) > 5:
        return f"{name} is dropped because the other features already determine it."
    pieces = []
    for weight, label in parts:
        size = f"{abs(weight):.6g}"
        pieces.append(f"{'-' if weight < 0 else '+'} {label if size == '1' and label else f'{size} {label}'}")
    relation = " ".join(piece.strip() for piece in pieces).removeprefix("+ ")
    relation = "-" + relation[2:] if relation.startswith("- ") else relation
    return f"{name} is dropped because {name} = {relation}, so it adds nothing."


def _separated_levels(column: str, levels: Sequence[str], count: int, rows: int, outcome: str) -> str:
    if count > len(levels):
        where = f"within {count:,} levels of {column}, such as {levels[0]}"
    else:
        where = f"where {column} is {' or '.join(levels)}"
    return f"{outcome} {where}. {_no_finite_effect(rows)}"


def _no_finite_effect(rows: int) -> str:
    return (
        f"No finite effect describes that (separation), so the coefficients leave out "
        f"{counted(rows, 'such row')}. Average chances and the fit's figures still count them."
    )


_WORDING: dict[str, Callable[..., str]] = {
    "separated_levels": _separated_levels,
    "separated": lambda names, rows, outcome: (
        f"{outcome} for some values of {names}. {_no_finite_effect(rows)}"
    ),
    "small_levels": lambda column, rows: (
        f"With only about {rows} rows for each {column}, a logistic fit exaggerates the other log odds, "
        "up to twofold. A straight line does not."
    ),
    "absorbed": lambda name, category: (
        f"{name} is dropped because it adds nothing once each level of {category} has its own effect."
    ),
    "withheld": lambda column: (
        f"Intervals that rest on a single {column} are withheld: errors clustered by it cannot judge them."
    ),
    "missing": _missing,
    "lost_level": _lost_level,
    "redundant": _redundant,
    "filtered": lambda rows, conditions: (
        f"{counted(rows, 'row')} left out by the filter, which keeps those where {listed(conditions)}."
    ),
    "shaping": lambda step, remark: f"{step}: {remark}",
    "part_period": lambda: (
        "The totals of a part period would pass for a slump, so only --keep-part-periods fits them."
    ),
    "excluded": lambda rows: f"{counted(rows, 'row')} excluded.",
    "zero_weight": lambda rows, column: (
        f"{counted(rows, 'row')} left out because the weight, {column}, is 0."
    ),
    "skipped": lambda columns: (
        f"The dot leaves out {listed(columns)}: IDs and empty columns explain nothing."
    ),
    "constant": lambda name: f"{name} has no slope because it is the same in every row used.",
    "empty": lambda names: f"No rows have {listed(names)}, so there is nothing to estimate there.",
    "crowded": lambda names, rows: f"{listed(names)} cannot be estimated from only {counted(rows, 'row')}.",
    "one_level": lambda column, level: f"{column} has no effect to estimate: every row used is {level}.",
    "flat_target": lambda name: f"{name} is the same in every row, so R² is undefined: nothing varies.",
    "no_spare_rows": lambda rows: (
        f"The fit passes through {'the only row' if rows == 1 else f'all {rows:,} rows'} by necessity. "
        "Standard errors, p-values and bands need more rows than coefficients."
    ),
    "exact_fit": lambda: "The fit is exact. With no scatter left there is no t or p to report.",
    "uncentred": lambda: (
        "Without an intercept R² is uncentred: it is measured from zero, not from the mean, "
        "and cannot be compared with the usual R²."
    ),
    "yes_no_target": lambda name: (
        f"{name} is yes or no, so the fit estimates a chance, and can stray outside 0 to 1."
    ),
    "day_numbers": lambda names: f"The equation counts {listed(names)} in days from 1 January 1970.",
    "leverage_one": lambda kind: (
        f"{kind} standard errors are undefined because one row decides a coefficient alone. Use HC1."
    ),
    "one_cluster": lambda column: f"Clustered standard errors need at least two groups in {column}.",
    "unscored": lambda rows, separated: (
        f"{counted(rows, 'test row')} not scored: the training rows lack their level"
        f"{', or give it no finite effect' if separated else ''}."
    ),
}


@dataclass(frozen=True)
class Notice:
    code: str
    values: dict[str, Any]

    @property
    def message(self) -> str:
        return _WORDING[self.code](**self.values)


def notice(code: str, **values: Any) -> Notice:
    return Notice(code, values)
