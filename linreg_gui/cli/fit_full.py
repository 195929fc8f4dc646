"""What `linreg fit --full` adds."""

from __future__ import annotations

from typing import Any

import polars as pl

from linreg_gui.document import Document
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.results.all_tables import TABLES
from linreg_gui.present.results.effects import effect_sentences

from .fit_checks import checks_data, checks_text
from .json_text import json_text

_ADDED = [make for key, make in TABLES.items() if key not in ("coefficients", "fit")]


def as_text(document: Document, result: Result) -> str:
    diagnostics = Diagnostics(result)
    tables = [table for make in _ADDED if (table := make(diagnostics)).rows]
    sections = {table.title: table.as_text() for table in tables} | {
        "In words": "\n".join(f"- {sentence.text}" for sentence in effect_sentences(result)),
        "Checks": checks_text(document, diagnostics),
    }
    return "\n\n".join(f"{title}\n{text}" for title, text in sections.items() if text)


def print_json(document: Document, result: Result, data: dict[str, Any]) -> None:
    diagnostics = Diagnostics(result)
    for make in _ADDED:
        for key, values in make(diagnostics).data.items():
            data[key] = data[key] | values if key in data else values
    data["checks"] = checks_data(document, diagnostics)
    rows = {
        "index": result.rows,
        "fitted": result.fitted,
        "residual": result.residuals,
        "hat": result.leverage,
    }
    rows |= {key: getattr(diagnostics, key) for key in ("rstandard", "rstudent", "cooks", "dffits")}
    # polars spells millions of numbers many times faster than the json module, and with null for NaN.
    spelt = pl.DataFrame(rows).select(pl.all().implode()).write_ndjson().rstrip()
    print(json_text(data).removesuffix("}"), ', "rows": ', spelt, "}", sep="")
