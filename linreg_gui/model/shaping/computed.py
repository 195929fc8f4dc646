"""One computed column on the whole table, and what there is to say about it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import DIVIDE, MULTIPLY, TEXT
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, Table
from linreg_gui.model.wording import counted, listed

from .evaluation import Evaluation, Failure
from .functions import COMPARISONS, MERGE, ORDER
from .parser import pointing
from .recipes import Computed


@dataclass(frozen=True, eq=False)
class Working:
    column: Column
    # The expression with whatever it learnt from the table written in, and its evaluation there.
    learnt: Expr
    evaluation: Evaluation
    # The remarks start with the warnings.
    warnings: tuple[str, ...]
    remarks: tuple[str, ...]
    # A level that the expression names and the data lacks. Later data may well, but when typed it is a slip.
    slip: Refusal | None

    def holds_for(self, table: Table) -> bool:
        """Whether it would come out the same on that table."""
        old = self.evaluation.table
        return old.n_rows == table.n_rows and all(
            name in table and table[name] is old[name] for name in old.names
        )


def work_out(recipe: Computed, table: Table) -> Working:
    if recipe.name in recipe.reads and recipe.name not in table:
        circular = Refusal(f"{recipe.name} cannot be made from itself.")
        raise pointing(circular, recipe.expression, Expr.column(recipe.name))
    if not table.n_rows:
        raise Refusal("There are no rows to work it out on.")
    evaluation = Evaluation(table)
    try:
        learnt = evaluation.learnt(recipe.tree)
    except Failure as failure:
        raise pointing(failure.refusal, recipe.expression, failure.part) from None
    column = named(evaluation.column(learnt), recipe.name)
    slip = next((pointing(why, recipe.expression, part) for why, part in _slips(learnt, evaluation)), None)
    warnings = (*_warnings(column, evaluation), *([slip.reason] if slip else []))
    remarks = (*warnings, *_remarks(learnt, evaluation))
    evaluation.keep_only(recipe.reads)
    return Working(column, learnt, evaluation, warnings, remarks, slip)


def named(column: Column, name: str) -> Column:
    return replace(column, name=name, values=np.ascontiguousarray(column.values))


def _warnings(column: Column, evaluation: Evaluation) -> Iterator[str]:
    table, explained = evaluation.table, np.zeros(len(column.values), dtype=bool)
    for reason, rows in evaluation.undefined.items():
        if (lost := rows & column.missing & ~explained).any():
            first = table.sheet_row(int(lost.argmax()))
            yield f"Missing on {counted(int(lost.sum()), 'row')} through {reason}, first on row {first}."
            explained |= lost
    if not all(period.regular for period in evaluation.periods.values()):
        yield "The times are uneven, so few rows have a period just before. Roll up to weeks or months first."


def _remarks(learnt: Expr, evaluation: Evaluation) -> Iterator[str]:
    for node, period in evaluation.periods.items():
        lost = evaluation.column(node).missing & ~evaluation.column(node.args[0]).missing
        gaps = f", and finds nothing there for {counted(int(lost.sum()), 'row')}" if lost.any() else ""
        yield f"It looks back by {period.noun}s{gaps}."
    scaled = (arg for node in learnt.parts if node.operator in (MULTIPLY, DIVIDE) for arg in node.args)
    if shares := list(dict.fromkeys(arg.label for arg in scaled if evaluation.column(arg).percent_sign)):
        yield f"In {listed(shares)}, 12% counts as 12."


def _is_given_elsewhere(answer: str, question: Expr, table: Table) -> bool:
    """Whether another question was given it, which shares answers with this one as it was before tidying."""
    own = {level for name in question.columns for level in table[name].levels}
    others = (column for column in table.columns if column.name not in question.columns)
    return any(answer in other.levels and len(own.intersection(other.levels)) > 1 for other in others)


def _slips(learnt: Expr, evaluation: Evaluation) -> Iterator[tuple[Refusal, Expr]]:
    for node in learnt.parts:
        if node.operator not in (*COMPARISONS, ORDER, MERGE):
            continue
        subject, *others = node.args[::-1] if node.args[0].operator is TEXT else node.args
        column = evaluation.column(subject)
        if node.operator in COMPARISONS and column.is_date:
            continue
        names = [arg for arg in others[1 if node.operator is MERGE else 0 :] if arg.operator is TEXT]
        known = set(column.levels or column.unparsed.values())
        if names and not column.is_category and node.operator not in COMPARISONS:
            known = set(column.as_category.levels)
        for arg in names:
            if arg.name in known or _is_given_elsewhere(arg.name, subject, evaluation.table):
                continue
            has = (
                f"Its levels are {listed(column.levels)}."
                if column.levels
                else "Write a number without quotes."
            )
            has = has if arg.name else "To find blank cells, use missing()."
            yield Refusal(f"{column.name} has no level {arg.label[:60]}. {has}"), arg
