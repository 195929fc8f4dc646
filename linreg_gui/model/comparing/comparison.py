"""Several models on the rows that they share, and which of their figures can be set against each other."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.fitting.fit import check_formula, fit_rows
from linreg_gui.model.fitting.joint_tests import JointTest, joint_test, wald_test
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.row_selection import choose_rows
from linreg_gui.model.fitting.standardising import standardiser
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.spec import ErrorKind, Exclusion, Spec
from linreg_gui.model.predicting.back_transform import original_units
from linreg_gui.model.progress import Progress, stage, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table

from .crossval import CrossValidation, Folds, linking_times
from .refitting import case_by_case

# A column lies within another model if that leaves less than this share of it.
_WITHIN = 1e-10


@dataclass(frozen=True)
class NestedTest:
    """Whether what the larger model adds is more than chance, with the larger model's kind of errors."""

    smaller: str
    larger: str
    test: JointTest


@dataclass(frozen=True, eq=False)
class Entry:
    name: str
    # Fitted on the shared rows.
    result: Result
    # How many rows it has when fitted alone.
    own_rows: int
    cv_error: float
    # What the target is a transformation of, and the error in those units if the targets differ.
    quantity: Expr
    cv_error_restored: float
    # Each coefficient times this is in standard deviations of the target per one of its column.
    standardiser: np.ndarray


@dataclass(frozen=True, eq=False)
class Comparison:
    entries: tuple[Entry, ...]
    tests: tuple[NestedTest, ...]
    # The models that cannot be fitted, by name, with the reason.
    refused: dict[str, str]
    folds: Folds

    @property
    def n_rows(self) -> int:
        return self.entries[0].result.overall.n_used

    @property
    def results(self) -> dict[str, Result]:
        return {entry.name: entry.result for entry in self.entries}

    @property
    def has_r2(self) -> bool:
        return any("r2" in entry.result.family.figures for entry in self.entries)

    @property
    def same_target(self) -> bool:
        return self._same(lambda entry: entry.result.target)

    @property
    def same_quantity(self) -> bool:
        return self._same(lambda entry: entry.quantity)

    @property
    def same_family(self) -> bool:
        return self._same(lambda entry: entry.result.family.name)

    @property
    def same_weights(self) -> bool:
        return self._same(lambda entry: (entry.result.spec.weights, entry.result.spec.weight_kind))

    @property
    def same_centring(self) -> bool:
        return self._same(lambda entry: entry.result.has_intercept)

    def _same(self, key: Callable[[Entry], Hashable]) -> bool:
        return len(set(map(key, self.entries))) == 1


def compare(
    table: Table, specs: Mapping[str, Spec], folds: Folds, progress: Progress = unwatched
) -> Comparison:
    refused: dict[str, str] = {}
    fits = _fit_on_shared_rows(table, specs, refused, stage(progress, 0, 3))
    # All share the folds of the model that keeps the most rows together, and that all can be tested on.
    caution = {ErrorKind.NEWEY_WEST: 1, ErrorKind.CLUSTER: 2}
    scored = {name: case_by_case(result.overall).overall for name, (result, _) in fits.items()}
    dealer = max(
        scored.values(), key=lambda fit: (caution.get(fit.spec.errors.kind, 0), not linking_times(fit))
    )
    members = folds.deal(dealer)
    mixed = len({result.target for result, _ in fits.values()}) > 1
    entries: list[Entry] = []
    tests: list[NestedTest] = []
    for i, (name, (result, own_rows)) in enumerate(fits.items()):
        watch = stage(stage(progress, 1, 3, 2), i, len(fits))
        own = members if scored[name].n_used == dealer.n_used else folds.deal(scored[name])
        validation, units = CrossValidation(scored[name], own, stage(watch, 0, 2)), original_units(result)
        restored = validation.error_in(units, stage(watch, 2, 4)) if mixed else math.nan
        entry = Entry(
            name, result, own_rows, validation.error, units.quantity, restored, standardiser(result)
        )
        # Each model meets the latest one before it that it is nested with.
        trials = (_nested_test(earlier, entry, stage(watch, 3, 4)) for earlier in reversed(entries))
        if test := next(filter(None, trials), None):
            tests.append(test)
        entries.append(entry)
        # Worked out here, so that whoever shows them never waits for a pass over the rows.
        _ = result.coefficients, result.summary
    return Comparison(tuple(entries), tuple(tests), refused, replace(folds, k=len(members)))


class _Unfit(Exception):
    """Its arguments are a model's name, and why that cannot be fitted."""


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise _Unfit(name, str(refusal)) from None


def _fit_on_shared_rows(
    table: Table, specs: Mapping[str, Spec], refused: dict[str, str], progress: Progress
) -> dict[str, tuple[Result, int]]:
    """Each fit with its own number of rows. A model that is refused takes no rows from the others."""
    while wanted := {name: spec for name, spec in specs.items() if name not in refused}:
        try:
            return _fit_all(table, wanted, progress)
        except _Unfit as unfit:
            name, reason = unfit.args
            refused[name] = reason
    raise Refusal(next(reversed(refused.values())))


def _fit_all(table: Table, specs: Mapping[str, Spec], progress: Progress) -> dict[str, tuple[Result, int]]:
    own, fits = {}, {}
    # Of each column of counts, the most that any model holds out from each row.
    held: dict[str | None, np.ndarray] = {}
    for name, spec in specs.items():
        with _blaming(name):
            check_formula(table, spec)
            chosen = choose_rows(table, spec)
        own[name] = chosen.train
        if chosen.held is not None:
            held[spec.weights] = np.maximum(chosen.held, held.get(spec.weights, 0))
    if not (shared := np.logical_and.reduce(list(own.values()))).any():
        raise Refusal("These models have no rows in common, so they cannot be compared.")
    others = (Exclusion(np.flatnonzero(~shared)),)
    # Either every curve counts the rows with gaps towards its knots, or none does.
    apart = any(spec.split or (own[name] != shared).any() for name, spec in specs.items())
    for i, (name, spec) in enumerate(specs.items()):
        whole = replace(spec, split=None, exclusions=others) if apart else spec
        with _blaming(name):
            chosen = replace(choose_rows(table, whole), held=held.get(spec.weights))
            fits[name] = fit_rows(table, whole, chosen, stage(progress, i, len(specs))), int(own[name].sum())
    return fits


def _nested_test(first: Entry, second: Entry, progress: Progress) -> NestedTest | None:
    """Where it can be, nesting is judged on the columns, so that a straight line lies within C(x) too."""
    smaller, larger = sorted((first, second), key=lambda entry: entry.result.overall.rank)
    small, large = smaller.result, larger.result
    kinds = {(fit.target, fit.spec.weights, fit.family.name) for fit in (small, large)}
    if len(kinds) > 1 or small.overall.rank == large.overall.rank:
        return None
    if small.needs_refitting or large.needs_refitting:
        fewer, more = small.spec.formula, large.spec.formula
        if fewer.intercept != more.intercept or fewer.without_terms(*more.terms).terms:
            return None
        added = more.without_terms(*fewer.terms).terms
        return NestedTest(smaller.name, larger.name, joint_test(large, added, progress=progress))
    products = np.zeros((large.rank, small.rank))
    for part, block in large.weighted_blocks():
        progress(part.start / large.n_used)
        inner = small.solution.basis.T @ (small.design.block(part) - small.solution.shift[:, None])
        products += block[:-1] @ (inner if small.weights is None else inner * np.sqrt(small.weights[part])).T
    axes, cosines, _ = np.linalg.svd(products)
    # Rounding leaves a badly conditioned basis slightly off orthonormal.
    blur = max(small.solution.condition, large.solution.condition)
    if (1 - cosines > max(_WITHIN, 1e-14 * blur)).any():
        return None
    return NestedTest(smaller.name, larger.name, wald_test(large, axes[:, small.rank :]))
