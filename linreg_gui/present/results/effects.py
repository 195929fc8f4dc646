"""One sentence an effect, in the data's own units.

Each is the difference between the model's predictions for two made-up rows, so the same code is right for
logs, curves, categories and interactions, under any kind of standard error.
"""

from __future__ import annotations

import itertools
import math
import re
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linreg_gui.model.fitting.design import Design
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import Term, term_columns
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.numbers import number, percent
from linreg_gui.present.formatting.quantities import difference

from .natural_changes import Change, FeatureChanges, natural_changes

MOST_A_FEATURE = 6
_MOST_CANDIDATES = 400


@dataclass(frozen=True)
class Sentence:
    feature: str
    text: str
    # The part of the text that gives the size of the effect, for emphasis. Empty in a closing remark.
    size: str = ""
    size_at: int = 0
    # How many standard errors the effect is from zero.
    clarity: float = 0.0

    @property
    def parts(self) -> tuple[str, str, str]:
        """The text before the size, the size, and the text after it."""
        return self.text[: self.size_at], self.size, self.text[self.size_at + len(self.size) :]


@dataclass(frozen=True)
class _Comparison:
    feature: str
    change: Change
    # The values of the features that the effect depends on.
    given: dict[str, float]


def effect_sentences(result: Result, progress: Progress = unwatched) -> list[Sentence]:
    """In the order of the features, with at most MOST_A_FEATURE and a closing remark for each."""
    features = natural_changes(result, progress)
    comparisons = [found for name in features for found in _comparisons(features, name)]
    if not comparisons:
        return []
    weights = _weights(result, features, comparisons)
    found = result.contrasts(weights)
    estimable = _estimable(result, weights, comparisons) & np.isfinite(found.estimate)
    present = term_columns(tuple(variable for term in _kept_terms(result) for variable in term))
    sentences = []
    for name, group in itertools.groupby(
        np.flatnonzero(estimable).tolist(), lambda i: comparisons[i].feature
    ):
        every = list(group)
        progress((1 + every[0] / len(comparisons)) / 2)
        clearest = sorted(every, key=lambda i: -np.nan_to_num(abs(found.t[i])))[:MOST_A_FEATURE]
        for i in sorted(clearest):
            held = [other for other in present if other != name and other not in comparisons[i].given]
            figures = (found.estimate[i], found.ci_low[i], found.ci_high[i])
            sentence = _worded(result, features, comparisons[i], figures, held)
            sentences.append(replace(sentence, clarity=float(np.nan_to_num(abs(found.t[i])))))
        if len(every) > len(clearest):
            remark = (
                f"Those are the clearest {len(clearest)} of {counted(len(every), 'comparison')} for {name}."
            )
            sentences.append(Sentence(name, f"{remark} Among so many, some stand out by chance."))
    return sentences


def _comparisons(features: dict[str, FeatureChanges], name: str) -> list[_Comparison]:
    feature = features[name]
    partners = [
        features[other]
        for other in term_columns(tuple(v for term in feature.terms for v in term))
        if other != name
    ]
    # Numeric partners are shown low and high only where that stays a short list.
    brief = len(partners) > 1 or len(feature.changes) > 1
    settings = itertools.product(
        *((p.baseline,) if brief and not p.discrete else p.settings for p in partners)
    )
    pairs = ((values, change) for values in settings for change in feature.changes)
    return [
        _Comparison(name, change, {p.column.name: value for p, value in zip(partners, values, strict=True)})
        for values, change in itertools.islice(pairs, max(_MOST_CANDIDATES, len(feature.changes)))
    ]


def _weights(
    result: Result, features: dict[str, FeatureChanges], comparisons: list[_Comparison]
) -> np.ndarray:
    """For each comparison, the difference between its two rows of the design."""
    cells = {name: np.full((2, len(comparisons)), f.baseline, dtype=float) for name, f in features.items()}
    for i, comparison in enumerate(comparisons):
        cells[comparison.feature][:, i] = comparison.change.start, comparison.change.end
        for name, value in comparison.given.items():
            cells[name][:, i] = value
    columns = tuple(_filled(features[name].column, values.ravel()) for name, values in cells.items())
    with np.errstate(all="ignore"):
        block = Design(result.coding, Table(columns), slice(None)).block(slice(0, 2 * len(comparisons)))
        weights = (block[:, len(comparisons) :] - block[:, : len(comparisons)]).T
    return np.where(np.isfinite(weights).all(axis=1, keepdims=True), weights, 0.0)


def _filled(column: Column, values: np.ndarray) -> Column:
    return replace(column, values=values.astype(np.int32) if column.is_category else values, unparsed={})


def _kept_terms(result: Result) -> list[Term]:
    return [entry.term for entry in result.coding.terms if result.kept[entry.positions].any()]


def _estimable(result: Result, weights: np.ndarray, comparisons: list[_Comparison]) -> np.ndarray:
    """Whether the data can speak to each comparison, which it cannot for a combination that no row has."""
    estimable = np.asarray(weights[:, result.kept].any(axis=1))
    present = set(_kept_terms(result))
    for j, relation in result.aliasing.items():
        term = result.coding.coefficients[j].term
        scale = np.abs(weights) @ np.abs(relation) + np.abs(weights).max(axis=1) * 1e-3
        broken = np.abs(weights @ relation) > 1e-6 * scale
        # A wholly redundant main effect has left the model, so the other features need not hold it fixed.
        gone = len(term) == 1 and term not in present
        concerned = [not gone or c.feature in term_columns(term) for c in comparisons]
        estimable &= ~(broken & concerned)
    return estimable


def _subject(result: Result) -> tuple[Expr, Column | None]:
    """The target without its log, and the column if it is simply one."""
    target = result.spec.formula.target
    subject = target.unlogged
    return subject, result.plain_column(subject)


def _amount(result: Result, value: float, digits: int) -> str:
    base = result.spec.formula.target.log_base
    if base is None:
        return difference(abs(value), _subject(result)[1], digits)
    change = math.expm1(min(value * math.log(base), 700))
    return percent(abs(change), digits if change > -0.99 else 6)


def effect_size(result: Result, value: float, digits: int = 3) -> str:
    """A difference in the target, such as "$1,200 higher" or "3.1% lower"."""
    column = _subject(result)[1]
    up, down = ("later", "earlier") if column and column.kind is Kind.DATE else ("higher", "lower")
    return f"{_amount(result, value, digits)} {up if value > 0 else down}"


def _worded(
    result: Result,
    features: dict[str, FeatureChanges],
    comparison: _Comparison,
    figures: tuple[float, float, float],
    held: list[str],
) -> Sentence:
    estimate, low, high = figures
    logged = result.spec.formula.target.log_base is not None
    subject, column = _subject(result)
    # Enough digits to tell the ends of the interval apart.
    digits = (
        min(8, max(3, 2 + int(math.log10(abs(estimate) / (high - low))))) if high > low and estimate else 3
    )

    amount, directed = (partial(wording, result, digits=digits) for wording in (_amount, effect_size))
    size = directed(estimate) if estimate else "no different"
    name = f"the chance of {subject.label}" if column and column.is_yes_no else subject.label
    text = f"Where {comparison.feature} is {comparison.change.words}, {name} is "
    text += f"{'typically' if logged else 'on average'} {size}"
    size_at = len(text) - len(size)
    if comparison.given:
        text += " when " + listed([f"{n} is {features[n].spell(v)}" for n, v in comparison.given.items()])
    if high > low:
        near, far = sorted((low, high), key=abs)
        ends = (
            f"{directed(low)} to {directed(high)}" if low < 0 < high else f"{amount(near)} to {amount(far)}"
        )
        # The size has just named the unit.
        ends = re.sub(" percentage points?", "", ends)
        doubt = ", so perhaps no different" if low < 0 < high and estimate else ""
        text += f" ({number(100 * result.spec.level)}% interval: {ends}{doubt})"
    if held:
        text += f", with {listed(held) if len(held) <= 2 else 'the other features'} held fixed"
    return Sentence(
        comparison.feature, f"{text}.{_extrapolation(result, features, comparison)}", size, size_at
    )


def _extrapolation(result: Result, features: dict[str, FeatureChanges], comparison: _Comparison) -> str:
    """A warning where levels are compared at a value that one of them never reaches."""
    feature, change = features[comparison.feature], comparison.change
    measured = {name: value for name, value in comparison.given.items() if not features[name].discrete}
    if not (feature.discrete and measured):
        return ""
    own = result.table[comparison.feature]
    for level in (change.start, change.end):
        if feature.column.is_category:
            has_level = own.as_category.values == own.as_category.levels.index(
                feature.column.levels[int(level)]
            )
        else:
            has_level = own.values == level
        for name, value in measured.items():
            seen = result.table[name].values[has_level & result.row_selection.train]
            if not seen.min() <= value <= seen.max():
                way = "high" if value > seen.max() else "low"
                where = f"{own.name} is {feature.spell(level)}"
                return f" This extrapolates: {name} is never so {way} where {where}."
    return ""
