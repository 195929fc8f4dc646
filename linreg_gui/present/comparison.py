"""Models side by side and what would help, as tables of text and sentences."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from linreg_gui.model.comparing.candidates import NOTICEABLE, Candidate
from linreg_gui.model.comparing.comparison import Comparison, Entry, NestedTest
from linreg_gui.model.comparing.crossval import Folds
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.formulas.spec import MAX_SEED
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.formatting.logarithms import unlogged
from linreg_gui.view_settings import ViewSettings

from .formatting.numbers import equals_p, fixed, number, share
from .results.effects import effect_size
from .tables.text_table import TextTable, errors_name

MOST_FOLDS = 20
_LOSSES = {"error": "the usual miss (root mean square)", "log loss": "the average surprise at the outcome"}


def chosen_folds(view: ViewSettings) -> Folds:
    k = view.folds if 2 <= view.folds <= MOST_FOLDS else Folds.k
    return Folds(k, view.fold_seed if view.fold_seed <= MAX_SEED else Folds.seed)


@dataclass(frozen=True)
class Measure:
    label: str
    meaning: str
    texts: tuple[str, ...]
    # The position of the best model. None if the figures tie or cannot be compared.
    best: int | None

    @property
    def short(self) -> str:
        return self.label.replace("Cross-validated", "CV").replace("Adjusted", "Adj.")


def measures(comparison: Comparison) -> list[Measure]:
    entries = comparison.entries
    alike = comparison.same_target and comparison.same_weights and comparison.same_family
    adjusted = [entry.result.summary.adj_r2 for entry in entries]
    aic = [entry.result.summary.aic for entry in entries]
    found = []
    for loss in dict.fromkeys(entry.result.family.loss_name for entry in entries):
        errors = [entry.cv_error if entry.result.family.loss_name == loss else math.nan for entry in entries]
        meaning = (
            f"Cross-validated {loss}: {_LOSSES[loss]} on rows that the fit did not see, with "
            f"{comparison.folds.k} folds and seed {comparison.folds.seed}. Lower is better."
        )
        found.append(
            Measure(f"Cross-validated {loss}", meaning, tuple(map(number, errors)), _least(errors, alike))
        )
    if not comparison.same_target and comparison.same_quantity:
        restored = [entry.cv_error_restored for entry in entries]
        meaning = "The same, once every model's predictions are carried back to the same units."
        best = _least(restored, comparison.same_weights and comparison.same_family)
        found.append(
            Measure(f"… in {entries[0].quantity.label}", meaning, tuple(map(number, restored)), best)
        )
    if comparison.has_r2:
        meaning = (
            "The share of the variation explained, less a charge for each coefficient. Higher is better."
        )
        best = _least([-value for value in adjusted], alike and comparison.same_centring)
        found.append(Measure("Adjusted R²", meaning, tuple(map(share, adjusted)), best))
    return [
        *found,
        Measure(
            "AIC",
            "Lack of fit plus a charge for each coefficient. Lower is better; a gap under 2 means little.",
            tuple(fixed(value, 1) for value in aic),
            _least(aic, alike),
        ),
    ]


def _least(values: list[float], comparable: bool) -> int | None:
    if not comparable or len(values) < 2 or any(map(math.isnan, values)):
        return None
    least, second = sorted(values)[:2]
    return None if math.isclose(least, second, rel_tol=1e-9) else values.index(least)


def rows_sentence(comparison: Comparison) -> str:
    n, entries = comparison.n_rows, comparison.entries
    if len(entries) == 1:
        return f"Fitted on {counted(n, 'row')}."
    text = f"{'Both' if len(entries) == 2 else 'All'} models are fitted on the same {counted(n, 'row')}."
    more = [f"{entry.name} has {entry.own_rows:,}" for entry in entries if entry.own_rows > n]
    return f"{text} Fitted alone, {listed(more)}, so other views differ." if more else text


def cautions(comparison: Comparison) -> list[str]:
    """Why some figures are not ranked, and which models are left out."""
    found = []
    targets = listed(list(dict.fromkeys(e.result.target.label for e in comparison.entries)))
    if not comparison.same_family:
        found.append("A straight line and a logistic fit are scored differently, so they are not ranked.")
    elif not comparison.same_weights:
        found.append("The weights differ, so these figures measure different things and are not ranked.")
    elif not comparison.same_target and comparison.same_quantity:
        quantity = comparison.entries[0].quantity.label
        found.append(f"{targets} are on different scales, so only the error in {quantity} is ranked.")
    elif not comparison.same_target:
        found.append(f"{targets} are different targets, so these figures are not ranked.")
    elif not comparison.same_centring and comparison.has_r2:
        found.append("R² without an intercept is measured from zero, so R² is not ranked.")
    absorbed = filter(None, (entry.result.coding.absorbed for entry in comparison.entries))
    large = dict.fromkeys(entry.variable.label for entry in absorbed)
    found += [f"The levels of {name} are too many to set side by side." for name in large]
    return found + [f"{name} is left out. {reason}" for name, reason in comparison.refused.items()]


def nested_sentence(comparison: Comparison, nested: NestedTest) -> str:
    test = nested.test
    added = f"{nested.larger} adds {counted(test.df, 'coefficient')} to {nested.smaller}"
    if math.isnan(test.p):
        return f"{added}, but the {test.name} test is undefined for it."
    result = comparison.results[nested.larger]
    verdict = (
        "fits better than chance would explain" if test.p < 1 - result.spec.level else "is not clearly better"
    )
    errors = "" if result.spec.errors.is_classical else f"; errors {errors_name(result)}"
    p = equals_p(test.p)
    df = words_for(result).test_df.format(df=test.df, df_resid=result.covariance.df)
    return f"{added} and {verdict}: {test.name}({df}) = {number(test.statistic)}, p {p}{errors}."


def shift_sentence(comparison: Comparison, about: str) -> str:
    """The effect that added terms move most, if any: a gap before and after adjusting, say."""
    tests = [test for test in comparison.tests if about in (test.smaller, test.larger)]
    if not tests:
        return ""
    test = tests[-1]
    before, after = comparison.results[test.smaller], comparison.results[test.larger]
    measured_alike = before.spec.references == after.spec.references and before.event == after.event
    moves = list(_moves(before, after)) if before.has_intercept and after.has_intercept else []
    if not (measured_alike and moves):
        return ""
    _, i, j = max(moves)
    column = before.coding.coefficients[i]
    both = before.coefficients.estimate[i], after.coefficients.estimate[j]
    ((variable, level),) = column.parts
    if before.link.curved:
        was, now = (number(unlogged(value), 3) for value in both)
        start = f"The odds ratio of {column.label} is {was}"
    elif level is None:
        was, now = (number(value, 3) for value in both)
        start = f"The slope of {variable.label} is {was}"
    else:
        was, now = (effect_size(after, value) for value in both)
        than = "as" if was.endswith("as high") else "than"
        start = f"{column.label} is {was} {than} {before.coding.levels[variable][0]}"
    return f"{start} in {test.smaller}, and {now} in {test.larger}."


def _moves(before: Result, after: Result) -> Iterator[tuple[float, int, int]]:
    """Each coefficient that moves by over a standard error: by how many, and its position in each model."""
    old, new = before.coefficients, after.coefficients
    uses = Counter(name for term in after.spec.formula.terms for name in term_columns(term))
    places = {after.coding.coefficients[j].name: j for j in after.coding.unabsorbed}
    for i in before.coding.unabsorbed:
        column = before.coding.coefficients[i]
        j = places.get(column.name)
        # Beside its own square or interaction, a coefficient means something else.
        alone = len(column.term) == 1 and all(uses[name] == 1 for name in term_columns(column.term))
        if j is not None and alone and abs(new.estimate[j] - old.estimate[i]) > old.se[i] > 0:
            yield abs(new.estimate[j] - old.estimate[i]) / old.se[i], i, j


def comparison_notes(comparison: Comparison, about: str | None = None) -> list[str]:
    """Everything that belongs under the table. `about` keeps to the F tests of one model."""
    chosen = [test for test in comparison.tests if about in (None, test.smaller, test.larger)]
    tests = [nested_sentence(comparison, test) for test in chosen]
    return [rows_sentence(comparison), *cautions(comparison), *tests]


def coefficient_rows(comparison: Comparison) -> list[tuple[str, list[int | None]]]:
    """Each coefficient's label, and its position in each model that has it."""
    # Measured from another level it is another quantity, so it gets a row of its own.
    rows: dict[tuple[frozenset, frozenset], tuple[str, str, list[int | None]]] = {}
    for i, entry in enumerate(comparison.entries):
        coding = entry.result.coding
        for j in coding.unabsorbed:
            column = coding.coefficients[j]
            base = coding.compared_with(column)
            against = f" vs {listed(list(base.values()))}" if base else ""
            absent: list[int | None] = [None] * len(comparison.entries)
            key = frozenset(column.parts), frozenset(base.items())
            rows.setdefault(key, (column.label, against, absent))[2][i] = j
    uses = Counter(parts for parts, _ in rows)
    return [
        (label + against if uses[parts] > 1 else label, at)
        for (parts, _), (label, against, at) in rows.items()
    ]


def is_slope(comparison: Comparison, positions: list[int | None]) -> bool:
    """Whether a row of `coefficient_rows` is other than the intercept."""
    pairs = zip(comparison.entries, positions, strict=True)
    return any(entry.result.coding.coefficients[j].parts for entry, j in pairs if j is not None)


def coefficient_text(entry: Entry, position: int | None) -> str:
    """The estimate, with its standard error in brackets."""
    if position is None:
        return ""
    found = entry.result.coefficients
    if found.aliased[position]:
        return "dropped"
    return f"{number(found.estimate[position])} ({number(found.se[position], 2)})"


def comparison_table(comparison: Comparison) -> TextTable:
    entries = comparison.entries
    rows = [("Target", *(entry.result.target.label for entry in entries))]
    rows += [(label, *map(coefficient_text, entries, at)) for label, at in coefficient_rows(comparison)]
    rows += [
        (m.label, *(f"{text} (best)" if i == m.best else text for i, text in enumerate(m.texts)))
        for m in measures(comparison)
    ]
    return TextTable("Models compared", ("Estimate (SE)", *(entry.name for entry in entries)), tuple(rows))


def gain_text(candidate: Candidate) -> str:
    if abs(candidate.gain) < NOTICEABLE:
        return "no change"
    return f"{fixed(100 * abs(candidate.gain), 1)}% {'less' if candidate.gain > 0 else 'more'}"
