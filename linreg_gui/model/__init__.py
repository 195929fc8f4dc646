"""Linear regression on numpy and the standard library alone."""

from .fitting import fit, fit_spec
from .refusal import Refusal
from .result import Result
from .spec import Condition, ErrorKind, Errors, Spec, Split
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
    "fit",
    "fit_spec",
]
