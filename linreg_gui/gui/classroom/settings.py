"""Reading view settings, which may come from any lesson or project file."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from linreg_gui.model.fitting.solver import LARGEST


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and abs(value) < LARGEST


def bounded(view: Mapping[str, Any], key: str, usual: float, low: float, high: float) -> float:
    return min(max(view[key], low), high) if is_number(view.get(key)) else usual


def numbers(view: Mapping[str, Any], key: str, count: int) -> list[float] | None:
    values = view.get(key)
    if isinstance(values, list) and len(values) == count and all(map(is_number, values)):
        return [float(value) for value in values]
    return None


def words(view: Mapping[str, Any], key: str) -> list[str]:
    values = view.get(key)
    return [value for value in values if isinstance(value, str)] if isinstance(values, list) else []
