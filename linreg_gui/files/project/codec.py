"""Frozen dataclasses to JSON values and back, led by their type annotations.

Every field that counts towards equality is written. On reading, an absent field takes its default, and
anything that does not fit the annotation or `consistency` is `Invalid`. Only annotated classes are built.
Of the view settings, only those that differ from their defaults are written.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum, EnumType
from functools import cache
from types import NoneType, UnionType
from typing import Any, Protocol, Union, get_args, get_origin, get_type_hints

import numpy as np

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import OPERATORS, POWER
from linreg_gui.model.formulas.parser import MAX_DEPTH, MAX_PARTS, MAX_POWER
from linreg_gui.model.formulas.spec import Exclusion
from linreg_gui.model.formulas.spline import MOST_PIECES
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.solving.solver import LARGEST
from linreg_gui.view_settings import DEFAULT_VIEW, ViewSettings

from .consistency import inconsistency

_MOST_LABELS_INLINE = 1_000
_WORDS = {str: "text", bool: "true or false", int: "a whole number", float: "a number", NoneType: "null"}


class Invalid(ValueError):
    """The message completes "The file is damaged: …"."""


class Sink(Protocol):
    def add_array(self, array: np.ndarray) -> str: ...
    def add_labels(self, labels: Sequence[str]) -> str: ...


class Store(Protocol):
    def array(self, name: str) -> np.ndarray: ...
    def labels(self, name: str) -> tuple[str, ...]: ...


@cache
def field_types(shape: Any) -> dict[str, Any]:
    hints = get_type_hints(shape)
    return {field.name: hints[field.name] for field in fields(shape) if field.init and field.compare}


def encode(value: Any, sink: Sink, shape: Any = None) -> Any:
    """Arrays and long lists of labels go to `sink`, and are named in their place."""
    if isinstance(value, Expr):
        return _encoded_expression(value)
    if isinstance(value, ViewSettings):
        return encode(value.differences(DEFAULT_VIEW), sink)
    if is_dataclass(type(value)):
        return _encoded_record(value, sink, is_tagged=len(_classes(shape)) > 1)
    if isinstance(value, np.ndarray):
        return sink.add_array(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return {str(key): encode(item, sink) for key, item in value.items()}
    if shape == Sequence[str] and len(value) > _MOST_LABELS_INLINE:
        return sink.add_labels(value)
    if isinstance(value, Sequence) and not isinstance(value, str):
        inner = get_args(shape)[0] if get_args(shape)[1:] == (...,) else None
        return [encode(item, sink, inner) for item in value]
    return value


def _encoded_record(record: Any, sink: Sink, is_tagged: bool) -> dict[str, Any]:
    tag = {"type": type(record).__name__} if is_tagged else {}
    shapes = field_types(record.__class__)
    return tag | {name: encode(getattr(record, name), sink, shape) for name, shape in shapes.items()}


def _encoded_expression(node: Expr) -> Any:
    if node.args:
        return [node.operator.name, *map(_encoded_expression, node.args)]
    return node.name if node.is_column else node.value


def decode(shape: Any, value: Any, store: Store | None = None) -> Any:
    """A value of the type `shape`, from JSON values."""
    return _Decoder(store).read(shape, value, "")


def texts(value: Any, where: str = "a list of labels") -> tuple[str, ...]:
    if not isinstance(value, list) or not set(map(type, value)) <= {str}:
        raise Invalid(f"{where} must be a list of text")
    return tuple(value if all(map(str.isascii, value)) else map(_printable, value))


def _printable(text: str) -> str:
    """JSON can spell half a surrogate pair, which could never be written out again."""
    return text if text.isascii() else text.encode(errors="replace").decode()


def _classes(shape: Any) -> list[Any]:
    return [option for option in get_args(shape) if is_dataclass(option)] if _is_union(shape) else []


def _is_union(shape: Any) -> bool:
    return get_origin(shape) in (UnionType, Union)


class _Decoder:
    def __init__(self, store: Store | None) -> None:
        self._store = store
        self._exclusions: dict[tuple[int, str], Exclusion] = {}

    def read(self, shape: Any, value: Any, where: str) -> Any:
        if shape in _WORDS:
            return _plain(shape, value, where)
        if shape is Expr:
            return _variable(value, where)
        if _is_union(shape):
            return self._either(shape, value, where)
        if shape in (np.ndarray, Sequence[str]):
            return self._long_list(shape, value, where)
        if get_origin(shape) is tuple:
            return self._tuple(get_args(shape), value, where)
        if isinstance(shape, EnumType):
            return _member(shape, value, where)
        if not isinstance(value, dict):
            raise Invalid(f"{where or 'the content'} must be a set of named values")
        if get_origin(shape) in (Mapping, dict):
            of_keys, of_items = get_args(shape)
            return {
                _key(of_keys, key, where): self.read(of_items, item, where) for key, item in value.items()
            }
        return self._view(value) if shape is ViewSettings else self._record(shape, value, where)

    def _long_list(self, shape: Any, value: Any, where: str) -> np.ndarray | tuple[str, ...]:
        """Numbers or labels, which are either written out or named as an entry of the store."""
        if self._store and isinstance(value, str):
            return self._store.array(value) if shape is np.ndarray else self._store.labels(value)
        if shape is np.ndarray:
            return np.array(self._tuple((int, ...), value, where), dtype=np.int64)
        return texts(value, where)

    def _tuple(self, shapes: tuple[Any, ...], value: Any, where: str) -> tuple[Any, ...]:
        any_length = shapes[-1] is ...
        if not isinstance(value, list) or not (any_length or len(value) == len(shapes)):
            raise Invalid(f"{where} must be a list{'' if any_length else f' of {len(shapes)}'}")
        return tuple(
            self.read(shapes[0 if any_length else i], item, f"{where}[{i}]") for i, item in enumerate(value)
        )

    def _view(self, saved: dict[str, Any]) -> ViewSettings:
        """A setting that makes no sense is dropped, so its default applies."""
        types, usable = field_types(ViewSettings), {}
        for name in saved.keys() & types.keys():
            with suppress(Invalid):
                usable[name] = self.read(types[name], saved[name], name)
        return ViewSettings(**{name: value for name, value in usable.items() if _is_in_range(value)})

    def _either(self, shape: Any, value: Any, where: str) -> Any:
        if value is None and NoneType in get_args(shape):
            return None
        if len(classes := _classes(shape)) > 1:
            # A value with no tag was saved before its class had a subclass.
            plain = classes[0].__name__ if issubclass(classes[1], classes[0]) else None
            tag = value.get("type", plain) if isinstance(value, dict) else None
            for option in classes:
                if option.__name__ == tag:
                    return self._record(option, {k: v for k, v in value.items() if k != "type"}, where)
            raise Invalid(f"{where} is of no known type")
        options = [option for option in get_args(shape) if option is not NoneType]
        return self.read(type(value) if type(value) in options else options[0], value, where)

    def _record(self, shape: Any, value: dict[str, Any], where: str) -> Any:
        types, prefix = field_types(shape), f"{where}." if where else ""
        if unknown := value.keys() - types.keys():
            raise Invalid(f"{prefix}{_printable(min(unknown)[:60])} is not a known setting")
        for field in fields(shape):
            is_needed = field.init and field.default is MISSING and field.default_factory is MISSING
            if is_needed and field.name not in value:
                raise Invalid(f"{prefix}{field.name} is missing")
        given = {name: self.read(types[name], item, prefix + name) for name, item in value.items()}
        try:
            record = shape(**given)
        except Refusal as refusal:
            raise Invalid(f"{where or 'the content'} is not valid. {str(refusal).rstrip('.')}") from refusal
        if problem := inconsistency(record):
            raise Invalid(f"{where or 'the content'} {problem}")
        if isinstance(record, Exclusion):
            # Exclusions are equal only if identical, and a pinned model must still equal the current one.
            return self._exclusions.setdefault((id(record.rows), record.reason), record)
        return record


def _is_in_range(setting: Any) -> bool:
    """Whole numbers are counts, and a tuple's numbers are places in a plot."""
    if isinstance(setting, tuple):
        return all(abs(part) < LARGEST for part in setting if isinstance(part, float))
    return not isinstance(setting, int) or setting >= 0


def _plain(shape: Any, value: Any, where: str) -> Any:
    if type(value) is int and abs(value) < 2**63 and shape in (int, float):
        return shape(value)
    if type(value) is not shape or shape is int or (shape is float and not math.isfinite(value)):
        raise Invalid(f"{where} must be {_WORDS[shape]}")
    return _printable(value) if shape is str else value


def _member(shape: Any, value: Any, where: str) -> Enum:
    known = [member.value for member in shape]
    if value not in known:
        raise Invalid(f"{where} must be one of {', '.join(map(str, known))}")
    return shape(value)


def _key(shape: type, key: str, where: str) -> Any:
    if shape is int and not (key.isdecimal() and len(key) < 19):
        raise Invalid(f"{where} must be listed by row")
    return int(key) if shape is int else _printable(key)


def _variable(value: Any, where: str) -> Expr:
    variable = _expression(value, where, 0)
    if len(variable.parts) > 2 * MAX_PARTS:
        raise Invalid(f"{where} is too long")
    if not variable.columns:
        raise Invalid(f"{where} names no column")
    return variable


def _expression(value: Any, where: str, depth: int) -> Expr:
    """Text is a column, a number is itself, and a list is an operator followed by its operands."""
    if isinstance(value, str):
        return Expr.column(_printable(value))
    if not isinstance(value, list):
        return Expr.number(_plain(float, value, where))
    # The window can add a transformation or two to the deepest formula that can be typed.
    if depth > 2 * MAX_DEPTH:
        raise Invalid(f"{where} is too deeply nested")
    operator = OPERATORS.get(value[0]) if value and isinstance(value[0], str) else None
    if operator is None or operator.arity != len(value) - 1:
        raise Invalid(f"{where} is not an expression")
    node = Expr(operator, tuple(_expression(item, where, depth + 1) for item in value[1:]))
    if (
        (node.is_factor and (depth or not node.args[0].is_column))
        or (node.is_spline and (depth or node.args[1].value not in range(1, MOST_PIECES + 1)))
        or (operator is POWER and node.args[1].value > MAX_POWER)
    ):
        raise Invalid(f"{where} is not an expression that a formula can hold")
    return node
