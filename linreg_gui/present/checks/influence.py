"""Influential rows. Exclusion is offered only for a few that look like slips."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from linreg_gui.document import Document
from linreg_gui.model.checks.dfbetas import largest_dfbetas
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.checks.influence import Influence
from linreg_gui.model.checks.trials import plain_effects
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.column_roles import repeats
from linreg_gui.model.formulas.formula import Term, term_label
from linreg_gui.model.predicting.back_transform import original_units
from linreg_gui.model.table import Table
from linreg_gui.model.wording import counted
from linreg_gui.present.formatting.numbers import number, percent
from linreg_gui.present.formatting.quantities import estimated, quantity
from linreg_gui.present.formatting.row_names import named_rows

from .check import Check, Remedy, Status, Topic
from .remedies import changing, looking_at
from .reshaping import Reshaper

_FEW_ROWS, _FEW_SHARE = 12, 0.002
# An effect that moves by more standard errors than this leaves its own interval.
_SWAYING = 2


def check_influence(
    diagnostics: Diagnostics, found: Influence, reshaper: Reshaper, shapes: list[Check]
) -> Check:
    """`shapes` are the checks of the other rows' shape, whose faults can make sound rows look far off."""
    result, table = diagnostics.result, diagnostics.result.table
    if not len(found.named):
        return _without_outliers(result, found)
    if _come_from_uneven_spread(result, found, shapes):
        detail = "Some rows are far off where the spread is wide, but none steers the fit."
        return Check(Topic.INFLUENCE, Status.ALLOWED, "Far rows, from uneven spread", detail)
    rows, worst = result.rows[found.named], int(found.named[0])
    name, alone = named_rows(table, rows[:1]), np.isnan(diagnostics.cooks[worst])
    detail = f"{name} decides a slope almost alone." if alone else f"{name}: {_surprise(result, worst)}."
    if len(rows) > 1:
        detail += f" See also {named_rows(table, rows[1:])}."
    look = looking_at(rows)
    if found.harmless and not found.steered:
        verdict = f"{counted(len(rows), 'far row')}, of little effect"
        return Check(
            Topic.INFLUENCE, Status.ALLOWED, verdict, f"{detail} The fit hardly moves.", (look,), rows=rows
        )
    far = found.apart if len(found.apart) else found.named
    log = None if alone else reshaper.that_explains(far, reshaper.logs())
    advice, ways = _way_out(result, found, shapes, log, look)
    verdict = (
        f"Row {table.sheet_row(rows[0]):,} stands out" if len(rows) == 1 else f"{len(rows):,} rows stand out"
    )
    return Check(
        Topic.INFLUENCE,
        Status.WARNING,
        verdict,
        f"{detail} {advice}",
        ways,
        rows=rows,
        is_cause=len(ways) > 1,
    )


def check_each_slope(diagnostics: Diagnostics) -> Check | None:
    """Cook's distance averages over the coefficients, so among many it misses a row that decides just one."""
    result = diagnostics.result
    plain = plain_effects(result)
    # No coefficient moves by more than the row's own fitted value does, which is quick to see.
    if plain and (abs(diagnostics.dffits) > _SWAYING).any():
        rows, moves = largest_dfbetas(result, [entry.positions.start for entry in plain], 1)
        moves = abs(moves[0])
        if moves.max() > _SWAYING:
            verdict = f"One row decides the effect of {plain[moves.argmax()].variable.label}"
            detail = f"{named_rows(result.table, rows)} moves it by {number(moves.max(), 2)} standard errors."
            return Check(Topic.INFLUENCE, Status.WARNING, verdict, detail, (looking_at(rows),), rows=rows)
    return None


def _come_from_uneven_spread(result: Result, found: Influence, shapes: list[Check]) -> bool:
    uneven = any(c.topic is Topic.SPREAD and c.status in (Status.WARNING, Status.ALLOWED) for c in shapes)
    many = len(found.apart) > max(_FEW_ROWS, 10 * _FEW_SHARE * result.n_used)
    return uneven and not found.steered and (many or not found.gross)


def _way_out(
    result: Result, found: Influence, shapes: list[Check], log: Remedy | None, look: Remedy
) -> tuple[str, tuple[Remedy, ...]]:
    """A sentence of advice, and the remedies. Exclusion comes last, when nothing else explains the rows."""
    if pair := _cell_of(result, found.apart):
        interact = changing(f"Add {term_label(pair)}", formula=result.spec.formula.with_terms(pair))
        return "They share one combination of levels, which has an effect of its own.", (interact, look)
    cause = next((check for check in shapes if check.is_cause and check.status is Status.WARNING), None)
    # Several rows at the far end of a steep curve stand apart too.
    if cause and (log or not found.gross or (cause.topic is Topic.CURVE and len(found.apart) > 1)):
        return f"Mend the model's shape first: {cause.verdict[0].lower()}{cause.verdict[1:]}.", (look,)
    if log:
        return "On a scale of logs nothing is out of line.", (log, look)
    if doubt := _why_not_slips(result, found):
        return doubt, (look,)
    exclude = _excluding(result.table, result.rows[found.apart], len(found.named))
    return "Check for a slip before excluding anything.", (look, exclude)


def _cell_of(result: Result, at: np.ndarray) -> Term | None:
    """Two categories that do not yet interact, if these rows are most of one of their combinations."""
    if len(at) <= 2:
        return None
    formula, values = result.spec.formula, result.design.values
    shared = {v: values[v] == values[v][at[0]] for v in result.coding.levels if not np.ptp(values[v][at])}
    for a, b in combinations(shared, 2):
        if np.count_nonzero(shared[a] & shared[b]) < 2 * len(at) and formula.with_terms((a, b)) != formula:
            return a, b
    return None


def _without_outliers(result: Result, found: Influence) -> Check:
    cook = f"The largest Cook's distance is {number(found.largest_cook, 2)}."
    if len(found.lone):
        rows = result.rows[found.lone]
        detail = (
            f"With a leverage of 1, such a row decides its level's effect and no other: "
            f"{named_rows(result.table, rows)}. No other row stands apart. {cook}"
        )
        verdict = f"{counted(len(rows), 'row')} alone in a level"
        return Check(
            Topic.INFLUENCE, Status.ALLOWED, verdict, detail, (looking_at(rows),), rows=rows[:_FEW_ROWS]
        )
    if found.largest_cook >= 1:
        detail = (
            f"{cook} That is large, but there are too few rows near it to tell whether it is out of line."
        )
        return Check(Topic.INFLUENCE, Status.NOT_JUDGED, "One row has much say", detail)
    return Check(
        Topic.INFLUENCE, Status.FINE, "No row dominates", f"No row stands apart or steers the fit. {cook}"
    )


def _surprise(result: Result, at: int) -> str:
    """A fitted row's target beside the model's, in the sheet's own units, where a slip can be recognised."""
    if not result.has_squares:
        return f"its outcome had a chance of {percent(1 - abs(result.y[at] - result.fitted[at]), 2)}"
    units = original_units(result)
    column = units.column if units.column and (units.column.unit or units.column.is_date) else None
    y, fitted = units.restore(np.array([result.y[at], result.fitted[at]]))
    actual, expected = quantity(y, column), estimated(fitted, column, 3)
    return f"{units.quantity.label} is {actual} where the model expects {expected}"


def _why_not_slips(result: Result, found: Influence) -> str:
    """Empty if the rows that stand apart could well be slips."""
    at, rows = found.apart, result.rows[found.apart]
    if not len(at):
        return "There is no gap to the other rows, as there would be after a slip."
    if result.spec.exclusions:
        return "Rows are already excluded, and each exclusion makes the next row look far off."
    if len(at) > (max(_FEW_ROWS, _FEW_SHARE * result.n_used) if found.gross else _FEW_ROWS / 3):
        return "They are too many to be slips: look for what they have in common."
    if len(at) > 1 and not np.ptp(result.y[at]):
        return "They share one value of the target, which may be a code or a limit."
    for column in result.table.columns:
        if np.ptp(column.values[rows]) == 0 and not column.missing[rows[0]] and repeats(column):
            level = np.count_nonzero(column.values[result.rows] == column.values[rows[0]])
            coded = any(column.name in variable.columns for variable in result.coding.levels)
            if level <= 3 * len(at) and (len(at) > 2 or coded or (len(at) > 1 and column.is_category)):
                return (
                    f"That is much of {column.name} {column.text(rows[0])}: a group of its own, not a slip."
                )
    return ""


def _excluding(table: Table, rows: np.ndarray, named: int) -> Remedy:
    def edit(document: Document) -> Document:
        mask = np.zeros(document.table.n_rows, dtype=bool)
        mask[rows] = True
        return document.excluding(mask, "Far from the fit, and from every other row")

    if len(rows) == named:
        return Remedy({1: "Exclude it", 2: "Exclude both"}.get(named, f"Exclude these {named:,}"), edit)
    which = f"row {table.sheet_row(rows[0]):,}" if len(rows) == 1 else f"the farthest {len(rows):,}"
    return Remedy(f"Exclude {which}", edit)
