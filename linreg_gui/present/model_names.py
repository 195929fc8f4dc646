"""What pinned models are called, and how each is told from the others in a line."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from string import ascii_uppercase

from linreg_gui.model.formulas.formula import Formula, term_text
from linreg_gui.model.formulas.spec import Spec, WeightKind
from linreg_gui.model.wording import counted, listed

from .formatting.numbers import percent

CURRENT = "Current"


def named_specs(pinned: Sequence[Spec], current: Spec) -> dict[str, Spec]:
    """The pinned models as A, B, C, then the current one unless it is among them."""
    specs = {ascii_uppercase[i % 26] + str(i // 26 or ""): spec for i, spec in enumerate(pinned)}
    return specs if current in pinned else specs | {CURRENT: current}


def current_name(specs: Mapping[str, Spec], current: Spec) -> str:
    return next(name for name, spec in specs.items() if spec == current)


def describe(spec: Spec, earlier: Mapping[str, Spec] | None = None) -> str:
    """The formula, and whatever else sets the model apart. A step from an `earlier` model is named as one."""
    # With a column called B, "A + B" would mislead.
    clash = not set(ascii_uppercase).isdisjoint(spec.formula.features)
    for name, other in reversed(dict({} if clash else earlier or {}).items()):
        if _differ_in_formula_alone(spec, other) and (step := _step(name, other.formula, spec.formula)):
            return step
    settings = list(_settings(spec))
    if earlier is None or any(other.formula == spec.formula for other in earlier.values()):
        settings += [f"{name} against {level}" for name, level in spec.references]
    return "; ".join([spec.formula.text, *settings])


def _differ_in_formula_alone(first: Spec, second: Spec) -> bool:
    """A category that only one of them has brings its reference level with it."""
    shared = set(first.formula.features) & set(second.formula.features)
    own, theirs = ({n: level for n, level in spec.references if n in shared} for spec in (first, second))
    return own == theirs and replace(first, formula=second.formula, references=second.references) == second


def _step(name: str, old: Formula, new: Formula) -> str:
    """Such as "A + x", if the new formula only adds terms, only removes some, or has another target."""
    added, removed = new.without_terms(*old.terms).terms, old.without_terms(*new.terms).terms
    if new.intercept != old.intercept or (added and removed):
        return ""
    if new.target != old.target:
        return "" if added or removed else f"{name} for {new.target.label}"
    if added and old.terms:
        return " + ".join([name, *map(term_text, added)])
    if 0 < len(removed) < len(new.terms):
        return f"{name} without {listed(removed, spell=term_text)}"
    return ""


def _settings(spec: Spec) -> Iterator[str]:
    """Those that are not the usual ones."""
    if spec.weights:
        kind = "" if spec.weight_kind is WeightKind.PRECISION else f" ({spec.weight_kind})"
        yield f"weighted by {spec.weights}{kind}"
    if spec.logistic is not None:
        yield "logistic" if spec.logistic else "straight line"
    if spec.event is not None:
        yield f"chance of {spec.event}"
    yield from (condition.label for condition in spec.conditions)
    if spec.exclusions:
        yield f"{counted(sum(len(e.rows) for e in spec.exclusions), 'row')} excluded"
    if spec.split:
        yield f"{percent(spec.split.test_share)} held out"
    if not spec.errors.is_classical:
        yield f"{spec.errors.kind.replace('newey_west', 'Newey-West')} errors"
