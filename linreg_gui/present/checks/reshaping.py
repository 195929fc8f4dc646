"""Logs, curves and interactions. One is offered only if it predicts rows left out better than the model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from linreg_gui.model.checks.finding import CHANCE, Finding
from linreg_gui.model.checks.trials import (
    last_rows_loss,
    left_out_groups_error,
    left_out_loss,
    numeric_effects,
)
from linreg_gui.model.fitting.fit import refit
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.forms import Form, form_of, with_form
from linreg_gui.model.formulas.formula import Formula, Term, term_label
from linreg_gui.model.formulas.spline import spline
from linreg_gui.model.numerics.distributions import t_critical
from linreg_gui.model.predicting.series import fitted_order
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Column, are_whole, count_distinct
from linreg_gui.model.wording import listed

from .check import Remedy
from .remedies import changing

# A change that does not clear a check is still worth offering if it leaves no more than this share of it.
_WORTHWHILE = 0.7
_MOST_OFFERED, _MOST_PAIRED = 2, 4
# Up to this many values, a feature is a grade or a count, whose logarithm would be hard to explain.
_MOST_GRADES, _FEWEST_RATED = 10, 50
_PIECES, _MANY_ROWS = (3, 5, 8, 12), 5_000
# What each further coefficient must gain in loss, to be preferred to a change that is simpler to explain.
_PRICE = 0.01
# A gain in loss settles a doubt by itself if it is this large for each row, and for all of them together.
_DECISIVE_A_ROW, _DECISIVE_IN_ALL = 0.2, 10
_FINER = "Use a more flexible curve"


@dataclass(frozen=True)
class Change:
    label: str
    formula: Formula
    # Set for a curve in time or an interaction in a series, which must earn its place on the latest rows too.
    time: Column | None = None


def is_rating(result: Result) -> bool:
    """Whether the target is a few whole steps, such as 1 to 5, each of which many rows share."""
    y = result.y
    return bool(len(y) > _FEWEST_RATED and np.ptp(y) <= _MOST_GRADES and are_whole(y))


class Reshaper:
    """Tries changes to the formula of `whole` on the rows of `judged`, each at most once."""

    def __init__(self, whole: Result, judged: Result, progress: Progress) -> None:
        self.whole, self.judged, self._progress = whole, judged, progress
        self._formula = whole.spec.formula
        self._tried: dict[Formula, tuple[Result, float]] = {}
        order = fitted_order(whole)
        self._time = order.time if order else None
        self._series_time = self._time if order and order.is_series else None

    def tried(self, formula: Formula) -> tuple[Result, float]:
        """The fit and its loss on rows left out, which is infinite if it cannot be made."""
        if formula not in self._tried:
            self._progress(0.5)
            try:
                fit = self.judged if formula == self._formula else refit(self.judged, formula)
                self._tried[formula] = fit, left_out_loss(fit) if fit.df_resid >= 4 else np.inf
            except Refusal:
                self._tried[formula] = self.judged, np.inf
        return self._tried[formula]

    def gain(self, change: Change) -> float:
        return self.tried(self._formula)[1] - self.tried(change.formula)[1]

    def confirms(self, found: Finding, changes: Iterable[Change]) -> bool:
        """Whether a sign of a wrong shape is beyond doubt, by its own test or by what a change gains."""
        decisive = max(_DECISIVE_A_ROW, _DECISIVE_IN_ALL / self.judged.n_used)
        return found.serious or any(self.gain(change) > decisive for change in changes)

    def that_help(
        self, changes: Iterable[Change], before: Finding, measure: Callable[[Result], Finding]
    ) -> tuple[Remedy, ...]:
        """The best of the changes that predict better and take away most of a finding."""

        def merit(change: Change) -> float:
            return self.gain(change) - _PRICE * (self.tried(change.formula)[0].rank - self.judged.rank)

        offered: dict[str, Remedy] = {}
        for change in sorted((c for c in changes if self.gain(c) > 0), key=merit, reverse=True):
            fit = self.tried(change.formula)[0]
            finer = change.label == _FINER and merit(change) <= 0
            if change.label in offered or finer or not self._holds_up(fit, change.time):
                continue
            after = measure(fit) if fit.dispersion else Finding()
            # Curing one feature's bend may uncover another's.
            moved = after.variable != before.variable and fit.target == self._formula.target
            if (
                not after.serious
                or moved
                or after.size <= _WORTHWHILE * before.size
                or self.gain(change) > 0.1
            ):
                offered[change.label] = changing(change.label, formula=change.formula)
            if len(offered) == _MOST_OFFERED:
                break
        return tuple(offered.values())

    def that_explains(self, at: np.ndarray, changes: Iterable[Change]) -> Remedy | None:
        """A change that suits the other rows about as well, and under which these are no surprise."""
        whole = self.whole
        rows, critical = whole.rows[at], t_critical(1 - CHANCE / whole.n_used, whole.df_resid)
        for change in sorted(changes, key=self.gain, reverse=True):
            fit = self.tried(change.formula)[0]
            if self.gain(change) > -1 / fit.n_used:
                misses = fit.target_values(whole.table, rows) - fit.predict_values(whole.table, rows)
                if (np.abs(misses) < critical * fit.residuals.std(ddof=fit.rank)).all():
                    return changing(change.label, formula=change.formula)
        return None

    def _holds_up(self, fit: Result, time: Column | None) -> bool:
        """Whether a curve also predicts the latest rows better, and groups that it has not seen."""
        errors = self.whole.spec.errors
        linked = (
            errors.columns and errors.cluster not in self._formula.features and fit.rank > self.judged.rank
        )
        try:
            if time and last_rows_loss(fit, time) >= last_rows_loss(self.judged, time):
                return False
            return not linked or left_out_groups_error(fit, errors) < left_out_groups_error(
                self.judged, errors
            )
        except Refusal:
            return False

    def logs(self, first: Expr | None = None) -> Iterator[Change]:
        """The log of the target: alone, with that of one feature, of the skewed ones, and of all."""
        target, values = self._formula.target, self.judged.design.values
        if not self.whole.has_squares or not self._can_log(target) or is_rating(self.whole):
            return
        # Over a narrow range a logarithm is as good as straight.
        if self.whole.y.max() < 2 * self.whole.y.min():
            return
        plain = [v for v in self._strongest() if self._is_plain(v) and self._can_log(v)]
        amounts = [v for v in plain if not self._is_grade(v)]
        skewed = [v for v in amounts if values[v].max() > 2 * np.median(values[v])]
        choices: tuple[list[Expr], ...] = ([], [first] if first in amounts else amounts[:1], skewed, amounts)
        for variables in dict.fromkeys(map(tuple, choices)):
            formula = replace(self._formula, target=target.through("log"))
            for variable in variables:
                formula = with_form(formula, self.whole.table[variable.name], Form.LOG)
            names = [variable.through("log").label for variable in (target, *variables)]
            many = f"logs of {target.label} and {len(variables)} features"
            yield Change(f"Use {listed(names) if len(names) <= 2 else many}", formula)

    def straightenings(self, variable: Expr | None) -> Iterator[Change]:
        """Changes that could take out a bend along one variable, or along the fitted values."""
        yield from self.logs(variable)
        if variable is None:
            yield from self.interactions().values()
            return
        formula, column = self._formula, self.whole.table[variable.columns[0]]
        is_plain, distinct = self._is_plain(variable), self._distinct(variable)
        if is_plain and self._can_log(variable):
            yield Change(f"Use {variable.through('log').label}", with_form(formula, column, Form.LOG))
        if column is self._time or column.is_date:
            yield from self._flexible_curves(variable, column)
            return
        if is_plain and self._is_grade(variable):
            yield Change(f"Treat {column.name} as a category", with_form(formula, column, Form.CATEGORY))
        square = variable.to_power(2)
        if distinct > 3 and not variable.is_spline and (square,) not in formula.terms:
            yield Change(f"Add {square.label}", formula.with_terms((square,)))
        yield from self._flexible_curves(variable, None)

    def _flexible_curves(self, variable: Expr, time: Column | None) -> Iterator[Change]:
        """Splines of more and more pieces, in place of the variable and its powers."""
        formula = self._formula
        base, present = (variable.args[0], variable.args[1].value) if variable.is_spline else (variable, 1)
        powers = [(v,) for v in formula.variables if v.whole_power and v.args[0] == base]
        affordable = min(self._distinct(variable) - 2, present + self.judged.df_resid / 5 - 1)
        for pieces in _PIECES[: 2 if time else None]:
            if present < pieces <= affordable:
                terms = formula.without_terms(*powers).terms
                curved = tuple(tuple(spline(base, pieces) if v == variable else v for v in t) for t in terms)
                label = _FINER if variable.is_spline else "Use a flexible curve"
                best = min(loss for _, loss in self._tried.values()) if self._tried else np.inf
                yield (change := Change(label, replace(formula, terms=curved), time))
                # On many rows a trial is slow, and its loss sure enough to stop by.
                if self.judged.n_used > _MANY_ROWS and self.tried(change.formula)[1] > best - _PRICE:
                    break

    def pairs(self, most: int) -> list[Term]:
        """Of the `most` strongest features."""
        return list(combinations(self._strongest()[:most], 2))

    def interactions(self, most: int = _MOST_PAIRED) -> dict[Term, Change]:
        """Those that the model lacks among its `most` strongest features.

        One with combinations that never occur is no remedy, as it would leave its features without an effect.
        """
        paired = {pair: self._formula.with_terms(pair) for pair in self.pairs(most)}
        return {
            # Two categories have no slope to run wild, and the latest rows may be a level of their own.
            pair: Change(
                f"Add {term_label(pair)}",
                formula,
                None if set(pair) <= set(self.judged.coding.levels) else self._series_time,
            )
            for pair, formula in paired.items()
            if formula != self._formula and self._n_lost(formula) <= self._n_lost(self._formula)
        }

    def _n_lost(self, formula: Formula) -> int:
        """How many coefficients could not be estimated."""
        return int(np.count_nonzero(~self.tried(formula)[0].kept))

    def _distinct(self, variable: Expr) -> int:
        return count_distinct(self.judged.design.values[variable])

    def _is_grade(self, variable: Expr) -> bool:
        """Whether it has few values, and not merely because there are few rows."""
        return self._distinct(variable) <= min(_MOST_GRADES, self.judged.n_used - 1)

    def _strongest(self) -> list[Expr]:
        """The main effects, those with the largest t first. Categories of many levels are left out."""
        result = self.judged
        eligible = {v for v in numeric_effects(result) if not (v.whole_power or v.is_spline)}
        eligible |= {v for v, levels in result.coding.levels.items() if len(levels) <= 12}
        t = np.nan_to_num(np.abs(result.coefficients.t))
        entries = [e for e in result.coding.terms if len(e.term) == 1 and e.variable in eligible]
        return [e.variable for e in sorted(entries, key=lambda e: -t[e.positions].max(initial=0))]

    def _is_plain(self, variable: Expr) -> bool:
        return variable.is_column and form_of(self._formula, self.whole.table[variable.name]) is Form.PLAIN

    def _can_log(self, variable: Expr) -> bool:
        column = self.whole.plain_column(variable)
        if column is None or not column.is_number or column is self._time or column.is_years:
            return False
        chosen = self.whole.row_selection
        return not ((column.values <= 0) & (chosen.train | chosen.test)).any()
