"""The view settings of a saved file. One that makes no sense is dropped, so its default applies."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from .codec import decode

_SHAPES: dict[str, Any] = {
    "tab": str,
    "residual_plot": str,
    "residual_subject": str,
    "adjusted": bool,
    "confidence_band": bool,
    "prediction_band": bool,
    "fit_focus": str,
    "fit_page": int,
    "camera": tuple[float, float],
    "plane_pair": tuple[str, ...],
    "pair": tuple[str, ...],
    "what_if": Mapping[str, float | str],
    "compare_page": str,
    "folds": int,
    "fold_seed": int,
    "ridge_penalty": float,
    "lasso_penalty": float,
    "data_sort": tuple[str, bool, bool],
    "activity": str,
    "guess": tuple[float, float],
    "reveal": bool,
    "shrink": float,
    "rate": float,
    "steps": int,
    "samples": int,
    "sample_seed": int,
    "sampled": str,
    "bootstrap": bool,
    "frame": tuple[float, float, float, float],
    "knobs": tuple[str, ...],
    "strip": bool,
    "true_line": bool,
}
_OF_COLUMNS = ("residual_subject", "fit_focus", "plane_pair", "pair", "what_if", "data_sort")
_MOST_CHARACTERS = 1_000_000


def usable_view(view: Mapping[str, Any]) -> dict[str, Any]:
    usable = {}
    for key, value in view.items():
        try:
            text = json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
            plain = json.loads(text)
            decode(_SHAPES.get(key, Any), plain)
        except (ValueError, TypeError, RecursionError):
            continue
        negative = _SHAPES.get(key) is int and plain < 0
        if key.isidentifier() and key != "self" and len(text) <= _MOST_CHARACTERS and not negative:
            usable[key] = plain
    return usable


def without_columns(view: Mapping[str, Any], names: set[str]) -> dict[str, Any]:
    """The settings that name none of these columns."""
    return {
        key: value
        for key, value in usable_view(view).items()
        if key not in _OF_COLUMNS or names.isdisjoint([value] if isinstance(value, str) else value)
    }
