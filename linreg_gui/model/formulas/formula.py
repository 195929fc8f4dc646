"""What is modelled on what: a target, terms and an intercept."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from .expression import Expr

# The variables whose product the term is. One variable is a main effect.
Term = tuple[Expr, ...]

MAX_COEFFICIENTS = 2_000


def term_text(term: Term) -> str:
    return ":".join(variable.text for variable in term)


def term_label(term: Term) -> str:
    return " × ".join(variable.label for variable in term)


def term_columns(term: Iterable[Expr]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for variable in term for name in variable.columns))


def distinct_terms(terms: Iterable[Term]) -> list[Term]:
    """The first spelling of each term, since a:b and b:a are one."""
    first: dict[frozenset[Expr], Term] = {}
    for term in terms:
        first.setdefault(frozenset(term), tuple(dict.fromkeys(term)))
    return list(first.values())


@dataclass(frozen=True)
class Formula:
    target: Expr
    terms: tuple[Term, ...] = ()
    intercept: bool = True

    def __post_init__(self) -> None:
        # Main effects come before interactions, as in R.
        object.__setattr__(self, "terms", tuple(sorted(distinct_terms(self.terms), key=len)))

    @classmethod
    def of(cls, target: str, features: Iterable[str] = ()) -> Formula:
        return cls(Expr.column(target), tuple((Expr.column(name),) for name in features))

    @cached_property
    def variables(self) -> tuple[Expr, ...]:
        """Everything on the right-hand side, once each."""
        return tuple(dict.fromkeys(variable for term in self.terms for variable in term))

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The names of the columns on the right-hand side."""
        return term_columns(self.variables)

    @cached_property
    def main_effects(self) -> dict[str, list[Expr]]:
        """By column, the terms that are one variable of that column alone."""
        found: dict[str, list[Expr]] = {}
        for variable, *others in self.terms:
            if not others and len(variable.columns) == 1:
                found.setdefault(variable.columns[0], []).append(variable)
        return found

    def subject(self, focus: str | None) -> str | None:
        """The feature in focus, or else the only one."""
        features = self.features
        return focus if focus in features else features[0] if len(features) == 1 else None

    @property
    def text(self) -> str:
        right = " + ".join(map(term_text, self.terms))
        if not right:
            return f"{self.target.text} ~ {int(self.intercept)}"
        return f"{self.target.text} ~ {right}{'' if self.intercept else ' - 1'}"

    def renamed(self, names: Mapping[str, str]) -> Formula:
        terms = tuple(tuple(variable.renamed(names) for variable in term) for term in self.terms)
        return replace(self, target=self.target.renamed(names), terms=terms)

    def with_terms(self, *terms: Term) -> Formula:
        return replace(self, terms=(*self.terms, *terms))

    def without_terms(self, *terms: Term) -> Formula:
        unwanted = set(map(frozenset, terms))
        return replace(self, terms=tuple(term for term in self.terms if frozenset(term) not in unwanted))

    def without_feature(self, *names: str) -> Formula:
        """Drop every term that reads any of the columns."""
        return replace(self, terms=tuple(t for t in self.terms if set(names).isdisjoint(term_columns(t))))
