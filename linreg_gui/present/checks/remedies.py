"""One-click ways out of a failed check. A change of formula is offered only after a trial shows it helps."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.document import Document
from linreg_gui.model.checks.findings import Finding, numeric_effects, trial
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.forms import Form, form_of, with_form
from linreg_gui.model.formulas.formula import Formula, term_label
from linreg_gui.model.formulas.spec import Errors
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Kind

# A change that does not clear a check is still worth offering if it leaves no more than this share of it.
_WORTHWHILE = 0.7
_MOST_OFFERED = 2
_MOST_PAIRED = 4

Change = tuple[str, Formula]


@dataclass(frozen=True, eq=False)
class Remedy:
    """An edit of the document, or rows to select (positions in the table)."""

    label: str
    edit: Callable[[Document], Document] | None = None
    rows: np.ndarray | None = None


def changing_formula(label: str, formula: Formula) -> Remedy:
    return Remedy(label, lambda document: document.with_spec(formula=formula))


def changing_errors(label: str, errors: Errors) -> Remedy:
    return Remedy(label, lambda document: document.with_spec(errors=errors))


def looking_at(rows: np.ndarray) -> Remedy:
    return Remedy("Look at this row" if len(rows) == 1 else "Look at these rows", rows=rows)


def excluding(rows: np.ndarray, reason: str) -> Remedy:
    def edit(document: Document) -> Document:
        mask = np.zeros(document.table.n_rows, dtype=bool)
        mask[rows] = True
        return document.excluding(mask, reason)

    return Remedy({1: "Exclude it", 2: "Exclude both"}.get(len(rows), f"Exclude all {len(rows):,}"), edit)


def dropping(result: Result, names: Iterable[str]) -> list[Remedy]:
    """One remedy for each feature whose going would leave something of the model."""
    left = {name: result.spec.formula.without_feature(name) for name in names}
    return [changing_formula(f"Drop {name}", formula) for name, formula in left.items() if formula.terms]


def that_help(
    result: Result, changes: Iterable[Change], before: Finding, measure: Callable[[Result], Finding]
) -> tuple[Remedy, ...]:
    """The changes that clear a finding, in the order given, or else the one that shrinks it most."""
    clearing: dict[Formula, Remedy] = {}
    easing = []
    for label, formula in changes:
        if any(
            simpler.target == formula.target and {*simpler.terms} <= {*formula.terms} for simpler in clearing
        ):
            continue
        try:
            tried = trial(result, formula)
        except Refusal:
            continue
        after = measure(tried) if tried.summary.rss else Finding()
        if not after.serious:
            clearing[formula] = changing_formula(label, formula)
            if len(clearing) == _MOST_OFFERED:
                break
        # Curing one feature's finding may uncover another's.
        elif after.size <= _WORTHWHILE * before.size or (
            after.variable != before.variable and formula.target == result.spec.formula.target
        ):
            easing.append((after.size, changing_formula(label, formula)))
    return tuple(clearing.values() or [remedy for _, remedy in sorted(easing, key=lambda pair: pair[0])[:1]])


def logged_target(result: Result) -> Iterator[Change]:
    formula = result.spec.formula
    if _can_log(result, formula.target):
        yield f"Use log({formula.target.label})", replace(formula, target=formula.target.through("log"))


def straightening(result: Result, variable: Expr | None) -> Iterator[Change]:
    """Changes that could take out a bend along one variable, or along the fitted values."""
    formula = result.spec.formula
    if variable is not None:
        column = result.table[variable.columns[0]]
        form = form_of(formula, column)
        square, cube = variable.to_power(2), variable.to_power(3)
        squared = (square,) in formula.terms
        if not squared:
            yield (
                (f"Add {column.name}²", with_form(formula, column, Form.SQUARE))
                if form in (Form.PLAIN, Form.PER_YEAR)
                else (f"Add {square.label}", formula.with_terms((square,)))
            )
        if form is Form.PLAIN and _can_log(result, variable):
            yield f"Use log({column.name})", with_form(formula, column, Form.LOG)
        yield from logged_target(result)
        if (cube,) not in formula.terms:
            clickable = form in (Form.PLAIN, Form.PER_YEAR, Form.SQUARE)
            cubic = (
                with_form(formula, column, Form.CUBE) if clickable else formula.with_terms((square,), (cube,))
            )
            yield f"Add {cube.label}" if squared else "Add its square and cube", cubic
        return
    yield from logged_target(result)
    strongest = _strongest(result)
    for i, first in enumerate(strongest):
        for second in strongest[i + 1 :]:
            if (paired := formula.with_terms((first, second))) != formula:
                yield f"Add {term_label((first, second))}", paired


def _strongest(result: Result) -> list[Expr]:
    """The main effects with the largest t."""
    eligible = {v for v in numeric_effects(result) if not v.whole_power}
    eligible |= {v for v, levels in result.coding.levels.items() if len(levels) <= 12}
    order = np.argsort(-np.nan_to_num(np.abs(result.coefficients.t)))
    terms = (result.coding.coefficients[j].term for j in order.tolist())
    return list(dict.fromkeys(t[0] for t in terms if len(t) == 1 and t[0] in eligible))[:_MOST_PAIRED]


def _can_log(result: Result, variable: Expr) -> bool:
    if not variable.is_column or result.table[variable.name].kind is not Kind.NUMBER:
        return False
    return not (result.table[variable.name].values <= 0)[
        result.row_selection.train | result.row_selection.test
    ].any()
