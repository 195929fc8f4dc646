"""Missing values: has the model lost many of its rows to the gaps in one column?"""

from __future__ import annotations

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.shaping.tokens import spelt_name
from linreg_gui.model.table import Column
from linreg_gui.model.wording import counted

from .check import Check, Remedy, Status, Topic
from .remedies import dropping


def check_missing(result: Result) -> Check:
    gaps = next((notice.values for notice in result.row_selection.notices if notice.code == "missing"), None)
    if gaps is None:
        return Check(
            Topic.MISSING,
            Status.FINE,
            "No rows lost to missing values",
            "No value is missing.",
            applies=False,
        )
    chosen, lost, counts = result.row_selection, gaps["rows"], gaps["by_column"]
    left = int((chosen.train | chosen.test | chosen.excluded).sum())
    name = max(counts, key=counts.get)
    own = counts[name]
    part = "all" if own == lost else f"{own:,} of them"
    tally = f"{counted(lost, 'row')} of {lost + left:,} lack a value, {part} in {name}."
    # Rows that lack the target too would be lost whatever the features.
    needless = own - max(counts.get(c, 0) for c in result.target.columns)
    if lost <= left and 3 * needless < lost + left:
        return Check(Topic.MISSING, Status.FINE, "Most rows are complete", tally)
    detail = f"{tally} The {left:,} that are left may not be like the rest."
    # Where a second column lacks all the same rows, mending this one brings none back.
    can_help = name in result.feature_names and list(counts.values()).count(lost) < 2
    ways = (*_filling(result.table[name]), *dropping(result, name)) if can_help else ()
    verdict = f"{'Most' if lost > left else 'Many'} rows lack {name}"
    return Check(Topic.MISSING, Status.WARNING, verdict, detail, ways, (name,), is_cause=bool(ways))


def _filling(column: Column) -> tuple[Remedy, ...]:
    """In a category a blank often means none. A number that is mostly missing cannot be made up."""
    name, filled = column.name, f"fill({spelt_name(column.name)})"
    remedy = Remedy("Treat missing as a level", lambda document: document.with_column(name, filled))
    return (remedy,) if column.is_category else ()
