"""Linear and logistic regression on numpy and the standard library alone."""

from .fitting.fit import fit, fit_spec
from .fitting.result import Result
from .formulas.spec import Condition, ErrorKind, Errors, Spec, Split, WeightKind
from .refusal import Refusal
from .table import Column, Kind, Table

__all__ = [
    "Column",
    "Condition",
    "ErrorKind",
    "Errors",
    "Kind",
    "Refusal",
    "Result",
    "Spec",
    "Split",
    "Table",
    "WeightKind",
    "fit",
    "fit_spec",
]
