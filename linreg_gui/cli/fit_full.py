"""What `linreg fit --full` adds."""

from __future__ import annotations

import argparse
from typing import Any

import polars as pl

from linreg_gui.document import Document
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.results.effects import effect_sentences
from linreg_gui.present.tables.all_tables import family_tables
from linreg_gui.present.tables.fit_tables import ResultTable

from .fit_checks import checks_data, checks_text
from .json_text import json_text

# The text leaves out what is row by row or a picture.
_JSON_ONLY = ("dfbetas", "histogram")


def _tables(document: Document, result: Result, without: tuple[str, ...] = ()) -> list[ResultTable]:
    wanted = family_tables(result).items()
    tables = [make(result) for key, make in wanted if key not in ("coefficients", "fit", *without)]
    if document.pinned:
        from linreg_gui.present.scenes.tables import change_table

        tables.append(change_table(document))
    return tables


def as_text(args: argparse.Namespace, document: Document, result: Result) -> str:
    tables = [table for table in _tables(document, result, _JSON_ONLY) if table.rows]
    sections = {table.title: table.as_text() for table in tables} | {
        "In words": "\n".join(f"- {sentence.text}" for sentence in effect_sentences(result)),
        "Checks": checks_text(args, document, Diagnostics(result)),
    }
    return "\n\n".join(f"{title}\n{text}" for title, text in sections.items() if text)


def print_json(args: argparse.Namespace, document: Document, result: Result, data: dict[str, Any]) -> None:
    diagnostics = Diagnostics(result)
    for table in _tables(document, result):
        for key, values in table.data.items():
            data[key] = data[key] | values if key in data else values
    data["checks"] = checks_data(args, document, diagnostics)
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
